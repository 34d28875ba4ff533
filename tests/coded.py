"""Made-up rows with known codes, for the tests of coding."""

from dataclasses import replace
from functools import cache

import numpy as np

from blanket_desktop.coding import edits, start
from tests.projects import vector_dataset

NAMES = ("Falls", "Burns", "Cuts", "Bites")


@cache
def blobs(rows=1500):
    """Four overlapping kinds of unequal size, so that about a quarter cannot be told apart."""
    random = np.random.default_rng(0)
    truth = random.choice(4, rows, p=[0.5, 0.3, 0.15, 0.05])
    vectors = 1.6 * np.eye(12)[truth] + random.normal(size=(rows, 12))
    coding = start.start_coding(vector_dataset(vectors))
    return edits.add_codebook(coding, start.from_names(NAMES, "Event")), truth


def arrived_coded(coding, truth, rows):
    rows, answers = np.sort(rows), tuple((code,) for code in range(len(coding.codebook().codes)))
    book = replace(coding.codebook(), rows=rows, given=truth[rows], answers=answers, arrived=rows)
    return replace(coding, codebooks=(book,))


def coded_by_hand(coding, truth, rows):
    for row in rows:
        coding = edits.give(coding, row, int(truth[row]))
    return coding
