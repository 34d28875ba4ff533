import numpy as np
import pytest

from blanket_desktop.findings.themes import Themes


@pytest.fixture(scope="session")
def themes_of():
    def themes_of(labels, **more):
        """A label of -1 is a row that does not count."""
        labels = np.asarray(labels)
        rows = tuple(np.flatnonzero(labels == each) for each in range(labels.max() + 1))
        names = tuple(f"T{each}" for each in range(len(rows)))
        colours = ("#000000",) * len(rows)
        return Themes(names, names, colours, rows, np.flatnonzero(labels >= 0), "comments", **more)

    return themes_of
