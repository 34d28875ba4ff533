import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.read import read_grid

HEAD = "% remark\n@RELATION r\n@ATTRIBUTE 'the text' STRING\n@ATTRIBUTE c {0,1}\n@DATA\n"


def test_escapes_and_nominal_numbers(write, cells):
    table = read_grid(write(HEAD + r"'a\;b\\c\n50\%',1"))
    assert (table.columns, cells(table)) == (("the text", "c"), [["a;b\\c\n50%", "1"]])
    declared = table.content["c"].declared
    assert (declared.kind, declared.levels) == ("category", (("0", "0"), ("1", "1")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "a,0\nb,2\n", "line 7: a value is not one of those"),
        (HEAD + "a,0\nb\n", "line 7: the row does not have one value for each"),
        (HEAD + "'a,0\n", "line 6: this line is not valid"),
        (HEAD + "{5 a}\n", "line 6: the row does not"),
        (HEAD, "no rows"),
        (HEAD[:-6], "cut off"),
    ],
)
def test_faults_name_their_line(write, text, cause):
    with pytest.raises(BlanketError, match=cause):
        read_grid(write(text))
