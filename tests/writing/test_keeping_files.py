"""No command or function loses or exposes a user's file."""

import errno
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import blanket_desktop as blanket
from blanket_desktop import BlanketError, cli
from tests.projects import topics

ROOT = Path(__file__).parents[2]
COMMANDS = {
    "cluster": "cluster in.csv --clusters 2",
    "assign": "assign cluster/project.blanket in.csv",
    "diabetes": "diabetes in.csv",
    "risk": "risk diabetes/model.json in.csv",
}
TABLES = {
    "cluster": "assignments",
    "assign": "assignments",
    "diabetes": "patients",
    "risk": "risks",
}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def run(command, out):
    return cli.main([*COMMANDS.get(command, command).split(), "--out", out])


def snapshot(folder):
    """But for the record, which only grows."""
    paths = [path for path in Path(folder).rglob("*") if path.name != ".blanket-written"]
    return {path.name: path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture(autouse=True)
def release_1(tmp_path, monkeypatch):
    """`in.csv`, and a folder of each run as release 1 wrote it; `cluster` is from compare."""
    shutil.unpack_archive(ROOT / "tests" / "data" / "folders-1.zip", tmp_path)
    for path in tmp_path.rglob("*"):
        os.utime(path, (1e9, 1e9))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_again_into_its_own_folder_until_a_file_is_edited(command, capsys):
    Path(command, "notes.txt").write_text("mine")
    assert [run(command, command), run(command, command)] == [0, 0]
    assert Path(command, "notes.txt").read_text() == "mine"
    assert not list(Path(command).glob("comparison.*"))
    shutil.copytree(command, "moved")
    assert run(command, "moved") == 0
    with Path(command, f"{TABLES[command]}.csv").open("a") as file:
        file.write("checked by me")
    before = snapshot(command)
    assert run(command, command) == 2 and snapshot(command) == before
    assert f"{TABLES[command]}.csv" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS)
def test_an_edited_file_of_release_1_is_kept(command):
    with Path(command, f"{TABLES[command]}.csv").open("a") as file:
        file.write("checked by me")
    before = snapshot(command)
    assert run(command, command) == 2 and snapshot(command) == before


@pytest.mark.parametrize("first", COMMANDS)
def test_a_folder_holds_one_run(first):
    assert run(first, "new") == 0
    for folder in (first, "new"):
        before = snapshot(folder)
        assert [run(other, folder) for other in COMMANDS if other != first] == [2, 2, 2]
        assert snapshot(folder) == before


def test_the_last_runs_other_files_go_but_not_the_users():
    assert run("compare in.csv --clusters 2", "new") == 0
    assert run("cluster in.csv --no-workbook", "new") == 0
    assert set(snapshot("new")) == {
        "assignments.csv",
        "foamtree.json",
        "metrics.json",
        "project.blanket",
    }
    Path("own").mkdir()
    Path("own/comparison.html").write_text("mine")
    assert run("cluster", "own") == 0 and Path("own/comparison.html").read_text() == "mine"


def test_a_project_that_cannot_be_read_is_kept():
    assert run("cluster", "new") == 0
    Path("new/project.blanket").write_bytes(Path("new/project.blanket").read_bytes()[:-40])
    before = snapshot("new")
    assert run("cluster", "new") == 2 and snapshot("new") == before


def test_a_source_is_kept_after_a_move_even_if_it_was_an_export(tmp_path):
    blanket.export_table(blanket.cluster("in.csv"), "study/source.xlsx")
    result = blanket.cluster("study/source.xlsx", measurements=["glucose", "weight"])
    blanket.save_project(result, "study/p.blanket")
    assert os.fsencode(tmp_path.name) not in Path("study/p.blanket").read_bytes()
    Path("study").rename("moved")
    before, result = snapshot("moved"), blanket.open_project("moved/p.blanket")
    assert run("report moved/p.blanket", "moved/source.xlsx") == 2
    for write in (blanket.export_table, blanket.write_report, blanket.save_project):
        with pytest.raises(BlanketError, match="input"):
            write(result, "moved/source.xlsx")
    with pytest.raises(BlanketError, match="input"):
        blanket.write_report(result, "moved/p.blanket")
    assert snapshot("moved") == before


def test_an_export_is_written_again_until_it_is_edited():
    assert [run("report cluster/project.blanket", "out.xlsx") for _ in range(2)] == [0, 0]
    openpyxl.load_workbook("out.xlsx").save("out.xlsx")
    assert run("report cluster/project.blanket", "out.xlsx") == 2


def test_a_project_is_replaced_only_by_one_that_has_its_corrections():
    for _ in range(2):
        blanket.write_results(blanket.rename(topics(), 1, "First"), "new")
    path = "new/project.blanket"
    mine, theirs = blanket.open_project(path), blanket.open_project(path)
    for title in ("Second", "Third"):
        mine = blanket.rename(mine, 1, title)
        blanket.save_project(mine, path)
    for title in "ABC":
        theirs = blanket.rename(theirs, 2, title)
    before = snapshot("new")
    for write, place in ((blanket.save_project, path), (blanket.write_results, "new")):
        with pytest.raises(BlanketError, match="corrections"):
            write(theirs, place)
    Path("new").rename("moved")
    with pytest.raises(BlanketError, match="has moved"):
        blanket.save_project(mine, path)
    assert snapshot("moved") == before


def test_analyses_and_models_are_saved_again_but_replace_nothing_else():
    analysis = blanket.open_diabetes_analysis("diabetes/analysis.blanket")
    for threshold in (0.2, 0.3):
        changed = analysis.with_choices(threshold, "")
        blanket.save_diabetes_analysis(changed, "diabetes/analysis.blanket")
        blanket.save_risk_model(changed.model, "mine.json")
    assert blanket.load_risk_model("mine.json").threshold == 0.3
    before = snapshot(".")
    for path in ("in.csv", "cluster/project.blanket", "cluster/metrics.json"):
        with pytest.raises(BlanketError):
            blanket.save_diabetes_analysis(analysis, path)
        with pytest.raises(BlanketError):
            blanket.save_risk_model(analysis.model, path)
    assert snapshot(".") == before


@pytest.mark.parametrize("problem", [PermissionError(errno.EACCES, "Locked"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", range(10))
def test_a_failure_at_any_step_leaves_the_last_run(monkeypatch, problem, step):
    blanket.write_results(topics(), "new")
    before, replace, moves = snapshot("new"), Path.replace, []

    def failing(path, target):
        moves.append(path.name)
        if len(moves) == step + 1:
            raise problem
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((BlanketError, KeyboardInterrupt)) as caught:
        blanket.write_results(blanket.rename(topics(), 1, "Other"), "new")
    assert snapshot("new") == before
    assert caught.type is KeyboardInterrupt or moves[step] in str(caught.value)


STOPPED = """
import os, pathlib, sys
from blanket_desktop.writing.files import write_bytes
from blanket_desktop.writing.folders import output_folder

number, moment = map(int, sys.argv[1:])
steps, replace = [], pathlib.Path.replace

def step():
    steps.append(None)
    if len(steps) == moment:
        os.kill(os.getpid(), number)

pathlib.Path.replace = lambda path, target: (step(), replace(path, target))
with output_folder("new", "risk") as folder:
    for name in ("risks.csv", "validation.json"):
        write_bytes(folder / name, b"second" if moment else b"first")
    step()
"""


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("moment", [1, 3, 5])
def test_a_stopped_process_never_mixes_two_runs(name, moment):
    from blanket_desktop.writing.folders import check_folder

    for when in (0, moment):
        command = [sys.executable, "-c", STOPPED, str(getattr(signal, name).value), str(when)]
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=False)
        assert bool(done.returncode) == bool(when)
    if name == "SIGKILL" and moment > 1:
        assert len({path.read_bytes() for path in Path("new").glob("[!.]*")}) == 1
        check_folder("new", "risk", ())
    whole = b"second" if (name, moment) == ("SIGKILL", 5) else b"first"
    assert snapshot("new") == {"risks.csv": whole, "validation.json": whole}


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in (Path(folder), *Path(folder).rglob("*"))}


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@posix_only
@pytest.mark.parametrize(
    ("command", "private"),
    [
        *((command, "in.csv") for command in COMMANDS),
        ("assign", "cluster/project.blanket"),
        ("risk", "diabetes/model.json"),
        ("cluster in.csv --groups groups.csv", "groups.csv"),
    ],
)
def test_results_are_no_more_readable_than_any_input(usual_umask, command, private):
    Path("groups.csv").write_text("key,group\nP000,a\nP001,b\n")
    assert run(command, "open/run") == 0 and modes("open") == {0o644, 0o755}
    Path(private).chmod(0o400)
    assert run(command, "closed/run") == 0 and modes("closed") == {0o600, 0o700}
    assert run(command, "open/run") == 0 and modes("open") == {0o600, 0o755}


@posix_only
@pytest.mark.parametrize(("mode", "folder_mode"), [(0o600, 0o700), (0o640, 0o750)])
def test_exports_are_no_more_readable_than_the_source(usual_umask, mode, folder_mode):
    Path("in.csv").chmod(mode)
    result, analysis = blanket.cluster("in.csv"), blanket.evaluate_diabetes("in.csv")
    blanket.save_project(result, "out/a.blanket")
    blanket.save_diabetes_analysis(analysis, "out/b.blanket")
    blanket.save_risk_model(analysis.model, "out/model.json")
    blanket.export_assignment(result, blanket.assign(result, "in.csv"), "out/new.csv")
    for name in ("a.html", "a.xlsx", "b.html", "b.csv"):
        assert run(f"report out/{name[0]}.blanket", f"out/{name}") == 0
    assert modes("out") == {mode, folder_mode}
