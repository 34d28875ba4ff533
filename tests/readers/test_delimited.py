import numpy as np
import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import Pasted, read_grid

ROWS = [
    ["001", "Cholera"],
    ["002.0", "Typhoid fever, severe"],
    ["V10", "History of Ménière’s disease"],
]
BODY = '001,Cholera\n002.0,"Typhoid fever, severe"\nV10,History of Ménière’s disease\n'
BARE = BODY.replace('"', "")
CLEAN = "key,value\n" + BODY


def joined(separator, rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in rows)


SAME_TABLE = {
    "clean": CLEAN,
    "no header": BODY,
    "unknown names": "Kod,Nazwa\n" + BODY,
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "semicolons": "key;value\n" + joined(";"),
    "tabs without header": joined("\t"),
    "bars": "key|value\n" + joined("|"),
    "Markdown": "| key | value |\n|---|---|\n" + "".join(f"| {k} | {v} |\n" for k, v in ROWS),
    "sep line": "sep=;\nkey;value\n" + joined(";"),
    "unquoted comma": "key,value\n" + BARE,
    "unquoted comma, no header": BARE,
    "space after the separator": "key, value\n" + joined(", "),
    "space after the separator, no header": joined(", "),
    "space except before quotes": CLEAN.replace(",", ", ", 2).replace("V10,", "V10, "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on some rows": BODY.replace("\n", ",\n", 2),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty rows": "\n,\n" + CLEAN.replace("Cholera\n", "Cholera\n\n  \n,\n") + ",\n,\n",
    "title": "Diagnoses 2024\n" + CLEAN,
    "one-word title": "Diagnoses\n" + CLEAN,
    "title with a comma": "Diagnoses, all wards\n\n" + CLEAN,
    "padded title": "Diagnoses of the year,\n,\n" + CLEAN,
    "title without header": "Diagnoses of the year\n\n" + BODY,
    "export details": "Exported,2024-01-05\nBy,Dr Who\n\n" + CLEAN,
    "comments": "# made by hand, twice\n# really\n" + CLEAN,
    "repeated header": CLEAN.replace("V10", "key,value\nV10"),
    "total": CLEAN + "Total,3\n",
    "footer": CLEAN + "\nSource: the hospital's records\n(3 rows affected)",
    "code and description": joined("   "),
    "code and description under names": "CODE   DESCRIPTION\n" + joined("   "),
    "code, one space, description": joined(" "),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_dialects_give_the_clean_table(write, cells, text):
    assert cells(read_grid(write(text))) == ROWS


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(write, cells, encoding):
    table = read_grid(write(CLEAN, encoding=encoding))
    assert (table.columns, cells(table)) == (("key", "value"), ROWS)


@pytest.mark.parametrize("name", ["a.txt", "a.xls", "a.xlsx", "a.CSV", "a.arff", "a.npy", "a"])
def test_the_content_counts_and_not_the_extension(write, cells, name):
    assert cells(read_grid(write(CLEAN, name))) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_decides_the_encoding(write, encoding):
    text = "key,value\n" + "1,Disease of the inner ear\n" * 20_000 + BODY
    assert read_grid(write(text, encoding=encoding)).texts("value")[-1] == ROWS[-1][1]


def test_pasted_cells(cells):
    assert cells(read_grid(Pasted(joined("\t").replace("\n", "\r\n")))) == ROWS


@pytest.mark.parametrize("name", ["title", "export details", "total", "footer", "repeated header"])
def test_no_line_is_skipped_silently(write, name):
    assert any(
        "Skipped line" in notice.text for notice in read_grid(write(SAME_TABLE[name])).notices
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["Cholera, unspecified", "Typhoid fever", "Gout, acute, left foot", "Asthma"],
        ["Cholera, unspecified", "Fever, typhoid", "Gout, acute"],
        ["Horses; live", "Cattle; live, pure-bred", "Swine; live"],
        ["5 mg aspirin", "10 mg aspirin", "5 mg warfarin"],
        ["Type 1 diabetes", "Type 2 diabetes", "Vitamin B 12"],
        ['"Big" toe', 'A 5" nail', '"Unclosed quote', "Plain"],
        ["1,000 mg a day", "twice daily", "at night", "as needed"],
        ["asthma", "gout", "cholera"],
        ["Total", "Partial", "Total"],
        ["头痛和发烧", "Головная боль", "ألم"],
        ["Only one line"],
    ],
)
@pytest.mark.parametrize("header", ["", "text\n"])
def test_one_item_a_line(write, cells, lines, header):
    table = read_grid(write(header + "\n".join(lines), "items.txt"))
    assert cells(table) == [[line] for line in lines]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Big toe', "Ankle", "Knee"],
        ['"Big" toe', 'Nail of 5"', "Knee"],
        ['"Big toe', "Ankle", '"Knee'],
        ["Toe", 'the "good" ankle', '"Knee" again'],
    ],
)
def test_stray_quotes_merge_no_rows(write, texts):
    text = "key,text\n" + "".join(f"{key},{text}\n" for key, text in enumerate(texts))
    assert read_grid(write(text)).texts("text").tolist() == texts


def test_a_text_may_span_lines(write):
    table = read_grid(write('key,text\n1,"first\n\nsecond, third"\n2,last\n'))
    assert table.texts("text").tolist() == ["first\n\nsecond, third", "last"]
    assert table.locate(1, "text") == "data.csv, line 5, column “text”"
    assert not table.notices


def test_a_comma_goes_back_into_the_only_text_it_can_belong_to(write, cells):
    table = read_grid(write("key,text,count\n1,Gout,4\n2,Cholera,unspecified,7\n3,Flu,1\n"))
    assert cells(table)[1] == ["2", "Cholera,unspecified", "7"]


def test_only_the_first_spaced_comma_follows_a_code(write, cells):
    rows = [["800.6", "Fracture of skull, open"], ["292630", "Compounds, such as 4,4-diphenyl"]]
    assert cells(read_grid(write(joined(", ", rows)))) == rows


def test_short_rows_are_padded_with_a_notice(write, cells):
    table = read_grid(write("a,b,c\n1,2,3\n4,5\n6,7,8\n"))
    assert cells(table)[1] == ["4", "5", ""]
    assert "line 3" in table.notices[0].text


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        ("age,bmi\nyears,kg/m2\n50,33.6\n31,26.6\n", ("age", "bmi"), ["50", "33.6"]),
        (
            "Body,,Blood\nage,bmi,hb\n50,33.6,12\n31,26.6,13\n",
            ("age", "bmi", "hb"),
            ["50", "33.6", "12"],
        ),
        (
            "Body,Body,Blood\nht,wt,hb\n50,33.6,12\n31,26.6,13\n",
            ("ht", "wt", "hb"),
            ["50", "33.6", "12"],
        ),
        ("land,2019,2020\nPeru,5,7\nChad,3,9\n", ("land", "2019", "2020"), ["Peru", "5", "7"]),
        (",0,1\n0,0.5,0.7\n1,0.1,0.2\n", ("Column 1", "0", "1"), ["0", "0.5", "0.7"]),
        ("x\ty\nr1\t1\t2\nr2\t3\t4\n", ("Column 1", "x", "y"), ["r1", "1", "2"]),
        ("x  y\n1  2.5\n3  4.5\n", ("x", "y"), ["1", "2.5"]),
        ("x,x,\n1,2,3\n4,5,6\n", ("x", "x (2)", "Column 3"), ["1", "2", "3"]),
        ("bmi\n31,5\n24,2\n", ("bmi",), ["31,5"]),
        ("31,5;24,2\n1,5;2,2\n", ("Column 1", "Column 2"), ["31,5", "24,2"]),
        ("who,x,y\nAnn,NA,NA\nBob,1,2\nCy,3,4\n", ("who", "x", "y"), ["Ann", "NA", "NA"]),
        ("x,y\nNA,NA\n1,2\n3,4\n", ("x", "y"), ["NA", "NA"]),
        ("key,text\nABC,Name\n1,Gout\n2,Flu\n", ("key", "text"), ["ABC", "Name"]),
        ("V01,Contact\n001,Cholera\n002,Typhoid\n", ("Column 1", "Column 2"), ["V01", "Contact"]),
        ("001,Disease\n002,Typhoid\n003,Gout\n", ("Column 1", "Column 2"), ["001", "Disease"]),
    ],
)
def test_column_names_and_first_row(write, cells, text, columns, first):
    table = read_grid(write(text))
    assert (table.columns, cells(table)[0]) == (columns, first)


@pytest.mark.parametrize("last", ["Total,60,6.5", "Min,10,1\nMax,20,2", "Mean,15,1.6\nSD,2,0.5"])
def test_totals_are_no_rows(write, last):
    rows = "id,x,y\nP1,10,1\nP2,20,2\nP3,12,1.5\nP4,18,2\n"
    assert read_grid(write(f"{rows}{last}\n")).texts("id").tolist() == ["P1", "P2", "P3", "P4"]


def test_subtotals_are_no_rows(write):
    table = read_grid(write("id,x\nP1,10\nP2,20\nSubtotal,30\nP3,5\n"))
    assert (len(table), str(*table.notices)) == (3, "Skipped line 4: subtotals.")


def test_the_word_total_keeps_its_vector(write):
    text = "word,d0,d1\ncat,0.1,-0.2\ntotal,-0.3,0.4\ndog,0.5,0.6\n"
    assert read_grid(write(text)).texts("word").tolist() == ["cat", "total", "dog"]


def test_results_below_a_detection_limit_are_no_units(write):
    table = read_grid(write("name,crp,troponin\nAnn,<5,<0.1\nBob,7,0.3\nCy,9,0.5\nDi,12,0.2\n"))
    assert table.texts("name").tolist() == ["Ann", "Bob", "Cy", "Di"]


@pytest.mark.parametrize("text", ["comments\nGood\n(Very late)\n", "PAR1,TNF\n1.2,5\n2.2,6\n"])
def test_a_table_may_start_like_a_pickle_or_a_parquet_file(write, text):
    assert len(read_grid(write(text))) == 2


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("name,age\nAnn,30\nBob,40\nMax,50\n", 4),
        ("id,age\nP1,30\nP2,40\nMax,50\n", 4),
        ("state,cases\nNY,30\nOH,40\nSD,50\n", 4),
        ("name,age,bmi\nAnn,30,21\nBob,40,25\nZoe,,\n", 4),
        ("id,x,y\nP1,10,1\nP2,20,2\nP3,12,1.5\nP4,18,2\n,60,6.5\n", 6),
        ("name,x,y\nAnn,tall,heavy\nBob,1,2\nCy,3,4\nDi,5,6\n", 2),
    ],
)
def test_a_doubtful_row_stays_until_the_user_skips_it(write, text, line):
    kept = read_grid(write(text))
    (offer,) = kept.notices
    assert line in kept.lines
    assert (offer.option, offer.lines) == ("skip_lines", (line,))
    skipped = read_grid(write(text), Layout(skip_lines=offer.lines))
    assert skipped.lines.tolist() == [each for each in kept.lines if each != line]


def test_a_line_that_cannot_be_read_can_be_skipped(write):
    path = write("a,b\n1,2\n3,4,5\n6,7\n")
    assert read_grid(path, Layout(skip_lines=(3,))).texts("a").tolist() == ["1", "6"]


def test_scattered_notes_around_a_table(write):
    above = "Many people,,,,\nlike to write,,,,remarks\nup,at,,the,top\n"
    rows = "".join(
        f"Name {c},actor,{50 + n},1950-01-0{n + 1},yes\n" for n, c in enumerate("ABCDEF")
    )
    below = "Others,,,,\n,write theirs,,,\n,,down,here,\n,,,,instead!\n"
    grid = read_grid(write(f"{above}Name,Job,Age,Born,Has kids\n{rows}{below}"))
    assert (grid.columns[1], grid.lines.tolist()) == ("Job", [5, 6, 7, 8, 9, 10])


def test_a_row_of_units_is_declared(write):
    grid = read_grid(write("id,age,glucose,pain\n,yrs,(mg/dl),-\nP1,50,99,1\nP2,31,87,2\n"))
    assert [each.declared.unit for each in grid.content.values()] == ["", "years", "mg/dL", ""]
    assert grid.lines.tolist() == [3, 4]


@pytest.mark.parametrize("mark", ".,")
def test_wide_tables_hold_fractions_as_numbers_and_keys_as_typed(write, mark):
    matrix = np.random.default_rng(0).normal(size=(4000, 64)).round(6)
    keys = [f"{row}.2500" for row in range(len(matrix))]
    rows = [
        [key, *(f"{x:f}".replace(".", mark) for x in row), key]
        for key, row in zip(keys, matrix, strict=True)
    ]
    names = ["item", *(f"d{n}" for n in range(64)), "code"]
    grid = read_grid(write(joined(";", [names, *rows])))
    first, *dimensions, last = grid.content.values()
    assert first.texts().tolist() == last.texts().tolist() == keys
    assert all(each.typed is None for each in dimensions)
    np.testing.assert_allclose(np.column_stack([each.stored for each in dimensions]), matrix)
    rows[3000][5] = "failed"
    assert read_grid(write(joined(";", [names, *rows]))).texts("d4")[3000] == "failed"


def test_the_user_overrules_what_was_found(write, cells):
    path = write("a;b,c\n1;2,3\n4;5,6\n")
    assert read_grid(path, Layout(separator="comma")).columns == ("a;b", "c")
    assert len(read_grid(path, Layout(header=0))) == 3
    assert cells(read_grid(path, Layout(header=2))) == [["4", "5,6"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\n \n", "no rows"),
        ("key,value\n", "no rows"),
        ("age,bmi,glucose\n", "no rows"),
        ("bmi,class\n31,5,yes\n24,2,no\n", "line 2 has 3 cells"),
        ("age,bmi,class\n50,31,yes\n40,24,2,no\n", "line 3 has 4 cells"),
        ("key,text,group\n1,Gout,Joints\n2,Flu,mild,Lungs\n", "line 3 has 4 cells"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "line 4, so it seems cut off"),
        ('key,text\n1,Gout\n2,"Cholera, unspec', "line 3, so it seems cut off"),
        ('key,text\n1,"Big toe\n2,Ankle\n3,Nail of 5"\n', "opens on line 2 and closes on line 4"),
    ],
)
def test_what_cannot_be_read_is_named(write, text, cause):
    with pytest.raises(BlanketError, match=cause):
        read_grid(write(text))


def test_a_lone_curly_apostrophe_from_windows_is_kept(tmp_path):
    path = tmp_path / "short.csv"
    path.write_bytes("key,text\n1,Crohn’s disease\n2,Gout\n".encode("cp1252"))
    assert read_grid(path).texts("text")[0] == "Crohn’s disease"
