"""A breakdown or Table 1 as a file of its own."""

from ..documents.blocks import Document
from ..findings.breakdown import Breakdown
from ..findings.sections import breakdown_blocks, table_one_blocks
from ..findings.table_one import TableOne
from ..findings.tables import breakdown_title
from ..writing.files import Location
from .sheets.findings import breakdown_sheet, crosstab, table_one_sheet
from .sheets.spreadsheets import write_table


def write_breakdown(breakdown: Breakdown, path: Location) -> None:
    details = breakdown_sheet([breakdown], breakdown.themes.kind)
    write_table(path, {"Counts": crosstab(breakdown), "Details": details}, breakdown.origins)


def write_table_one(table: TableOne, path: Location) -> None:
    write_table(path, {"Table 1": table_one_sheet(table)}, table.origins)


def breakdown_document(breakdown: Breakdown) -> Document:
    return Document(breakdown_title(breakdown), breakdown_blocks(breakdown, "column")[1:])


def table_one_document(table: TableOne) -> Document:
    return Document(f"Who is in each {table.themes.kind}", table_one_blocks(table))
