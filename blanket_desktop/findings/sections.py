"""A breakdown and Table 1 as parts of a report."""

from dataclasses import replace

from ..documents.blocks import Block, Bullets, Heading
from .breakdown import Breakdown, Shown
from .charts import breakdown_chart, profile_charts
from .sentences import sentences
from .table_one import TableOne
from .tables import breakdown_table, breakdown_title, table_one_table

_SENTENCES, _PROFILES_ACROSS = 8, 8
_MOST_COLUMNS = 40


def breakdown_blocks(breakdown: Breakdown, shown: Shown) -> list[Block]:
    blocks: list[Block] = [
        Heading(breakdown_title(breakdown)),
        Bullets(sentences(breakdown, _SENTENCES)),
        replace(breakdown_chart(breakdown, shown), title=""),
    ]
    # A year of weeks would fill pages; the workbook has them.
    return blocks + [breakdown_table(breakdown, shown)] * (len(breakdown.bands) <= _MOST_COLUMNS)


def table_one_blocks(table: TableOne) -> list[Block]:
    return [table_one_table(table), *profile_charts(table, _PROFILES_ACROSS)]
