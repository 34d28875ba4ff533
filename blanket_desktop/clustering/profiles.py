"""What a set of items measures on average, in the user's own units."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..inputs.dataset import Dataset, Scale
from ..inputs.measurements import levels_of
from ..text.people import naming_people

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
        column = table.require(scale.column)
        if scale.levels:
            cells = table.texts(column)
            texts = [_commonest(*levels_of(cells[items]), scale, fewest) for items in sets]
        else:
            values = table.numbers(column)
            is_percent = any(text.endswith("%") for text in table.content[column].sample(20))
            texts = [_mean(values[items], scale, fewest, "%" * is_percent) for items in sets]
        for own, text in zip(means, texts, strict=True):
            own.append((scale.column, text))
    return means


def _mean(values: Floats, scale: Scale, fewest: int, sign: str) -> str:
    filled = values[~np.isnan(values)]
    if len(filled) < fewest:
        return _TOO_FEW if len(filled) else _ALL_BLANK
    # Enough decimals to show a tenth of the column's standard deviation.
    decimals = max(0, 1 - int(np.floor(np.log10(scale.spread))))
    return f"{round(float(filled.mean()), decimals) + 0.0:,.{decimals}f}{sign}"


def _commonest(indices: Ints, levels: tuple[str, ...], scale: Scale, fewest: int) -> str:
    if not levels:
        return _ALL_BLANK
    counts = np.bincount(indices[indices >= 0])
    if counts.max() < fewest:
        return _TOO_FEW
    answers = len(indices) if scale.is_tick_box else counts.sum()
    return f"{levels[counts.argmax()]} ({counts.max() / answers:.0%})"
