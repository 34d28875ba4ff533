"""A breakdown and Table 1 as parts of a report."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ..data.bands import Bands
from ..documents.blocks import Block, Bullets, Heading, Paragraph
from ..messages import quoted
from .breakdown import Breakdown, Shown
from .charts import MOST_ROWS, breakdown_chart, profile_charts
from .sentences import sentences
from .small_counts import shareable
from .subtraction import gives_away
from .table_one import MOST_VALUES, TableOne
from .tables import breakdown_table, breakdown_title, table_one_table
from .themes import Themes

_SENTENCES, _PROFILES_ACROSS = 8, 8
_MOST_COLUMNS = 40


def report_breakdowns(
    wanted: Iterable[tuple[Themes, Bands]],
    protect: bool,
    private: Collection[str | None],
    earlier: Iterable[Breakdown] = (),
) -> list[Breakdown | Paragraph]:
    """Each, or why it is left out to `protect` people.

    `private` are the columns of keys and texts, and `earlier` the counts that the report has shown.
    """
    made: list[Breakdown | Paragraph] = []
    shown = list(earlier)
    for themes, bands in wanted:
        found = shareable(themes.first(MOST_ROWS), bands, MOST_VALUES, protect)
        if found is None or (protect and bands.variable.name in private):
            reason = "its values could identify someone"
        elif protect and (other := next((e for e in shown if gives_away(e, found)), None)):
            label = quoted(other.bands.variable.label)
            reason = f"with the table by {label}, it could give a small count away"
        else:
            shown.append(found)
            made.append(found)
            continue
        text = f"The breakdown by {quoted(bands.variable.label)} is left out, since {reason}."
        made.append(Paragraph(text, "note"))
    return made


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
