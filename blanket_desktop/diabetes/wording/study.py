"""Sentences and tables on the patients, and on the model that was fitted to them."""

from ...documents.blocks import TextTable
from ..cohort.check import DataCheck
from ..cohort.outcome import Outcome
from ..risk.effects import effects
from ..risk.model import RiskModel
from .figures import odds_ratio

ODDS_NOTE = (
    "Each odds ratio holds the other predictors equal, and is shrunk towards 1 as the model's own "
    "weights are. It describes the prediction, and is no estimate of a cause."
)


def baseline_table(check: DataCheck, outcome: Outcome, sizes: tuple[int, int]) -> TextTable:
    classes = [f"{name}\n(n = {size:,})" for name, size in zip(outcome.names, sizes, strict=True)]
    rows = []
    for summary in check.summaries:
        gaps = [
            f"{count:,} ({count / sum(sizes):.1%})" if count else "0"
            for count in (summary.blanks, summary.impossible_zeros)
        ]
        for line in summary.baseline():
            rows.append([*line, *gaps])
            gaps = ["", ""]
    return TextTable(
        ["Median (quartiles),\nor count", *classes, "Blank", "Impossible\nzeros"], rows
    )


def odds_ratio_table(model: RiskModel) -> TextTable:
    rows = [
        [effect.predictor.label, contrast, odds_ratio(ratio)]
        for effect in effects(model)
        for contrast, ratio in effect.odds_ratios.items()
    ]
    return TextTable(["Predictor", "Contrast", "Odds ratio (95% interval)"], rows)
