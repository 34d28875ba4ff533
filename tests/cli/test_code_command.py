"""`blanket code`, and the other commands on its project, with a part of the ICD-9 sample."""

import json
import stat
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import blanket_desktop as blanket
from blanket_desktop.cli import main
from blanket_desktop.locations import resource

KINDS = {"1[5-9]": "Cancer", "8[0-2]": "Fracture", "94": "Burn", "9[67]": "Poisoning"}


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def metrics():
    return json.loads(Path("run/metrics.json").read_text())


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """All rows with their true codes; data.csv has 60 of them."""
    monkeypatch.chdir(tmp_path)
    icd = read(resource("samples", "icd9_diagnoses.csv")).rename(columns={"value": "text"})
    parts = [
        icd[icd.key.str.match(k)].sample(60, random_state=0).assign(code=c)
        for k, c in KINDS.items()
    ]
    rows = pd.concat(parts).sample(frac=1, random_state=0).reset_index(drop=True)
    rows["ward"] = np.where(rows.code == "Burn", "North", "South")
    rows.assign(code=rows.code.where(rows.index % 4 == 0, "")).to_csv("data.csv", index=False)
    return rows


def test_a_partly_coded_table(rows):
    Path("data.csv").chmod(0o600)
    assert main(["code", "data.csv", "--out", "run", "--by", "ward"]) == 0
    codes, wanted = read("run/codes.csv"), read("run/next.csv")
    assert list(codes) == ["key", "text", "code", "source", "confidence"]
    assert codes.key.equals(rows.key) and (codes.code == rows.code).mean() > 0.95
    assert list(codes.source) == ["user", "predicted", "predicted", "predicted"] * 60
    assert wanted.key.nunique() == 50 and not wanted.key.isin(rows.key[::4]).any()
    assert metrics()["accuracy"]["low"] < 0.98 and metrics()["checked"] >= 60
    assert all(code["low"] <= 0.25 <= code["high"] for code in metrics()["codes"])
    counts = read("run/breakdown.csv").set_index(["code", "value"])["count"]
    assert int(counts["Burn", "North"]) == ((codes.code == "Burn") & (rows.ward == "North")).sum()
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert "Codes by ward" in page and not any(text in page for text in rows.text)
    if sys.platform != "win32":
        assert {stat.S_IMODE(each.stat().st_mode) for each in Path("run").iterdir()} == {0o600}
    for name in ("report.docx", "table.xlsx"):
        assert main(["report", "run/project.blanket", "--out", name]) == 0
    table = pd.read_excel("table.xlsx", dtype=str)
    assert table.ward.equals(rows.ward) and table["code (2)"].equals(codes.code)
    assert main(["report", "run/project.blanket", "--out", "data.csv"]) == 2
    assert main(["cluster", "data.csv", "--out", "run"]) == 2


def test_the_hard_rows_of_next_csv_stay_out_of_the_figures(rows):
    assert main(["code", "data.csv", "--out", "run"]) == 0
    is_coded = (rows.index % 4 == 0) | rows.key.isin(read("run/next.csv").key)
    rows.assign(code=rows.code.where(is_coded, "")).to_csv("data.csv", index=False)
    assert main(["code", "data.csv", "--out", "run"]) == 0
    assert metrics()["user"] == 110 and 70 <= metrics()["checked"] < 85
    assert main(["code", "run/codes.csv", "--out", "again"]) == 0
    assert (read("again/codes.csv").source == "user").sum() == 110


def test_a_rerun_keeps_codes_given_by_hand(rows, capsys):
    blanket.write_codes(learnt := blanket.code("data.csv"), "run")
    blanket.save_project(blanket.give(learnt.coding, 1, []), "run/project.blanket")
    assert main(["code", "data.csv", "--out", "run"]) == 2
    assert "codes given by hand" in capsys.readouterr().err
    assert main(["code", "run/project.blanket", "--out", "run"]) == 0
    assert read("run/codes.csv").code[1] == "None of these"


def test_names_alone_give_a_guess_that_is_said_to_be_unchecked(rows, capsys):
    rows[["key", "text"]].to_csv("plain.csv", index=False)
    assert main(["code", "plain.csv", "--out", "run"]) == 2
    assert "--code-column" in capsys.readouterr().err
    Path("book.txt").write_text("\n".join(KINDS.values()))
    assert main(["code", "plain.csv", "--out", "run", "--codebook", "book.txt"]) == 0
    assert (read("run/codes.csv").code == rows.code).mean() > 0.85
    assert "unchecked" in capsys.readouterr().out and metrics()["accuracy"]["value"] is None


def test_numbered_codes_are_not_taken_for_keys(rows):
    numbers = pd.Series(pd.factorize(rows.code)[0] + 1)
    rows[["text"]].assign(code=numbers.where(rows.index % 4 == 0)).to_csv("data.csv", index=False)
    learnt = blanket.code("data.csv")
    assert (learnt.codes.astype(float) == numbers).mean() > 0.95
    assert not learnt.coding.dataset.has_keys


def test_the_top_of_a_sorted_file_is_noticed(rows, capsys):
    rows = rows.sort_values("key")
    rows.assign(code=[*rows.code[:90], *[""] * 150]).to_csv("data.csv", index=False)
    assert main(["code", "data.csv", "--out", "run"]) == 0
    assert "top of a sorted file" in capsys.readouterr().out
    assert metrics()["accuracy"]["value"] is None


def test_next_months_file(rows):
    assert main(["code", "data.csv", "--out", "run"]) == 0
    texts = ["Closed fracture of the thigh bone", "Is the car park open on Sundays?", "Sunburn", ""]
    new = {"key": ["a1", "a2", "a3", "a4"], "text": texts, "code": ["", "", "cancer", ""]}
    pd.DataFrame(new).to_csv("new.csv", index=False)
    assert main(["assign", "run/project.blanket", "new.csv", "--out", "next"]) == 0
    assert read("next/codes.csv")[["code", "source", "unsure"]].to_numpy().tolist() == [
        ["Fracture", "predicted", "no"],
        ["", "", "yes"],
        ["Cancer", "user", "no"],
        ["", "", "no"],
    ]


def test_a_shared_report_has_no_breakdown_by_the_texts(rows):
    rows.assign(text=rows.text.where(rows.index >= 30, "Seen in bay nine")).to_csv(
        "data.csv", index=False
    )
    assert main(["code", "data.csv", "--code-column", "code", "--out", "run", "--by", "text"]) == 0
    assert "bay nine" not in Path("run/report.html").read_text(encoding="utf-8")


def test_a_shared_report_names_no_code_after_an_item(tmp_path):
    points = np.eye(3).repeat(10, axis=0) + np.random.default_rng(0).normal(0, 0.05, (30, 3))
    tree = blanket.cluster(points, keys=[f"MRN{row:04}" for row in range(30)], clusters=3)
    assert "MRN" in tree.titles[1]
    blanket.export(blanket.code(tree), tmp_path / "report.html")
    assert "MRN0" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_column_that_was_not_chosen_gives_new_rows_no_codes(rows):
    table = rows.assign(code=rows.ward)
    learnt = blanket.code(table, codes=list(KINDS.values()), text_column="text")
    applied = blanket.apply_codebook(learnt, table[:40])
    assert set(applied.codes) <= {"", *KINDS.values()} and "user" not in applied.sources


def test_options_that_a_project_cannot_follow_are_refused(rows, capsys):
    assert main(["code", "data.csv", "--out", "run", "--seed", "3"]) == 0
    assert main(["code", "run/project.blanket", "--out", "again"]) == 0
    assert main(["code", "run/project.blanket", "--out", "north", "--where", "ward=North"]) == 2
    assert "--where" in capsys.readouterr().err
