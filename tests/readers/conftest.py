from pathlib import Path

import pytest
import xlsxwriter

from blanket_desktop.progress import silent
from blanket_desktop.readers.files import reading
from blanket_desktop.readers.formats import format_of
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import grid_in
from blanket_desktop.readers.vectors.read import vectors_in


@pytest.fixture(scope="session")
def awkward():
    return Path(__file__).parent.parent / "data" / "inputs"


@pytest.fixture(scope="session")
def read():
    """Any file, as a grid or as vectors."""

    def read(path):
        with reading(path):
            found = format_of(path)
            if found.is_table:
                return grid_in(path, found, Layout())
            return vectors_in(path, found, silent)

    return read


@pytest.fixture
def workbook(tmp_path):
    """Each keyword is a sheet's rows; a cell may be a pair of a value and a number format."""

    def workbook(name="book.xlsx", edit=lambda book: None, **sheets):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for r, row in enumerate(rows):
                    for c, cell in enumerate(row):
                        value, code = cell if isinstance(cell, tuple) else (cell, None)
                        sheet.write(r, c, value, code and book.add_format({"num_format": code}))
            edit(book)
        return tmp_path / name

    return workbook


@pytest.fixture(scope="session")
def cells():
    """A table's rows, as lists of texts."""
    return lambda table: [list(row) for row in zip(*map(table.texts, table.columns), strict=True)]
