import csv

import openpyxl
import pytest

from blanket_desktop.cli import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [f"P{row:03},{row % 2 * 100 + row},{row % 2 * 50 + row % 7}" for row in range(40)]
    (tmp_path / "old.csv").write_text("\n".join(["id,glucose,weight", *lines]))
    assert main(["cluster", "old.csv", "--out", "run", "--clusters", "2"]) == 0
    return "run/project.blanket"


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_assign_places_new_rows_and_flags_strange_ones(project, tmp_path, capsys):
    (tmp_path / "new.csv").write_text("weight,id,glucose\n53,N1,104\n900,N2,9000\n")
    assert main(["assign", project, "new.csv", "--out", "next"]) == 0
    assert "1 of 2 items placed, 1 unsure." in capsys.readouterr().out
    near, far = csv_rows(tmp_path / "next" / "assignments.csv")
    old = csv_rows(tmp_path / "run" / "assignments.csv")[3]
    assert (near["key"], near["cluster"], near["closest_item"]) == ("N1", old["cluster"], "P003")
    assert (far["cluster"], far["unsure"], far["confidence"]) == ("", "yes", "0")


def test_assign_never_overwrites_its_input(project, tmp_path, capsys):
    before = (tmp_path / "run" / "assignments.csv").read_bytes()
    assert main(["assign", project, "run/assignments.csv", "--out", "run"]) == 2
    assert "input" in capsys.readouterr().err
    assert (tmp_path / "run" / "assignments.csv").read_bytes() == before


def test_a_report_has_the_items_only_with_the_flag(project, tmp_path):
    for flags, has_items in (([], False), (["--include-texts"], True)):
        assert main(["report", project, "--out", "report.html", *flags]) == 0
        assert ("P007" in (tmp_path / "report.html").read_text(encoding="utf-8")) == has_items
    assert main(["report", project, "--out", "report.XLSX"]) == 0
    assert openpyxl.load_workbook(tmp_path / "report.XLSX")["Items"]["A9"].value == "P007"


def test_report_explains_a_wrong_project_or_ending(project, tmp_path, capsys):
    assert main(["report", project, "--out", "report.pdf"]) == 2
    assert main(["report", "old.csv", "--out", "report.html"]) == 2
    errors = capsys.readouterr().err
    assert ".xlsx, .csv, .html or .docx" in errors and "not a Blanket project" in errors
    assert not list(tmp_path.glob("report*"))
