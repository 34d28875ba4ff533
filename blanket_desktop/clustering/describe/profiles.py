"""What a set of items measures on average, in the user's own units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...text.people import naming_people
from ..items.dataset import Dataset
from ..items.scales import Scale

_ALL_BLANK = "blank"
_TOO_FEW = "too few"


def column_means(dataset: Dataset, items: Ints) -> list[tuple[str, str]]:
    """Each measurement's name and mean, or commonest value and its share; blanks are left out.

    The list is empty for texts and vectors.
    """
    return means_of_sets(dataset, [items])[0]


def means_of_sets(
    dataset: Dataset, sets: Sequence[Ints], fewest: int = 1, with_people: bool = True
) -> list[list[tuple[str, str]]]:
    """`column_means` of each set, withholding any figure that rests on under `fewest` cells.

    Without `with_people`, a column that holds people's names is left out.
    """
    table = dataset.table
    means: list[list[tuple[str, str]]] = [[] for _ in sets]
    if table is None:
        return means
    for scale in dataset.scales:
        if not with_people and naming_people(scale.levels, scale.column).any():
            continue
        values = table.values(scale.variable)
        describe = _commonest if scale.variable.levels else _mean
        if scale.transform.reason:
            # Decimals follow the spread, which has to be in the user's units.
            scale = replace(
                scale, spread=float(np.ptp(np.nanquantile(values, [0.1, 0.9]))) / 2 or 1
            )
        texts = [describe(values[items], scale, fewest) for items in sets]
        for own, text in zip(means, texts, strict=True):
            own.append((scale.column, text))
    return means


def _mean(values: Floats, scale: Scale, fewest: int) -> str:
    filled = values[~np.isnan(values)]
    if len(filled) < fewest:
        return _TOO_FEW if len(filled) else _ALL_BLANK
    # Enough decimals to show a tenth of the column's standard deviation.
    decimals = max(0, 1 - int(np.floor(np.log10(scale.spread))))
    sign = "%" * (scale.variable.unit == "%")
    return f"{round(float(filled.mean()), decimals) + 0.0:,.{decimals}f}{sign}"


def _commonest(values: Floats, scale: Scale, fewest: int) -> str:
    counts = np.bincount(values[~np.isnan(values)].astype(np.intp), minlength=2)
    shown = 1 if scale.is_tick_box else counts.argmax()
    if not counts.any() or (counts[shown] < fewest and fewest > 1):
        return _TOO_FEW if counts.any() else _ALL_BLANK
    return f"{scale.variable.levels[shown]} ({counts[shown] / counts.sum():.0%})"
