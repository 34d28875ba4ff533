"""Measurements to the matrix that is clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Floats, Matrix
from ...data.encoding import (
    coded_levels,
    encode,
    match,
    names_by_place,
    other_unit,
    width,
    with_new_codes,
)
from ...data.kinds import MOST_LEVELS
from ...data.levels import UNSEEN
from ...data.table import Table
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import Notice, listed, quoted
from ...readers import limits
from .transforms import Transform, fit_transform

_MOST_DEVIATIONS = 6


@dataclass(frozen=True)
class Scale:
    """How one variable becomes features: (transformed - `centres`) / `spread`; 0 for a blank.

    A category is only centred. Two of its levels are then as far apart as two standardised numbers
    are on average. A tick box is left as it is, so that its empty cells stay at 0. A number
    that is nearly always the same is `damped`: its `spread` is wider than its standard deviation.
    """

    variable: Variable
    centres: tuple[float, ...]
    spread: float = 1.0
    transform: Transform = field(default_factory=Transform)
    damped: bool = False

    @property
    def column(self) -> str:
        return self.variable.name

    @property
    def levels(self) -> tuple[str, ...]:
        """Those with a feature each; none for a number or a rank."""
        return coded_levels(self.variable, baseline=False)

    @property
    def is_tick_box(self) -> bool:
        return self.variable.kind == "ticks"


def fit_scales(table: Table, names: Sequence[str]) -> tuple[Scale, ...]:
    for name in names:
        if len(table[name].levels) > MOST_LEVELS:
            raise BlanketError(
                f"{table.source}: the column {quoted(name)} has {len(table[name].levels):,} "
                f"different values. A category may have {MOST_LEVELS:,}.",
                column=name,
            )
    features = sum(width(table[name], baseline=False) for name in names)
    limits.check_shape(table.source, len(table), features)
    return tuple(_fitted(table, table[name]) for name in names)


def scales_like(
    table: Table, scales: Sequence[Scale], earlier: Table
) -> tuple[tuple[Scale, ...], list[Notice]]:
    """The `earlier` table's scales, pointed at the columns of new rows."""
    names = names_by_place(table, earlier)
    sought = (replace(each.variable, name=names.get(each.column, each.column)) for each in scales)
    matched = [match(table, variable) for variable in sought]
    if missing := [scale.column for scale, each in zip(scales, matched, strict=True) if not each]:
        raise BlanketError(
            f"{table.source} lacks {listed(missing, 30)}, which the clusters were made from."
        )
    pointed, notices = [], []
    for scale, variable in zip(scales, filter(None, matched), strict=True):
        if variable.kind == "number":
            if unit := other_unit(table, variable):
                raise BlanketError(
                    f"{table.source}: {quoted(variable.name)} is in {unit}, but the clusters were "
                    f"made from {variable.unit}. Convert it first."
                )
            known = earlier.values(scale.variable)
            known = np.zeros(1) if np.isnan(known).all() else known[~np.isnan(known)]
            variable, more = with_new_codes(table, variable, (known.min(), known.max()))
            notices += more
        elif variable.kind == "category" and (unseen := table.codes(variable) == UNSEEN).any():
            new = listed(sorted(set(table.grid.texts(variable.column)[unseen])))
            notices.append(Notice(f"{quoted(variable.name)} has values not seen before: {new}."))
        pointed.append(replace(scale, variable=variable))
    return tuple(pointed), notices


def standardise(table: Table, scales: Sequence[Scale]) -> Matrix:
    blocks = [
        (each.transform(_encoded(table, each.variable)) - each.centres) / each.spread
        for each in scales
    ]
    return np.hstack([np.nan_to_num(block).astype(np.float32) for block in blocks])


def _encoded(table: Table, variable: Variable) -> Floats:
    values = table.values(variable)
    if variable.kind == "category" and not variable.ordered:
        # An unseen value is none of the levels, which is not the same as any of them.
        values = np.where(table.codes(variable) == UNSEEN, UNSEEN, values)
    return encode([variable], values[:, None], baseline=False)


def _fitted(table: Table, variable: Variable) -> Scale:
    encoded = _encoded(table, variable)
    filled = encoded[~np.isnan(encoded[:, 0])]
    if variable.kind == "ticks" or not len(filled):
        return Scale(variable, (0.0,) * encoded.shape[1])
    if coded_levels(variable, baseline=False) or filled.min() == filled.max():
        return Scale(variable, tuple(filled.mean(axis=0).tolist()))
    transform = fit_transform(filled[:, 0]) if variable.kind == "number" else Transform()
    filled = transform(filled)
    least = np.abs(filled - filled.mean()).max() / _MOST_DEVIATIONS
    # Rounded, since the order of the rows changes a sum's last digits.
    spread = float(f"{max(filled.std(), least):.9g}")
    centre = float(np.round(filled.mean() / spread, 7) * spread)
    return Scale(variable, (centre,), spread, transform, bool(least > filled.std()))
