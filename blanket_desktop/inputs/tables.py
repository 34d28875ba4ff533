"""Any table file, or pasted text, to a `Table`."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import BlanketError
from ..origin import Origin
from . import limits
from .delimited import parse_delimited
from .files import checked_size, read_text, read_utf8, reading
from .formats import Format, format_of
from .layout import Layout
from .table import Table


@dataclass(frozen=True)
class Pasted:
    """A table from the clipboard. It stays in memory and is never written to disk."""

    text: str
    name: str = "Pasted table"


def read_table(
    path: str | Path | Pasted,
    sheet: str | None = None,
    *,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
) -> Table:
    """Whatever is left as None is worked out from the file; see `Layout`."""
    layout = Layout(None if sheet is None else str(sheet), separator, header, decimal)
    if isinstance(path, Pasted):
        return pasted_table(path, layout)
    path = Path(path)
    with reading(path):
        return table_in(path, format_of(path), layout)


def sheet_names(path: Path) -> tuple[str, ...]:
    """Empty for anything but an intact .xlsx workbook."""
    from .xlsx import sheet_parts

    with suppress(BlanketError), reading(path):
        if format_of(path) is Format.XLSX:
            with zipfile.ZipFile(path) as archive:
                return tuple(sheet_parts(archive, path.name)[0])
    return ()


def pasted_table(pasted: Pasted, layout: Layout) -> Table:
    with reading(Path(pasted.name)):
        limits.check_count(pasted.name, pasted.text.count("\n"), limits.MAX_ROWS, "rows")
        return parse_delimited(pasted.text.encode(errors="replace"), pasted.name, layout)


def table_in(path: Path, found: Format, layout: Layout) -> Table:
    checked_size(path, limits.MAX_TABLE_BYTES)
    origin = Origin.of(path)
    return replace(_parsed(path, found, layout), origins=(origin,))


def _parsed(path: Path, found: Format, layout: Layout) -> Table:
    if found in (Format.TEXT, Format.VECTOR_TEXT):
        return parse_delimited(read_utf8(path), path.name, layout)
    if found is Format.ARFF:
        from .arff_file import parse_arff

        return parse_arff(read_text(path), path.name)
    if found is Format.XLSX:
        from .xlsx import read_xlsx as read_sheet
    elif found is Format.XLS:
        from .xls import read_xls as read_sheet
    else:
        raise BlanketError(
            f"{path.name} is a {found.value}, not a table. Choose a CSV, Excel or ARFF file."
        )
    from .workbook import sheet_table

    return sheet_table(read_sheet(path, layout.sheet), path.name, layout)
