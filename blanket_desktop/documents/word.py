"""A document as a Word file, in real styles, so that its reader can restyle and edit it."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor

from .. import __version__
from ..locations import resource
from ..messages import writable
from .blocks import (
    Block,
    Bullets,
    Document,
    Heading,
    Highlights,
    Interactive,
    PageBreak,
    Paragraph,
    Quotation,
    Span,
    Text,
    spans,
)
from .fitting import PAGE_WIDTH, FigureRow, FittedTable, fitted

_PARAGRAPHS = {"plain": "BodyText", "note": "Note", "warning": "Warning"}
_RUNS = {"bold": "Strong", "italic": "Emphasis", "faint": "Faint", "raised": "Raised"}
_SIDES = {
    "l": WD_ALIGN_PARAGRAPH.LEFT,
    "c": WD_ALIGN_PARAGRAPH.CENTER,
    "r": WD_ALIGN_PARAGRAPH.RIGHT,
}


def word_file(document: Document) -> bytes:
    file = _empty_file(document.title)
    _write(file.add_paragraph(), document.title, "Title")
    if document.subtitle:
        _write(file.add_paragraph(), document.subtitle, "Subtitle")
    blocks = [each.still if isinstance(each, Interactive) else each for each in document.blocks]
    parts = list(fitted(blocks))
    for place, block in enumerate(parts):
        _add(file, block)
        # A heading and its opening words stay with the table or figure that they bring in.
        match parts[max(place - 1, 0) : place + 2]:
            case [Heading(), Paragraph(), FittedTable() | FigureRow()]:
                file.paragraphs[-1].paragraph_format.keep_with_next = True
    file.save(data := io.BytesIO())
    return data.getvalue()


def _xml(tag: str, rest: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {rest}/>")


def _empty_file(title: str) -> Any:
    file: Any = docx.Document()
    file.styles.element[:] = parse_xml(resource("reports", "word_styles.xml").read_bytes())[:]
    # The library's template comes with its author's properties, a thumbnail and Word 2010's styles.
    for part in (file.part, file.part.package):
        for key, link in list(part.rels.items()):
            if link.reltype.endswith(("thumbnail", "extended-properties", "Effects", "customXml")):
                del part.rels[key]
    about = file.core_properties
    about.title, about.author, about.comments = writable(title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    for mode in file.settings.element.xpath(
        "//w:compatSetting[@w:name='compatibilityMode']/@w:val"
    ):
        mode.getparent().set(mode.attrname, "15")

    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = (Mm(210) - Pt(PAGE_WIDTH)) // 2
    page.top_margin = page.bottom_margin = Mm(20)
    footer = page.footer.paragraphs[0]
    for words, field in (
        (f"Made with Blanket Desktop {__version__} · Page ", "PAGE"),
        (" of ", "NUMPAGES"),
    ):
        _write(footer, words, "Footer")
        footer._p.append(number := _xml("fldSimple", f'w:instr="{field}"'))
        number.append(footer.add_run("1")._r)
    return file


def _write(paragraph: Any, text: Text, style: str, keep: bool = False) -> Any:
    """Styles go by their ids, since python-docx searches all of them for each name."""
    paragraph._p.style = style
    if keep:
        paragraph.paragraph_format.keep_with_next = True
    for span in spans(text):
        if span.swatch:
            paragraph.add_run("■\N{NO-BREAK SPACE}").font.color.rgb = RGBColor.from_string(
                span.swatch[1:]
            )
        paragraph.add_run(writable(span.text))._r.style = _RUNS.get(span.style)
    return paragraph


def _add(file: Any, block: Block | FittedTable | FigureRow) -> None:
    match block:
        case Heading(text, level):
            _write(file.add_paragraph(), text, f"Heading{level}")
        case Paragraph(text, style):
            _write(file.add_paragraph(), text, _PARAGRAPHS[style])
        case Quotation(text, source):
            _write(
                file.add_paragraph(), (text, Span(f"\n— {source}" * bool(source), "faint")), "Quote"
            )
        case Bullets():
            _bullets(file, block)
        case Highlights(items) if items:
            for cell, item in zip(_grid(file, len(items), "Highlights"), items, strict=True):
                _write(
                    cell.paragraphs[0], item.figure, "KeyFigure" if item.stressed else "SideFigure"
                )
                title = Span(f"{item.title}\n" * bool(item.title), "bold")
                _write(cell.add_paragraph(), (title, Span(item.detail, "faint")), "TableText")
            _write(file.add_paragraph(), "", "Gap")
        case FittedTable():
            _table(file, block)
        case FigureRow():
            _figures(file, block)
        case PageBreak():
            _write(
                file.add_paragraph(), "", "Gap", keep=True
            ).paragraph_format.page_break_before = True


def _bullets(file: Any, bullets: Bullets) -> None:
    style = "ListNumber" if bullets.numbered else "ListBullet"
    numbering = file.part.numbering_part.element
    (kind,) = numbering.xpath(f"w:abstractNum[.//w:pStyle/@w:val='{style}']/@w:abstractNumId")
    own = numbering.add_num(int(kind))
    own.add_lvlOverride(0).add_startOverride(1)
    for item in bullets.items:
        paragraph = _write(file.add_paragraph(), item, style)
        paragraph._p.pPr.get_or_add_numPr().get_or_add_numId().val = own.numId


def _new_table(file: Any, widths: Sequence[float], style: str) -> Any:
    table = file.add_table(0, len(widths))
    table._tbl.tblStyle_val, table.autofit = style, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    return table


def _new_row(table: Any, is_header: bool = False) -> Any:
    row = table.add_row()
    row._tr.get_or_add_trPr().extend([_xml("cantSplit"), *[_xml("tblHeader")] * is_header])
    return row


def _grid(file: Any, count: int, style: str) -> Any:
    return _new_row(_new_table(file, [PAGE_WIDTH / count] * count, style)).cells


def _figures(file: Any, row: FigureRow) -> None:
    is_pair = len(row.figures) > 1
    holders = _grid(file, 2, "TableNormal") if is_pair else [file]
    for holder, (figure, picture) in zip(holders, row.pictures(".png"), strict=True):
        _write(
            holder.paragraphs[0] if is_pair else file.add_paragraph(),
            figure.title,
            "Caption",
            not is_pair,
        )
        paragraph = _write(
            holder.add_paragraph(), "", "Figure", bool(figure.caption) and not is_pair
        )
        shape = paragraph.add_run().add_picture(io.BytesIO(picture.data), Pt(picture.width))
        shape._inline.docPr.set("descr", writable(figure.title))
        if figure.caption:
            _write(holder.add_paragraph(), figure.caption, "Note")
    if is_pair:
        _write(file.add_paragraph(), "", "Gap")


def _table(file: Any, fit: FittedTable) -> None:
    data, count = fit.table, len(fit.widths)
    if data.title:
        _write(file.add_paragraph(), data.title, "Caption", keep=True)
    table = _new_table(file, fit.widths, "ReportTable")
    style = {9: "TableText", 8: "TableTextSmall"}.get(int(fit.size), "TableTextTiny")

    def add(
        texts: Sequence[tuple[Text, int]], sides: str, keep: bool, is_header: bool = False
    ) -> Any:
        row, start = _new_row(table, is_header), 0
        cells = row.cells
        for (text, span), side in zip(texts, sides, strict=False):
            cell = cells[start] if span == 1 else cells[start].merge(cells[start + span - 1])
            if is_header and isinstance(text, str):
                text = Span(text, "bold")
            _write(cell.paragraphs[0], text, style, keep).alignment = _SIDES[side]
            start += span
        return row

    if data.over:
        add(data.over, "c" * count, True, True)
    add([(text, 1) for text in data.header], data.align, True, True)
    groups = fit.groups()
    for number, group in enumerate(groups, 1):
        # Neither the first row nor the last is left alone on a page.
        holds = (
            bool(data.note)
            if number == len(groups)
            else fit.is_short or number in (1, len(groups) - 1)
        )
        for place, texts in enumerate(group, 1):
            if fit.is_subheading(texts) and isinstance(texts[0], str):
                texts = [Span(texts[0], "bold")]
            cells = [*((text, 1) for text in texts[:-1]), (texts[-1], count - len(texts) + 1)]
            row = add(
                cells,
                data.align if len(texts) == count else "l" * count,
                holds or place < len(group),
            )
            is_open = place < len(group) and fit.is_detail(group[place])
            for side in ["top"] * fit.is_detail(texts) + ["bottom"] * is_open:
                for cell in row._tr.tc_lst:
                    if not cell.xpath("w:tcPr/w:tcBorders"):
                        cell.get_or_add_tcPr().append(_xml("tcBorders"))
                    cell.tcPr[-1].append(_xml(side, 'w:val="nil"'))
    _write(file.add_paragraph(), data.note, "Note" if data.note else "Gap")
