"""Excel's binary .xlsb workbooks, of which calamine gives the values but not their formats."""

import re
import struct
import zipfile
from pathlib import Path

from python_calamine import SheetTypeEnum, SheetVisibleEnum

from ....messages import Notice
from ... import limits
from .workbook import Sheet, chosen_sheet
from .xlsx import calamine_rows, check_workbook_size, merged_blocks, opened

# The record with a sheet's first and last row and column.
_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)
_NOTICE = Notice(
    "An .xlsb workbook is read without its number formats, and with any hidden rows: a code shown "
    "as 001 reads as 1, and 6.5% as 0.065. If that matters, save it as .xlsx.",
    private=False,
)


def read_xlsb(path: Path, wanted: str | None) -> Sheet:
    with zipfile.ZipFile(path) as archive:
        check_workbook_size(archive, path.name)
        parts = {part.filename: archive.read(part) for part in archive.infolist()}
    for name, data in parts.items():
        if re.fullmatch(r"xl/worksheets/[^/]+\.bin", name) and (found := _EXTENT.search(data)):
            _, last_row, _, last_column = struct.unpack("<4I", found[1])
            limits.check_sheet(path.name, (last_row + 1) * (last_column + 1))
    with opened(parts) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names, sizes = [each.name for each in sheets], {}
        for each in sheets if wanted is None else ():
            if each.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(each.name, load_merged_cells=False)
                sizes[each.name] = sheet.height * sheet.width
        name = chosen_sheet(path.name, wanted, names, sizes)
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        rows, merged = calamine_rows(sheet), merged_blocks(sheet)
    return Sheet(name, tuple(names), rows, {}, merged, notices=(_NOTICE,))
