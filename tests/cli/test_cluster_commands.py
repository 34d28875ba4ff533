import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from blanket_desktop.cli import main


@pytest.fixture
def files(tmp_path):
    vectors, groups = make_blobs(90, 6, centers=20 * np.eye(3, 6), random_state=0)
    np.save(tmp_path / "vectors.npy", vectors)
    keys = [f"{100 * group + row:03}" for row, group in enumerate(groups)]
    names = "".join(f"{key},item {key}\n" for key in keys)
    (tmp_path / "names.csv").write_text(f"key,value\n{names}")
    (tmp_path / "groups.csv").write_text("key,value\n000-099,A\n100-199,B\n200-299,C\n")
    options = ["--names", str(tmp_path / "names.csv"), "--groups", str(tmp_path / "groups.csv")]
    return vectors, keys, [str(tmp_path / "vectors.npy"), *options, "--out", str(tmp_path / "out")]


def test_cluster_writes_the_documented_files(files, tmp_path, capsys):
    vectors, keys, arguments = files
    assert main(["cluster", *arguments]) == 0
    with (tmp_path / "out" / "assignments.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["key"] for row in rows] == keys
    top = [row["cluster"].split("/")[0] for row in rows]
    metrics = json.loads((tmp_path / "out" / "metrics.json").read_text())
    assert metrics["silhouette"][0] == pytest.approx(
        silhouette_score(vectors, top, metric="cosine"), abs=1e-4
    )
    assert metrics["agreement"]["ami"] == 1
    assert {"embed", "cluster"} <= set(metrics["seconds"])
    treemap = json.loads((tmp_path / "out" / "foamtree.json").read_text())
    assert [group["weight"] for group in treemap["groups"]] == [30, 30, 30]
    assert "90 items in 3 top-level clusters" in capsys.readouterr().out


def test_compare_ranks_every_algorithm(files, tmp_path, capsys):
    assert main(["compare", *files[2]]) == 0
    assert len((tmp_path / "out" / "comparison.csv").read_text().splitlines()) == 10
    assert "All 9 algorithms do equally well" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["--clusters", "1"], "from 2"),
        (["--clusters", "many"], "or auto"),
        (["--groups", "missing.csv"], "missing.csv"),
    ],
)
def test_a_users_mistake_exits_2_and_writes_nothing(files, tmp_path, capsys, extra, cause):
    assert main(["cluster", *files[2], *extra]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "blanket_desktop", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "cluster" in done.stdout
    assert "numpy" not in done.stderr
