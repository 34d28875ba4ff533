"""Any table file, or pasted text, to a `Grid`."""

import unicodedata
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import BlanketError
from ...spelling.numbers import plain_number
from .. import limits
from ..cells import Cells, Declared, strings
from ..files import checked_size, read_text, reading, tidy_text
from ..formats import Format, format_of
from .delimited import parse_delimited
from .exports.forms import with_form_columns
from .exports.redcap import with_redcap_columns
from .grid import Grid, distinct_names
from .layout import Layout
from .sheets.html_table import read_html
from .sheets.workbook import Sheet, sheet_grid


@dataclass(frozen=True)
class Pasted:
    """A table from the clipboard. It stays in memory and is never written to disk."""

    text: str
    name: str = "Pasted table"


def read_grid(source: str | Path | Pasted, layout: Layout = Layout()) -> Grid:
    """Whatever `layout` leaves open is worked out from the file."""
    if isinstance(source, Pasted):
        return _pasted_grid(source, layout)
    path = Path(source)
    with reading(path):
        return grid_in(path, format_of(path, layout.encoding), layout)


def sheet_names(path: Path) -> tuple[str, ...]:
    """Empty for anything but an intact .xlsx workbook."""
    from .sheets.xlsx import sheet_parts

    with suppress(BlanketError), reading(path):
        if format_of(path) is Format.XLSX:
            with zipfile.ZipFile(path) as archive:
                return tuple(sheet_parts(archive, path.name)[0])
    return ()


def _pasted_grid(pasted: Pasted, layout: Layout) -> Grid:
    with reading(Path(pasted.name)):
        limits.check_count(pasted.name, pasted.text.count("\n"), limits.MAX_ROWS, "rows")
        text = tidy_text(pasted.text.encode(errors="replace").decode())
        return _as_exported(parse_delimited(text, pasted.name, layout))


def grid_in(path: Path, found: Format, layout: Layout) -> Grid:
    checked_size(path, limits.MAX_TABLE_BYTES)
    if found in (Format.TEXT, Format.VECTOR_TEXT, Format.ARFF, Format.HTML):
        text, notices = read_text(path, layout.encoding)
        grid = _text_grid(text, path.name, found, layout).noting(*notices)
    elif found in (Format.XLSX, Format.XLS, Format.XLSB, Format.ODS):
        grid = sheet_grid(_sheet_in(path, found, layout.sheet), path.name, layout)
    elif found.is_table:
        from .statistics_files import read_statistics

        grid = read_statistics(path, found, layout)
    else:
        raise BlanketError(
            f"{path.name} is a {found.value}, not a table. Choose one, such as a CSV or Excel file."
        )
    return _as_exported(grid)


def _text_grid(text: str, source: str, found: Format, layout: Layout) -> Grid:
    if found is Format.ARFF:
        from .arff_file import parse_arff

        return parse_arff(text, source, layout)
    if found is Format.HTML:
        return sheet_grid(read_html(text, source, layout.sheet), source, layout)
    return parse_delimited(text, source, layout)


def _sheet_in(path: Path, found: Format, wanted: str | None) -> Sheet:
    from .sheets import ods, xls, xlsb, xlsx

    readers = {Format.XLS: xls.read_xls, Format.XLSB: xlsb.read_xlsb, Format.ODS: ods.read_ods}
    return readers.get(found, xlsx.read_xlsx)(path, wanted)


def _as_exported(grid: Grid) -> Grid:
    return with_redcap_columns(with_form_columns(grid))


def grid_from(data: Any, source: str = "table") -> Grid:
    """A table from a pandas DataFrame, or from a mapping of column names to their values."""
    if isinstance(data, Grid):
        return data
    named = [(str(name), _column_from(values)) for name, values in data.items()]
    lengths = {len(column) for _, column in named}
    if len(lengths) != 1 or 0 in lengths:
        raise BlanketError("A table needs at least one row, and columns of equal length.")
    names = distinct_names(name for name, _ in named)
    content = {name: column for name, (_, column) in zip(names, named, strict=True)}
    return Grid(source, content, np.arange(1, lengths.pop() + 1))


def _column_from(values: Any) -> Cells:
    if str(getattr(values, "dtype", "")).startswith(("int", "uint", "float")):
        array = np.asarray(values)
        # Long IDs have more digits than a float holds.
        if array.dtype.kind == "f" or np.abs(array).max(initial=0) < 2**53:
            return Cells(stored=array.astype(np.float64))
    if str(getattr(values, "dtype", "")) == "category":
        dtype = values.dtype
        levels = tuple((text, text) for text in map(_text_from, dtype.categories))
        declared = Declared("category", levels=levels, ordered=bool(dtype.ordered))
        return Cells(strings(map(_text_from, values)), declared=declared)
    cells = list(values)
    numbers = [cell if isinstance(cell, float | np.floating) else np.nan for cell in cells]
    return Cells(strings(map(_text_from, cells)), np.array(numbers, dtype=np.float64))


def _text_from(value: Any) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip())
    if isinstance(value, float | np.floating):
        return plain_number(float(value))
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
