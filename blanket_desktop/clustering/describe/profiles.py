"""What a set of items measures on average, in the user's own units."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...messages import percent
from ..items.dataset import Dataset
from ..items.scales import Scale

_ALL_BLANK = "blank"


def column_means(dataset: Dataset, items: Ints) -> list[tuple[str, str]]:
    """Each measurement's name and mean, or commonest value and its share; blanks are left out.

    The list is empty for texts and vectors.
    """
    table, means = dataset.table, []
    for scale in dataset.scales:
        assert table is not None
        values = table.values(scale.variable)
        describe = _commonest if scale.variable.levels else _mean
        if scale.transform.reason:
            # Decimals follow the spread, which has to be in the user's units.
            scale = replace(
                scale, spread=float(np.ptp(np.nanquantile(values, [0.1, 0.9]))) / 2 or 1
            )
        means.append((scale.column, describe(values[items], scale)))
    return means


def _mean(values: Floats, scale: Scale) -> str:
    filled = values[~np.isnan(values)]
    if not len(filled):
        return _ALL_BLANK
    # Enough decimals to show a tenth of the column's standard deviation.
    decimals = max(0, 1 - int(np.floor(np.log10(scale.spread))))
    sign = "%" * (scale.variable.unit == "%")
    return f"{round(float(filled.mean()), decimals) + 0.0:,.{decimals}f}{sign}"


def _commonest(values: Floats, scale: Scale) -> str:
    counts = np.bincount(values[~np.isnan(values)].astype(np.intp), minlength=2)
    shown = 1 if scale.is_tick_box else counts.argmax()
    if not counts.any():
        return _ALL_BLANK
    base = counts.sum()
    return f"{scale.variable.levels[shown]} ({percent(counts[shown] / base)} of {base:,})"
