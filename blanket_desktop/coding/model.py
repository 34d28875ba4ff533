"""Ridge regression from features to codes.

It is solved among the examples, so one matrix inverse gives both the model and what it would say
of each example had it not seen it. Those held-out scores choose the settings, calibrate the
confidences and give the figures, with no folds to fit.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Ints, Matrix
from .features import Features

_TRIAL_ROWS = 600
_WORD_WEIGHTS = (0.3, 1.5, 4.0)
_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class Examples:
    """`targets` is examples by codes. The last `coded` are the user's; the others are hints."""

    dense: Matrix
    wording: Any
    targets: Floats
    weights: Floats
    coded: int

    @property
    def hints(self) -> int:
        return len(self.weights) - self.coded

    def of_coded(self, part: Ints) -> "Examples":
        """The hints, and some of the coded examples."""
        kept = np.append(np.arange(self.hints), self.hints + part)
        return Examples(
            self.dense[kept], self.wording[kept], self.targets[kept], self.weights[kept], len(part)
        )


@dataclass(frozen=True)
class Recipe:
    word_weight: float = 1.0
    penalty: float = _PENALTY


@dataclass(frozen=True, eq=False)
class Model:
    """`held_out` has the scores of each coded example by a model of all the others."""

    recipe: Recipe
    dense: Matrix
    pieces: Ints
    wording: Matrix
    bias: Floats
    held_out: Floats

    def scores(self, features: Features, rows: Ints) -> Floats:
        worded = features.wording.times(rows, self.pieces, self.wording)
        return np.asarray(features.dense(rows) @ self.dense + worded + self.bias)


def fit(examples: Examples, recipe: Recipe | None = None) -> Model:
    """Without a `recipe`, the one that does best on the coded rows."""
    recipe = recipe or _best_recipe(examples)
    duals, held_out = _solve(examples, _likenesses(examples), recipe)
    pieces = np.unique(examples.wording.indices).astype(np.intp)
    weights = duals.astype(np.float32)
    wording = examples.wording[:, pieces].T @ weights * np.float32(recipe.word_weight)
    return Model(recipe, examples.dense.T @ weights, pieces, wording, duals.sum(axis=0), held_out)


def _best_recipe(examples: Examples) -> Recipe:
    if examples.coded < 20:
        return Recipe()
    trial = examples.of_coded(np.arange(0, examples.coded, examples.coded // _TRIAL_ROWS + 1))
    likenesses, truth = _likenesses(trial), trial.targets[trial.hints :]

    def loss(recipe: Recipe) -> float:
        return float(np.square(_solve(trial, likenesses, recipe)[1] - truth).sum())

    return min((Recipe(weight) for weight in _WORD_WEIGHTS), key=loss)


def _likenesses(examples: Examples) -> tuple[Array, Array]:
    return examples.dense @ examples.dense.T, (examples.wording @ examples.wording.T).toarray()


def _solve(
    examples: Examples, likenesses: tuple[Array, Array], recipe: Recipe
) -> tuple[Floats, Floats]:
    kernel = (likenesses[0] + recipe.word_weight * likenesses[1] + 1).astype(np.float64)
    kernel[np.diag_indices_from(kernel)] += recipe.penalty / examples.weights
    inverse = np.linalg.inv(kernel)
    duals = inverse @ examples.targets
    return duals, (examples.targets - duals / inverse.diagonal()[:, None])[examples.hints :]
