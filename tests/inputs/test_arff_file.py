import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.inputs.tables import read_table

HEAD = "% remark\n@RELATION r\n@ATTRIBUTE 'the text' STRING\n@ATTRIBUTE c {0,1}\n@DATA\n"


def test_escapes_and_nominal_numbers(write, cells):
    table = read_table(write(HEAD + r"'a\;b\\c\n50\%',1"))
    assert (table.columns, cells(table)) == (("the text", "c"), [["a;b\\c\n50%", "1"]])
    assert not table.is_numeric("c")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "a,0\nb,2\n", "line 7, column “c”: “2” is not one of the declared values"),
        (HEAD + "a,0\nb\n", "line 7: the row has 1 values for 2 attributes"),
        (HEAD + "'a,0\n", "line 6: this line is not valid"),
        (HEAD + "{5 a}\n", "line 6: a sparse row"),
        (HEAD, "no rows"),
        (HEAD[:-6], "cut off"),
    ],
)
def test_faults_name_their_line(write, text, cause):
    with pytest.raises(BlanketError, match=cause):
        read_table(write(text))
