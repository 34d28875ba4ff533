"""The folder that `blanket compare` writes: the ranking, and the best algorithm's results."""

import numpy as np

from ..clustering.build.compare import Comparison
from ..clustering.charts import ranking_chart
from ..documents.blocks import Document, Heading, Paragraph, Span, TextTable
from ..documents.html import html_page
from ..messages import shown
from ..progress import Progress, silent
from ..storage.project import inputs_of
from ..writing.files import Inputs, Location, write_bytes
from ..writing.folders import output_folder
from .methods import methods_paragraph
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
        write_bytes(staging / PAGE, html_page(comparison_document(comparison)).encode())
        return [RANKING, PAGE, *stage_results(comparison.best, staging, workbook, progress)]


def write_ranking(comparison: Comparison, path: Location) -> None:
    (label, algorithms), *measures = comparison.table().items()
    columns = [
        Column(label, [str(name) for name in algorithms]),
        *(Column(name, np.array(values, dtype=np.float64).round(4)) for name, values in measures),
    ]
    write_csv(path, columns, inputs_of(comparison.best))


def comparison_document(comparison: Comparison) -> Document:
    """It holds no item's text or key."""
    has_groups = comparison.rows[0].agreement is not None
    header = ["Algorithm", "Overall", "Silhouette", "Stability", "Clustered"]
    header += ["Agreement"] * has_groups + ["Top-level clusters", "Final clusters", "Seconds"]
    rows = [
        [
            row.name,
            *map(shown, (row.overall, row.silhouette, row.stability)),
            shown(row.clustered, ".0%"),
            *[shown(row.agreement)] * has_groups,
            f"{row.clusters:,}",
            f"{row.leaves:,}",
            shown(row.seconds),
        ]
        for row in comparison.rows
    ]
    note = (
        "Each measure describes the top level. The silhouette, from −1 to 1, is high for "
        "well-separated clusters. Stability is 1 if random parts of the data give the same "
        "clusters. Clustered is the share of items that were not left as noise."
    ) + has_groups * (
        " Agreement with the known groups is the adjusted mutual information: 0 for chance, 1 for "
        "a perfect match."
    )
    return Document(
        f"Algorithms compared on {comparison.best.dataset.source}",
        [
            Paragraph(Span(comparison.recommendation, "bold")),
            *(Paragraph(notice, "warning") for notice in comparison.notices),
            ranking_chart(comparison),
            Heading("Ranking"),
            TextTable(header, rows, note=note),
            Heading("Methods of the best result"),
            Paragraph(methods_paragraph(comparison.best)),
        ],
    )
