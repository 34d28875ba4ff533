"""Plain tables as an Excel workbook. Each cell's type is stated, so XlsxWriter guesses none."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import IO, Any

from ...origin import Origin
from ...writing.drafts import hidden_folder
from .columns import Column
from .number_formats import GENERAL, stored_as

_BLOCK_CELLS = 200_000
_CELLS_IN_MEMORY = 1_000_000
_WIDEST = 60
_OWNER_ONLY = Origin(0, "", 0o600)


class _Exact(float):
    """XlsxWriter prints 16 digits, and a float can need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def write_xlsx(file: IO[bytes], sheets: Mapping[str, Sequence[Column]], place: Path) -> None:
    """The sheets must be within Excel's limits. Large ones pass through a folder in `place`."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with ExitStack() as stack:
        options: dict[str, Any] = {"in_memory": True}
        if sum(len(each) for columns in sheets.values() for each in columns) > _CELLS_IN_MEMORY:
            scratch = stack.enter_context(hidden_folder(place, [_OWNER_ONLY]))
            options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = Workbook(file, options)
        style = cache(lambda **properties: book.add_format(properties))
        for name, columns in sheets.items():
            _fill(book.add_worksheet(name), columns, style)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error


def _fill(sheet: Any, columns: Sequence[Column], style: Callable[..., Any]) -> None:
    count = len(columns[0])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, count, len(columns) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    # The quote prefix keeps a text from turning into a formula or number when it is edited.
    header = style(quote_prefix=True, bold=True, bg_color="#DDE6F0")
    literal = style(quote_prefix=True)
    wrapped = style(quote_prefix=True, text_wrap=True, valign="top")
    for place, column in enumerate(columns):
        sheet.set_column(place, place, _width(column))
        _write_text(sheet, 0, place, column.name, header)
    step = max(1, _BLOCK_CELLS // len(columns))
    wraps = [column.wraps for column in columns]
    for start in range(0, count, step):
        block = [_cells(column.take(slice(start, start + step))) for column in columns]
        for row, cells in enumerate(zip(*block, strict=True), start + 1):
            if any(wraps):
                # LibreOffice does not make room for wrapped text by itself.
                lines = max(len(str(cell)) for cell in cells) // (_WIDEST - 5) + 1
                sheet.set_row(row, min(15 * lines, 409))
            for place, cell in enumerate(cells):
                if not isinstance(cell, str):
                    look = None if cell[1] == GENERAL else style(num_format=cell[1])
                    sheet.write_number(row, place, _Exact(cell[0]), look)
                elif cell:
                    look = wrapped if wraps[place] else None if cell[0].isalpha() else literal
                    _write_text(sheet, row, place, cell, look)


def _cells(column: Column) -> Sequence[str | tuple[float, str]]:
    """Each cell's text, or its number and number format."""
    texts = column.texts()
    if column.is_numeric:
        return [text and (float(text), GENERAL) for text in texts]
    if column.numbers is None:
        return texts
    shown = [None] * len(texts) if column.shown is None else column.shown.tolist()
    return list(map(cache(_cell), texts, column.numbers.tolist(), shown))


def _cell(text: str, number: float, shown: str | None) -> str | tuple[float, str]:
    if not math.isfinite(number):
        return text
    value, code = stored_as(shown or text, number)
    return text if code is None and shown is None else (value, code or GENERAL)


def _write_text(sheet: Any, row: int, place: int, text: str, look: Any) -> None:
    if not text.isascii():
        text = text.encode(errors="backslashreplace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as markup. In pieces, it is escaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], look)
    else:
        sheet.write_string(row, place, text, look)


def _width(column: Column) -> int:
    sample = column.texts(slice(None, None, len(column) // 500 + 1))
    # The filter button covers the end of the header.
    return min(_WIDEST, max(len(column.name) + 5, max(map(len, sample), default=0) + 2))
