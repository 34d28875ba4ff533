"""Every command at growing sizes, from its start until its files are written."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

from . import data as samples
from .diabetes import patients_file

SIZES = (200, 20_000, 200_000)
_CODES = "Infection", "Cancer", "Heart", "Lungs", "Pregnancy", "Fracture", "Poisoning", "Skin"
_COMMAND = (
    "import sys; from blanket_desktop.cli import main; status = main(sys.argv[1:]);"
    "from benchmarks.harness import peak_megabytes; print(peak_megabytes()); sys.exit(status)"
)


def report(data: Path | None) -> None:
    for rows in SIZES:
        print(f"\nThe command line, {rows:,} rows")
        with tempfile.TemporaryDirectory() as folder:
            for name, arguments in _jobs(rows, Path(folder)).items():
                print_command(name, *arguments)


def print_command(name: str, *arguments: object) -> None:
    command = [sys.executable, "-c", _COMMAND, *map(str, arguments)]
    start = perf_counter()
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds, megabytes = perf_counter() - start, float(printed.split()[-1])
    print(f"  {name:<40}{seconds:>7.2f} s{megabytes:>7.0f} MB", flush=True)


def _jobs(rows: int, out: Path) -> dict[str, tuple[object, ...]]:
    """In order, since some read what others wrote."""
    texts, patients = samples.records_file(rows), patients_file(rows)
    project, by = out / "texts" / "project.blanket", ("--by", "site", "date")
    return {
        "cluster texts": ("cluster", texts, "--out", out / "texts"),
        "cluster 10 measurements": ("cluster", _measurements_file(rows), "--out", out / "numbers"),
        "cluster vectors of 100": ("cluster", samples.vectors_file(rows), "--out", out / "vectors"),
        "report in Word, by two columns": ("report", project, "--out", out / "a.docx", *by),
        "report as a workbook": ("report", project, "--out", out / "a.xlsx"),
        "assign 1,000 texts": ("assign", project, samples.texts_file(1000), "--out", out / "new"),
        "code from 8 names": ("code", texts, "--codes", *_CODES, "--out", out / "coded"),
        "diabetes": ("diabetes", patients, "--keep", "HbA1c", "--out", out / "study"),
        "risk": ("risk", out / "study" / "model.json", patients, "--out", out / "risks"),
    } | (
        {"compare measurements": ("compare", _measurements_file(rows), "--out", out / "ranked")}
        if rows < SIZES[-1]  # Module `scale` has each algorithm at that size.
        else {}
    )


def _measurements_file(rows: int) -> Path:
    def write(path: Path) -> None:
        values = 50 + 10 * np.load(samples.vectors_file(rows, 10))
        names = "age,weight,height,pulse,income,visits,spend,tenure,score,distance"
        np.savetxt(path, values, "%.2f", ",", header=names, comments="")

    return samples.cached_file(f"customers-{rows}.csv", write)
