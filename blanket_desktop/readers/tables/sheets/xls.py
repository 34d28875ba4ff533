"""The .xls files of Excel 97 to 2003, through xlrd, which also gives their number formats."""

import io
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from typing import Any

import xlrd

from ....errors import BlanketError
from .workbook import Sheet, chosen_sheet


def read_xls(path: Path, wanted: str | None) -> Sheet:
    try:
        book = xlrd.open_workbook(
            file_contents=path.read_bytes(), formatting_info=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        # A protected .xlsx file lies in the same container as an .xls file.
        raise BlanketError(
            f"{path.name} has a password, is damaged, or is not an Excel workbook. "
            "Open it in Excel and save a copy without a password."
        ) from error
    names = tuple(book.sheet_names())
    visible = {each.name: each.nrows * each.ncols for each in book.sheets() if not each.visibility}
    name = chosen_sheet(path.name, wanted, names, visible)
    sheet = book.sheet_by_name(name)
    codes = [book.format_map[style.format_key].format_str for style in book.xf_list]
    formats: dict[int, dict[int, str]] = defaultdict(dict)
    rows = []
    for index, cells in enumerate(sheet.get_rows()):
        rows.append([_value(cell, book.datemode) for cell in cells])
        for place, cell in enumerate(cells):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                formats[place][index] = codes[cell.xf_index] or ""
    merged = [(top, bottom - 1, left) for top, bottom, left, _ in sheet.merged_cells]
    hidden = [index for index, row in sheet.rowinfo_map.items() if row.hidden]
    return Sheet(name, names, rows, formats, merged, hidden)


def _value(cell: Any, date_mode: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        if cell.value < 1:
            return timedelta(days=cell.value)
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
