"""Every single file that a result can be exported as. A new format is one more entry here.

The window's Export menus, `blanket report` and `blanket_desktop.export` all offer this list.
Writers are named and not imported, so that a menu can be built before NumPy is loaded.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

from ..errors import BlanketError
from ..messages import series
from ..writing.files import Inputs, Location, write_bytes

Subject = Literal[
    "Clustering",
    "Assignment",
    "Comparison",
    "Breakdown",
    "TableOne",
    "Learnt",
    "Applied",
    "Analysis",
    "Scoring",
    "RiskModel",
]
"""The type of what is exported. An assignment comes as a pair: the result, and then itself."""
Makes = Literal["file", "html", "word", "pdf", "picture"]


@dataclass(frozen=True)
class Export:
    """`label` is for menus, `stem` suggests a file name, and the first suffix is the usual one.

    What the `writer`, a function in this package, is given depends on what it `makes`:
    a "file" is written from the subject and a path, while for "html", "word" and the "pdf" that the
    window prints, it returns a `Document` from the subject alone. For a "picture", `writer` names
    the view that the window draws. With `asks_texts`, it also takes `include_texts`.
    """

    applies_to: Subject
    name: str
    label: str
    stem: str
    suffixes: tuple[str, ...]
    writer: str
    _: KW_ONLY
    makes: Makes = "file"
    asks_texts: bool = False

    @property
    def needs_window(self) -> bool:
        return self.makes in ("pdf", "picture")

    def run(self, subject: Any, *path: Location, include_texts: bool = False) -> Any:
        writer = resolve_name(f"{__package__}.{self.writer}")
        options = {"include_texts": include_texts} if self.asks_texts else {}
        return writer(*_parts(subject), *path, **options)

    def write(self, subject: Any, path: Location, include_texts: bool = False) -> None:
        if self.makes == "file":
            self.run(subject, path, include_texts=include_texts)
        else:
            write_bytes(path, self.rendered(subject, include_texts), _inputs(subject))

    def rendered(self, subject: Any, include_texts: bool = False) -> bytes:
        """A report's Word file or HTML; for a "pdf", the HTML to print."""
        document = self.run(subject, include_texts=include_texts)
        if self.makes == "word":
            from ..documents.word import word_file

            return word_file(document)
        from ..documents.html import html_page

        return html_page(document, for_print=self.makes == "pdf").encode()


_XLSX, _CSV, _HTML = (".xlsx",), (".csv",), (".html", ".htm")
_PNG, _FIGURE = (".png",), (".png", ".svg", ".pdf")
_WITH_A_MODEL: tuple[Subject, ...] = ("Analysis", "RiskModel")
_RENDERED: dict[str, tuple[Makes, tuple[str, ...]]] = {
    "html": ("html", _HTML),
    "docx": ("word", (".docx",)),
    "pdf": ("pdf", (".pdf",)),
}
_REPORTS = {"html": "&HTML Report", "docx": "&Word Report", "pdf": "&PDF Report"}


def _document(
    subject: Subject, stem: str, writer: str, labels: dict[str, str], asks_texts: bool = False
) -> Iterator[Export]:
    """One `Document`, under each name in `labels`. A name ends in its format."""
    for name, label in labels.items():
        makes, suffixes = _RENDERED[name.rpartition("_")[2]]
        yield Export(
            subject, name, label, stem, suffixes, writer, makes=makes, asks_texts=asks_texts
        )


# fmt: off
EXPORTS = (
    Export("Clustering", "xlsx", "&Excel Workbook", "clusters", _XLSX, "tables:export_table"),
    Export("Clustering", "csv", "&CSV Table", "clusters", _CSV, "tables:export_table"),
    *_document("Clustering", "report", "report:report_document", _REPORTS, asks_texts=True),
    Export("Clustering", "treemap", "&Treemap Image", "treemap", _PNG, "treemap", makes="picture"),
    Export("Clustering", "map", "&Map Image", "map", _FIGURE, "map", makes="picture"),
    Export("Clustering", "sizes", "&Bar Chart of the Clusters", "bar chart", _FIGURE, "sizes",
           makes="picture"),
    Export("Clustering", "flat_map", "&Flat Map with Names", "flat map", _FIGURE, "flat_map",
           makes="picture"),

    Export("Breakdown", "table", "Table", "breakdown", _XLSX + _CSV, "findings:write_breakdown"),
    *_document("Breakdown", "breakdown", "findings:breakdown_document", {"docx": "Word"}),
    *_document("TableOne", "table 1", "findings:table_one_document", {"docx": "Word"}),
    Export("TableOne", "table", "Table", "table 1", _XLSX + _CSV, "findings:write_table_one"),

    Export("Assignment", "table", "Table", "new items", _XLSX + _CSV, "tables:export_assignment"),

    Export("Learnt", "xlsx", "&Excel Workbook", "codes", _XLSX, "codes.tables:export_codes"),
    Export("Learnt", "csv", "&CSV Table", "codes", _CSV, "codes.tables:export_codes"),
    *_document("Learnt", "report", "codes.report:coding_document", _REPORTS, asks_texts=True),

    Export("Applied", "table", "Table", "new codes", _XLSX + _CSV, "codes.tables:export_applied"),

    *_document("Comparison", "comparison", "comparison:comparison_document",
               {"pdf": "PDF", "docx": "Word", "html": "HTML"}),
    Export("Comparison", "csv", "CSV", "comparison", _CSV, "comparison:write_ranking"),

    *_document("Analysis", "report", "study.development:diabetes_document",
               {"pdf": "Report as &PDF", "docx": "Report for &Word", "html": "Report as &HTML"}),
    Export("Analysis", "patients", "Patients &Table", "patients", _XLSX + _CSV,
           "study.results:write_patients"),

    Export("Scoring", "table", "&Risks Table", "risks", _XLSX + _CSV,
           "study.results:write_risks"),
    *_document("Scoring", "validation", "study.validation:validation_document",
               {"pdf": "&Validation Report as PDF", "docx": "V&alidation Report for Word",
                "html": "Va&lidation Report as HTML"}),

    *(entry for subject in _WITH_A_MODEL for entry in (
        Export(subject, "model", "Risk &Model", "model", (".json",),
               "study.results:write_model"),
        Export(subject, "calculator", "&Calculator", "calculator", _HTML,
               "study.calculator:write_calculator"),
        *_document(subject, "points", "study.calculator:points_document",
                   {"points_pdf": "P&oints Chart as PDF", "points_docx": "Po&ints Chart for Word"}),
    )),
)
# fmt: on

FILE_TYPES = {
    ".xlsx": "Excel workbook",
    ".csv": "CSV table",
    ".html": "Web page",
    ".docx": "Word document",
    ".svg": "SVG drawing",
    ".pdf": "PDF document",
    ".png": "PNG image",
    ".json": "Risk model",
}
"""What a file dialog calls each suffix. Any other goes by its letters."""


def export(subject: Any, path: Location, *, include_texts: bool = False) -> None:
    """Write a result in the format that the end of `path` names."""
    export_for(subject, path).write(subject, path, include_texts)


def exports_of(applies_to: str) -> list[Export]:
    return [each for each in EXPORTS if each.applies_to == applies_to]


def export_for(subject: Any, path: Location) -> Export:
    """Among those that need no window. Of two with one suffix, the first, unless the name says."""
    fitting = exports_of(type(_parts(subject)[-1]).__name__)
    if not fitting:
        raise BlanketError("This is not a result that can be exported.")
    by_suffix: dict[str, Export] = {}
    for each in fitting:
        for end in () if each.needs_window else each.suffixes:
            if end not in by_suffix or Path(path).stem.lower().endswith(each.stem):
                by_suffix[end] = each
    if (found := by_suffix.get(Path(path).suffix.lower())) is None:
        endings = series([suffix for suffix in by_suffix if suffix != ".htm"], "or")
        advice = " For a PDF, export from the window, or print the HTML report from a browser."
        raise BlanketError(
            f"End the name “{Path(path).name}” in {endings}."
            + advice * any(each.makes == "pdf" for each in fitting)
        )
    return found


def _parts(subject: Any) -> tuple[Any, ...]:
    return subject if isinstance(subject, tuple) else (subject,)


def _inputs(subject: Any) -> Inputs:
    from ..storage.project import inputs_of

    if type(first := _parts(subject)[0]).__name__ == "Scoring":
        return [*first.table.origins, *first.model.origins]
    match type(subject).__name__:
        case "Analysis":
            return list(subject.cohort.table.origins)
        case "Breakdown" | "TableOne" | "RiskModel":
            return list(subject.origins)
        case "Comparison":
            return inputs_of(subject.best)
        case "Learnt":
            return inputs_of(subject.coding)
        case "Clustering":
            return inputs_of(subject)
    return inputs_of(subject[0], subject[1].dataset.origins)
