"""CSV files and Excel workbooks in which text stays text."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...errors import BlanketError
from ...writing.drafts import nearest_folder
from ...writing.files import Inputs, Location, atomic_file
from .columns import Column
from .xlsx import write_xlsx

SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
CELL_LENGTH = 32_767
_BLOCK_CELLS = 200_000

_FORMULA = re.compile(r"\s*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"\s*-[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?\s*")


def write_table(path: Location, sheets: Mapping[str, Sequence[Column]], inputs: Inputs) -> None:
    """As the end of the name asks. A CSV file has only the first sheet."""
    match Path(path).suffix.lower():
        case ".xlsx":
            write_workbook(path, sheets, inputs)
        case ".csv":
            write_csv(path, next(iter(sheets.values())), inputs)
        case _:
            raise BlanketError(f"End the name “{Path(path).name}” in .xlsx or .csv.")


def write_csv(path: Location, columns: Sequence[Column], inputs: Inputs = ()) -> None:
    """UTF-8 with a byte-order mark. An apostrophe precedes text that Excel would run."""
    step = max(1, _BLOCK_CELLS // len(columns))
    with atomic_file(path, inputs) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
        writer = csv.writer(text)
        writer.writerow(defused([column.name for column in columns]))
        for start in range(0, len(columns[0]), step):
            block = [defused(column.texts(slice(start, start + step))) for column in columns]
            writer.writerows(zip(*block, strict=True))
        text.detach()


def write_workbook(
    path: Location, sheets: Mapping[str, Sequence[Column]], inputs: Inputs = ()
) -> None:
    """What exceeds Excel's limits continues in further columns or sheets."""
    fitted = dict(part for name, columns in sheets.items() for part in _fit_sheet(name, columns))
    with atomic_file(path, inputs) as file:
        write_xlsx(file, fitted, nearest_folder(Path(path).parent))


def defused(texts: list[str]) -> list[str]:
    risky = {
        text for text in filter(_FORMULA.match, set(texts)) if not _NEGATIVE_NUMBER.fullmatch(text)
    }
    return [f"'{text}" if text in risky else text for text in texts] if risky else texts


def _fit_sheet(name: str, columns: Sequence[Column]) -> Iterator[tuple[str, list[Column]]]:
    columns = [part for column in columns for part in _fit_column(column)]
    corners = [
        (top, left)
        for top in range(0, len(columns[0]) or 1, SHEET_ROWS)
        for left in range(0, len(columns), SHEET_COLUMNS)
    ]
    for number, (top, left) in enumerate(corners, 1):
        rows = slice(top, top + SHEET_ROWS)
        part = [each.take(rows) for each in columns[left : left + SHEET_COLUMNS]]
        yield name if number == 1 else f"{name} ({number})", part


def _fit_column(column: Column) -> list[Column]:
    # Excel counts an emoji as two characters, so only half a cell is sure to fit.
    width = CELL_LENGTH // 2
    if column.is_numeric or max(map(len, texts := column.texts()), default=0) <= width:
        return [column]
    pieces = [
        [text]
        if len(text.encode("utf-16-le", "surrogatepass")) <= 2 * CELL_LENGTH
        else [text[start : start + width] for start in range(0, len(text), width)]
        for text in texts
    ]
    return [
        Column(
            f"{column.name} (part {part + 1})" if part else column.name,
            [cell[part] if part < len(cell) else "" for cell in pieces],
        )
        for part in range(max(map(len, pieces)))
    ]
