"""The manual's examples run, and its links lead somewhere."""

import argparse
import re
import shlex
import shutil
import sys
import types
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff

import blanket_desktop
from blanket_desktop.cli import COMMANDS, main
from blanket_desktop.clustering import algorithms
from blanket_desktop.clustering.settings import ClusterSettings
from ui.shell.manual import manual_pages
from ui.shell.tabs import PAGES as TABS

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


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


def words_of(name):
    return set(re.findall(r"[\w-]+", (ROOT / "docs" / name).read_text("utf-8")))


def test_the_command_line_page_has_every_command_and_option_and_no_others():
    options = set()
    for command in COMMANDS:
        parser = argparse.ArgumentParser()
        import_module(f"blanket_desktop.cli.{command}").add_arguments(parser)
        options |= {option for action in parser._actions for option in action.option_strings}
    words = words_of("command-line.md")
    documented = {word for word in words if re.match(r"--\w", word)}
    assert documented - {"--version", "--self-check"} == options - {"-h"}
    assert set(COMMANDS) <= words


def test_the_python_page_has_every_name():
    names = {name for name in blanket_desktop.__all__ if getattr(blanket_desktop, name)}
    assert names - words_of("python-api.md") == set()


def test_help_has_the_users_pages_and_they_link_only_to_each_other():
    shown = {page.name for page in manual_pages()}
    hidden = {page.name for page in PAGES} - shown
    assert hidden == {"README.md", "architecture.md", "packaging.md", "performance.md"}
    linked = {file for page in manual_pages() for file, _ in links(page) if file.endswith(".md")}
    assert linked <= shown
    assert {f"{tab.name}.md" for tab in TABS} <= shown


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= {file for file, _ in links(PAGES[0])}
    shown = {Path(file).name for page in PAGES for file, _ in links(page)}
    assert {picture.name for picture in (ROOT / "docs" / "images").iterdir()} <= shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in links(page):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]
