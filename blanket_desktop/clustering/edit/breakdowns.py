"""Choosing the breakdowns that a result's reports and workbook hold."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...data.periods import Period
from ...findings.breakdown import BreakdownChoice, Shown
from ..describe.findings import checked
from ..items.dataset import Dataset
from ..records import Edit
from ..result import Clustering


def add_breakdown(
    result: Clustering,
    by: str,
    *,
    level: int = 1,
    period: Period | None = None,
    edges: Sequence[float] = (),
    shown: Shown = "column",
) -> Clustering:
    """It takes the place of an earlier one of the same column and level."""
    choice = checked(result.dataset, BreakdownChoice(by, level, period, tuple(edges), shown))
    return _edited(result, _joined(result.breakdowns, [choice]), Edit("add_breakdown"))


def remove_breakdown(result: Clustering, by: str, *, level: int = 1) -> Clustering:
    column = checked(result.dataset, BreakdownChoice(by)).column
    kept = tuple(each for each in result.breakdowns if (each.column, each.level) != (column, level))
    return _edited(result, kept, Edit("remove_breakdown"))


def choices_for(dataset: Dataset, columns: Iterable[str]) -> list[BreakdownChoice]:
    """To be made before a run, so that a misspelt column costs no time."""
    return [checked(dataset, BreakdownChoice(column)) for column in columns]


def with_breakdowns(result: Clustering, choices: Sequence[BreakdownChoice]) -> Clustering:
    """As a run's option. That is no edit, since the same command would make it again."""
    return replace(result, breakdowns=_joined(result.breakdowns, choices)) if choices else result


def _joined(
    earlier: Sequence[BreakdownChoice], added: Sequence[BreakdownChoice]
) -> tuple[BreakdownChoice, ...]:
    return tuple({(each.column, each.level): each for each in (*earlier, *added)}.values())


def _edited(result: Clustering, chosen: tuple[BreakdownChoice, ...], edit: Edit) -> Clustering:
    if chosen == result.breakdowns:
        return result
    return result.edited(edit, breakdowns=chosen)
