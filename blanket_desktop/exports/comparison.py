"""The folder that `blanket compare` writes: the ranking, and the best algorithm's results."""

import numpy as np

from ..clustering.build.compare import Comparison
from ..progress import Progress, silent
from ..storage.project import inputs_of
from ..writing.files import Inputs, Location, write_bytes
from ..writing.folders import output_folder
from .methods import methods_paragraph
from .pages import render_page
from .results import stage_results
from .sheets.columns import Column
from .sheets.spreadsheets import write_csv

RANKING, PAGE = "comparison.csv", "comparison.html"


def write_comparison(
    comparison: Comparison,
    folder: Location,
    *,
    inputs: Inputs = (),
    workbook: bool | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write all the files or none, and return their names."""
    with output_folder(folder, "cluster", inputs_of(comparison.best, inputs)) as staging:
        write_ranking(comparison, staging / RANKING)
        write_bytes(staging / PAGE, comparison_html(comparison).encode())
        return [RANKING, PAGE, *stage_results(comparison.best, staging, workbook, progress)]


def write_ranking(comparison: Comparison, path: Location) -> None:
    (label, algorithms), *measures = comparison.table().items()
    columns = [
        Column(label, [str(name) for name in algorithms]),
        *(Column(name, np.array(values, dtype=np.float64).round(4)) for name, values in measures),
    ]
    write_csv(path, columns, inputs_of(comparison.best))


def comparison_html(comparison: Comparison) -> str:
    """It holds no item's text or key."""
    return render_page(
        "comparison.html",
        comparison=comparison,
        source=comparison.best.dataset.source,
        methods=methods_paragraph(comparison.best),
    )
