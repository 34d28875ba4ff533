import io
import re
import zipfile

import docx
import pytest
from lxml import html

from blanket_desktop.documents.blocks import (
    Bullets,
    Document,
    Heading,
    Highlight,
    Highlights,
    PageBreak,
    Paragraph,
    Quotation,
    Span,
    TextTable,
)
from blanket_desktop.documents.fitting import PAGE_WIDTH, fitted
from blanket_desktop.documents.html import html_page
from blanket_desktop.documents.word import word_file
from blanket_desktop.figures.figure import Axis, Figure
from blanket_desktop.figures.marks import Bars

TYPED = '<w:b/></p><img src="x"> & {{ 1 }} $x$ \x00\x1b\ud800'
SHOWN = '<w:b/></p><img src="x"> & {{ 1 }} $x$ ␀␛\ufffd'
DOCUMENT = Document(
    TYPED,
    [
        Heading(TYPED),
        Paragraph((Span(TYPED, "bold", "#0072b2"), " and more")),
        Quotation(TYPED, "Ward 4"),
        Bullets([TYPED], numbered=True),
        Highlights([Highlight("12", TYPED)]),
        PageBreak(),
        TextTable(
            [TYPED, "A", "B"],
            [["Sex"], [TYPED, "1", "2"], ["", "a detail"]],
            over=[("", 1), ("Clusters", 2)],
            note=TYPED,
        ),
        Figure(TYPED, [Bars([1])], y=Axis(names=["one"]), caption=TYPED),
    ],
)


def test_word_has_real_styles_and_users_text_stays_text():
    file = docx.Document(io.BytesIO(word_file(DOCUMENT)))
    styles = [each.style.name for each in file.paragraphs if SHOWN in each.text]
    assert (
        ", ".join(styles) == "Title, Heading 1, Body Text, Quote, List Number, Note, Caption, Note"
    )
    table = file.tables[1]
    assert table.style.name == "Report Table" and len(table._tbl.xpath(".//w:tblHeader")) == 2
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["", "Clusters", "Clusters"],
        [SHOWN, "A", "B"],
        ["Sex"] * 3,
        [SHOWN, "1", "2"],
        ["", "a detail", "a detail"],
    ]
    assert len(file.inline_shapes) == 1 and '"PAGE"' in file.sections[0].footer._element.xml


def test_word_names_nobody_and_links_to_nothing():
    data = io.BytesIO(word_file(DOCUMENT))
    about = docx.Document(data).core_properties
    assert about.author == about.last_modified_by == about.comments == ""
    with zipfile.ZipFile(data) as archive:
        parts = b"".join(map(archive.read, archive.namelist()))
    assert not re.search(rb"python-docx|Macintosh|TargetMode", parts)


def test_html_shows_users_text_as_text_and_fetches_nothing():
    page = html_page(DOCUMENT)
    tree = html.fromstring(page)
    assert tree.body.text_content().count(SHOWN) == 11
    assert not tree.xpath("//img | //script") and "://" not in page


def test_a_wide_table_is_cut_into_tables_that_fit_and_lose_nothing():
    header = ["Row", *(f"Cluster {number}" for number in range(25))]
    row = ["Age", *(f"{number}.5 (10.2)" for number in range(25))]
    parts = list(fitted([TextTable(header, [row], note="Note")]))
    assert [cell for part in parts for cell in part.table.rows[0][1:]] == row[1:]
    assert [part.table.note for part in parts] == [""] * (len(parts) - 1) + ["Note"]
    for part in parts:
        assert part.table.header[0] == "Row" and sum(part.widths) == pytest.approx(PAGE_WIDTH)
        assert min(part.widths[1:]) > 4.5 * part.size
