"""Made-up tables of measurements whose subgroups are known. Each gives rows and their groups."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from blanket_desktop.arrays import Floats, Ints

Made = tuple[Floats, Ints]


def _stacked(groups: Sequence[Floats]) -> Made:
    return np.vstack(groups), np.repeat(np.arange(len(groups)), list(map(len, groups)))


def _assays(random: Generator, rows: int, means: Floats, spreads: Floats, links: Floats) -> Floats:
    """Log-normal values to three digits. `links` ties each to the patient's severity."""
    normal = links * random.normal(size=(rows, 1))
    normal += np.sqrt(1 - links**2) * random.normal(size=normal.shape)
    variance = np.log1p((spreads / means) ** 2)
    values = means * np.exp(normal * np.sqrt(variance) - variance / 2)
    return np.array([[float(f"{value:.3g}") for value in row] for row in values])


def _clinic(*groups: tuple[int, list[float], list[float], list[float]]) -> Callable[..., Made]:
    return lambda random: _stacked(
        [_assays(random, rows, *map(np.array, rest)) for rows, *rest in groups]
    )


def laboratory(random: Generator) -> Made:
    """One tight healthy group, and one to three sick ones that stray in some of the tests."""
    width, rows = random.integers(3, 9), random.choice([150, 300, 1_000])
    noise = random.uniform(0.08, 0.35, width)
    groups = [_assays(random, rows, np.full(width, 100), 100 * noise, np.full(width, 0.3))]
    for _ in range(random.integers(1, 4)):
        strays = random.permutation(width) < max(2, width // 2)
        ways = strays * random.choice([1, 1, -1], width)
        means = 100 * np.exp(ways * noise * random.uniform(3, 6, width))
        spreads = means * noise * np.where(strays, random.uniform(1.5, 3, width), 1.2)
        size = int(rows * random.uniform(0.15, 0.45))
        groups.append(_assays(random, size, means, spreads, 0.6 * ways))
    return _stacked(groups)


def round_groups(random: Generator) -> Made:
    count, width = random.integers(2, 7), random.integers(6, 13)
    centres = np.linalg.qr(random.normal(size=(width, width)))[0][:count] * 4
    return _stacked([random.normal(at, size=(random.integers(40, 160), width)) for at in centres])


def long_groups(random: Generator) -> Made:
    """Body measurements: all grow with size, and the groups differ in their proportions."""
    rows, groups = _stacked([random.normal(at, size=(120, 4)) for at in 4 * np.eye(4)[:3]])
    return rows + 2.5 * random.normal(size=(len(rows), 1)), groups


def heavy_tails(random: Generator) -> Made:
    return _stacked(
        [at + random.standard_t(1.5, (700, 5)) for at in 6 * random.normal(size=(3, 5))]
    )


def slips(random: Generator) -> Made:
    """One cell in 200 has lost its decimal point."""
    rows, groups = round_groups(random)
    return (rows + 20) * np.where(random.random(rows.shape) < 0.005, 100, 1), groups


def questionnaire(random: Generator) -> Made:
    """Answers from 1 to 5, yes or no, and an age that has nothing to do with the groups."""
    rows, groups = _stacked(
        [random.normal(at, size=(130, 14)) for at in random.choice([-0.9, 0.9], (3, 14))]
    )
    ages = random.integers(18, 80, (len(rows), 1))
    return np.hstack([np.clip(np.round(rows[:, :8] + 3), 1, 5), rows[:, 8:] > 0.5, ages]), groups


def idle_columns(random: Generator) -> Made:
    """The groups show in three columns of ten."""
    rows, groups = _stacked([random.normal(at, size=(150, 3)) for at in 5 * np.eye(3)])
    idle = random.lognormal(size=(len(rows), 5)), random.random((len(rows), 2)) < [0.5, 0.03]
    return np.hstack([rows, *idle]), groups


def rare_group(random: Generator) -> Made:
    return _stacked([random.normal(size=(950, 5)), random.normal(4, size=(50, 5))])


def noise(random: Generator) -> Made:
    """Unrelated columns of all sorts."""
    rows = random.choice([60, 300, 3_000])
    sorts = (random.normal, random.lognormal, random.uniform, random.poisson)
    columns = [sorts[at](size=rows) for at in random.integers(4, size=random.integers(2, 12))]
    return _stacked([np.column_stack([*columns, random.random(rows) < 0.5])])


def one_cloud(random: Generator) -> Made:
    """Correlated columns, some of them skewed."""
    rows, width = random.choice([100, 300, 3_000]), random.integers(3, 12)
    values = random.normal(size=(rows, width)) + 1.5 * random.normal(size=(rows, 1))
    return _stacked([np.where(random.random(width) < 0.3, np.exp(values / 3), values)])


WITH_GROUPS: dict[str, Callable[[Generator], Made]] = {
    "Glucose tolerance": _clinic(
        (80, [90, 350, 170, 110], [8, 38, 70, 55], [0.4, 0.5, 0.5, 0.5]),
        (35, [100, 490, 290, 210], [10, 55, 155, 60], [0.7, 0.8, 0.1, 0.3]),
        (35, [215, 1_040, 105, 320], [75, 310, 90, 90], [0.97, 0.98, -0.7, 0.7]),
    ),
    "Thyroid function": _clinic(
        (150, [110, 9, 1.7, 1.3, 2.5], [8, 2, 0.5, 0.5, 2], [0.5, 0.7, 0.6, 0, 0]),
        (35, [95, 18, 4.3, 1, 0.2], [18, 4, 2.2, 0.4, 0.2], [-0.8, 0.7, 0.9, 0, 0]),
        (30, [122, 3.6, 1.1, 13, 17], [11, 1.8, 0.55, 12, 15], [-0.3, 0.9, 0.8, -0.5, 0]),
    ),
    "Other laboratory tables": laboratory,
    "Round groups": round_groups,
    "Long groups": long_groups,
    "Heavy tails": heavy_tails,
    "Slips of the decimal point": slips,
    "Questionnaire": questionnaire,
    "Idle columns": idle_columns,
    "A rare group": rare_group,
}
WITHOUT_GROUPS = {"Noise": noise, "One cloud": one_cloud}
