"""Coded rows as tables for Excel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ... import __version__
from ...coding.apply import Applied
from ...coding.assess import Assessment, assess
from ...coding.findings import AS_CODED, accuracy_sentence, code_breakdown
from ...coding.learn import Learnt, learn
from ...storage.project import inputs_of
from ...writing.files import Inputs, Location
from ..sheets.columns import Column
from ..sheets.findings import breakdown_sheet
from ..sheets.spreadsheets import write_table
from ..tables import Sheets, after_own_columns
from .report import methods


def export_codes(learnt: Learnt, path: Location, inputs: Inputs = ()) -> None:
    """The user's own columns and then each codebook's, as `.xlsx` or `.csv`."""
    write_table(path, code_sheets(learnt, assess(learnt)), inputs_of(learnt.coding, inputs))


def export_applied(applied: Applied, path: Location, inputs: Inputs = ()) -> None:
    rows = after_own_columns(applied.dataset, applied_columns([applied]))
    inputs = inputs_of(applied.coding, [*applied.dataset.origins, *inputs])
    write_table(path, {"Rows": rows}, inputs)


def code_columns(coded: Learnt | Applied) -> list[Column]:
    return [
        Column("code", coded.codes),
        Column("source", coded.sources),
        # Rounding must not make the model certain.
        Column(
            "confidence", coded.confidence.round(3).clip(0, 1 - (coded.sources != "user") / 1e3)
        ),
    ]


def applied_columns(applied: Sequence[Applied]) -> list[Column]:
    first, *others = applied
    return [
        *code_columns(first),
        Column("unsure", first.unsure),
        Column("note", first.notes),
        Column("closest_code", first.closest),
        *(column for each in others for column in _named_columns(each)),
    ]


def code_sheets(learnt: Learnt, figures: Assessment) -> Sheets:
    coding, book, columns = learnt.coding, learnt.codebook, code_columns(learnt)
    for place, other in enumerate(coding.codebooks):
        if other.name != book.name and len(other.rows):
            columns += _named_columns(learn(coding, place))
    sheets: Sheets = {"Rows": after_own_columns(coding.dataset, columns), "Codes": _codes(figures)}
    about = [
        ("Made with", f"Blanket Desktop {__version__}"),
        ("Data", coding.dataset.source),
        ("Codebook", book.name),
        ("Accuracy", accuracy_sentence(learnt, figures)),
        *(("Notice", notice.text) for notice in learnt.all_notices),
        ("Methods", methods(learnt, figures)),
    ]
    if book.breakdowns:
        breakdowns = [code_breakdown(learnt, choice) for choice in book.breakdowns]
        sheets["Breakdowns"] = breakdown_sheet(breakdowns, "code")[1:]
        about.append(("Breakdowns", AS_CODED))
    labels, values = zip(*about, strict=True)
    return sheets | {"About": [Column("about", labels), Column("value", values, wraps=True)]}


def _named_columns(coded: Learnt | Applied) -> list[Column]:
    return [replace(c, name=f"{coded.codebook.name} {c.name}") for c in code_columns(coded)]


def _codes(figures: Assessment) -> list[Column]:
    codes = figures.codes
    columns = [
        Column("code", [code.name for code in codes]),
        Column("rows", np.array([code.count for code in codes])),
        Column("by_hand", np.array([code.by_user for code in codes])),
    ]
    for name in ("share", "precision", "recall"):
        values = np.array([getattr(code, name) or (np.nan,) * 3 for code in codes]).round(4)
        columns += map(Column, (name, f"{name}_low", f"{name}_high"), values.T)
    return columns
