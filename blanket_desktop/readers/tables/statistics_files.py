"""The files of SPSS, Stata and SAS, through pyreadstat, with what they declare."""

from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from ...errors import BlanketError
from ...messages import quoted
from ...spelling.answers import is_blank
from ...spelling.non_answers import is_non_answer
from .. import limits
from ..cells import Cells, Declared, strings
from ..formats import Format
from .body import checked
from .grid import Grid, distinct_names
from .layout import Layout
from .sheets.cell_format import shown

_TRANSPORT_RECORD_BYTES = 80
_READERS: dict[Format, Any] = {
    Format.SPSS: pyreadstat.read_sav,
    Format.SPSS_PORTABLE: pyreadstat.read_por,
    Format.STATA: pyreadstat.read_dta,
    Format.SAS: pyreadstat.read_sas7bdat,
    Format.SAS_TRANSPORT: pyreadstat.read_xport,
}


def read_statistics(path: Path, found: Format, layout: Layout) -> Grid:
    if found is Format.SAS_TRANSPORT and path.stat().st_size % _TRANSPORT_RECORD_BYTES:
        raise BlanketError(f"{path.name} seems cut off. Copy it again.")
    options: dict[str, Any] = {"output_format": "dict"}
    if found is Format.SPSS:
        options["user_missing"] = True
    if layout.encoding and found is not Format.SPSS_PORTABLE:
        options["encoding"] = layout.encoding
    try:
        data, about = _read(path, found, options)
    except (UnicodeDecodeError, pyreadstat.ReadstatError) as error:
        if not isinstance(error, UnicodeDecodeError) and "encoding" not in str(error):
            raise
        message = f"The texts in {path.name} cannot be decoded ({quoted(error, 90)})."
        raise BlanketError(f"{message} Name their encoding.", option="encoding") from error
    labels = about.variable_value_labels or _catalogue_labels(path, found, about)
    columns = [_column(data.pop(name), name, about, labels.get(name, {})) for name in list(data)]
    content = dict(zip(distinct_names(about.column_names), columns, strict=True))
    lines = np.arange(1, max(map(len, columns), default=0) + 1)
    kept = Layout(encoding=layout.encoding, skip_lines=layout.skip_lines, repeats=layout.repeats)
    return checked(Grid(path.name, content, lines, layout=kept))


def _read(path: Path, found: Format, options: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """pyreadstat reserves room for all the rows that a file claims, so these are counted first."""
    with path.open("rb") as file:
        about = _READERS[found](file, metadataonly=True, **options)[1]
        rows, width = about.number_rows or 0, about.number_columns
        limits.check_count(path.name, rows, limits.MAX_ROWS, "rows")
        limits.check_count(path.name, rows * width, limits.MAX_PADDED_CELLS, "cells")
        file.seek(0)
        data, about = _READERS[found](file, **options)
    return data, about


def _catalogue_labels(path: Path, found: Format, about: Any) -> dict[str, Any]:
    """SAS keeps value labels in a file of their own."""
    for beside in (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")):
        if found is Format.SAS and beside.is_file():
            with beside.open("rb") as file:
                known = pyreadstat.read_sas7bcat(file, output_format="dict")[1].value_labels
            return {name: known.get(key, {}) for name, key in about.variable_to_label.items()}
    return {}


def _column(values: Any, name: str, about: Any, labels: dict[Any, str]) -> Cells:
    if all(value is None or isinstance(value, int | float) for value in values):
        stored = np.array(values, dtype=np.float64)
        if about.readstat_variable_types[name] == "float":
            # Stata's four-byte 29.9 would otherwise be 29.899999618530273.
            stored = stored.astype(np.float32).astype(str).astype(np.float64)
        cells = Cells(stored=stored)
    else:
        cells = Cells(strings(map(shown, values)))
    ranges = about.missing_ranges.get(name, ())
    present = {value for value in values if value not in (None, "")} if labels or ranges else set()
    present = {value for value in present if value == value}
    missing = {value for value in present if any(r["lo"] <= value <= r["hi"] for r in ranges)}
    unanswered = {value for value, text in labels.items() if is_non_answer(text) or is_blank(text)}
    measure = about.variable_measure.get(name)
    # A scale may have labels only at its ends, and a measurement only for "Refused".
    is_coded = bool(labels.keys() - missing - unanswered) and (
        present - missing <= labels.keys() or (measure != "scale" and len(present) <= 3)
    )
    if not is_coded:
        missing |= unanswered & present
    # Stata's and SAS's lettered missing values are read as blanks, so their labels name no level.
    keys = [key for key in labels if isinstance(key, str) == (cells.stored is None)]
    cells.declared = Declared(
        "category" if is_coded else None,
        shown(about.column_names_to_labels.get(name)),
        levels=tuple(
            (shown(k), shown(labels[k])) for k in sorted(keys) if is_coded and k not in missing
        ),
        ordered=is_coded and measure == "ordinal",
        missing=tuple(map(shown, sorted(missing))),
    )
    return cells
