"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import sys
import types
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff

import blanket_desktop
from blanket_desktop.cli import main
from blanket_desktop.clustering import algorithms
from blanket_desktop.clustering.settings import ClusterSettings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(examples(page, "sh")).replace("\\\n", "").splitlines()
    words = (shlex.split(line, comments=True) for line in lines)
    return [line[1:] for line in words if line[1:] and line[0] in ("blanket", "packaging/run.sh")]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The files that the examples name, cut down so that they run in moments."""
    samples = shutil.copytree(ROOT / "resources" / "samples", tmp_path / "resources" / "samples")
    monkeypatch.chdir(tmp_path)
    diagnoses = pd.read_csv(samples / "icd9_diagnoses.csv", dtype=str)
    diagnoses[::100].to_csv(samples / "icd9_diagnoses.csv", index=False)
    diagnoses[::100].to_csv("diagnoses.csv", index=False)
    diagnoses[1::400].to_csv("march.csv", index=False)
    shutil.copy(samples / "icd9_chapters.csv", "chapters.csv")
    pima = pd.DataFrame(arff.loadarff(samples / "pima_diabetes.arff")[0])
    pima["class"] = pima["class"].str.decode("ascii")
    pima[:200].to_csv("patients.csv", index=False)
    pima[200:220].drop(columns="class").to_csv("new_patients.csv", index=False)
    pima[["age", "mass", "pres"]][:150].to_csv("customers.csv", index=False)


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands_run(page, readers_folder):
    if page.name == "projects.md":
        assert main(["cluster", "diagnoses.csv", "--out", "results"]) == 0
    for arguments in commands(page):
        assert main(arguments) == 0
        assert Path(arguments[arguments.index("--out") + 1]).exists()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if examples(page, "python") and page.name != "architecture.md"],
    ids=lambda page: page.name,
)
def test_python_examples_run(page, readers_folder, capsys):
    exec("".join(examples(page, "python")), {})
    assert capsys.readouterr().out


def test_the_example_algorithm_plugs_in(monkeypatch):
    module = types.ModuleType(f"{algorithms.__name__}.halves")
    exec(examples(ROOT / "docs" / "architecture.md", "python")[0], vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(algorithms.ALGORITHMS, "halves", "Halves")
    monkeypatch.setitem(ClusterSettings.declared()["algorithm"].choices, "halves", "Halves")
    comparison = blanket_desktop.compare(np.arange(40.0)[:, None], metric="euclidean", clusters=4)
    halves = next(row.result.tree for row in comparison.rows if row.name == "Halves")
    assert halves.sizes.tolist() == [40, 10, 10, 10, 10]


def test_every_setting_and_api_name_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    options = [f"--{name.replace('_', '-')}" for name in ClusterSettings.declared()]
    names = [name for name in blanket_desktop.__all__ if getattr(blanket_desktop, name)]
    assert [name for name in options + names if name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]
