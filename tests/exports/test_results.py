import csv
import json
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from blanket_desktop.clustering.build.compare import compare_algorithms
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError
from blanket_desktop.exports import results
from blanket_desktop.exports.comparison import write_comparison
from blanket_desktop.exports.results import write_results
from blanket_desktop.exports.tables import export_table
from blanket_desktop.storage.project import save_project
from tests.projects import clustered, leaf_of, topics, vector_dataset


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_table_the_metrics_and_the_foamtree_tell_the_same_story(tmp_path):
    result = edits.move_clusters(topics(), [leaf_of(topics(), 0, 0)], 0)
    assert sorted(write_results(result, tmp_path)) == sorted(p.name for p in tmp_path.glob("[!.]*"))
    rows = csv_rows(tmp_path / "assignments.csv")
    assert list(rows[0])[:6] == ["key", "text", "group", "cluster", "level_1", "level_2"]
    assert [row["key"] for row in rows] == result.dataset.keys.tolist()
    assert rows[-1]["cluster"] == "" and "zeros" in rows[-1]["note"]

    def items(group, names):
        if "groups" not in group:
            return
        assert group["weight"] == sum(child["weight"] for child in group["groups"])
        for child in group["groups"]:
            if "groups" not in child:
                yield child["label"], group["id"], names
            yield from items(child, [*names, child["label"]])

    from_tree = items(json.loads((tmp_path / "foamtree.json").read_text()), [])
    from_table = [
        (row["text"], row["cluster"], [row[name] for name in ("level_1", "level_2") if row[name]])
        for row in rows[:-1]
    ]
    assert sorted(from_tree) == sorted(from_table)

    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert (metrics["items"], metrics["set_aside"], metrics["leaves"]) == (97, 1, 12)
    silhouettes = [float(row["silhouette"]) for row in rows[:-1]]
    assert metrics["silhouette"][0] == pytest.approx(np.mean(silhouettes), abs=1e-4)
    assert metrics["agreement"]["purity"] == 1 and {"embed", "cluster"} <= set(metrics["seconds"])


def test_a_single_item_is_written_too(tmp_path):
    write_results(clustered(vector_dataset([[1, 2]])), tmp_path)
    assert csv_rows(tmp_path / "assignments.csv")[0]["cluster"] == "c"
    assert json.loads((tmp_path / "foamtree.json").read_text())["groups"][0]["label"] == "K0000"
    assert json.loads((tmp_path / "metrics.json").read_text())["silhouette"] == []


def test_a_large_workbook_is_written_on_request_and_never_left_stale(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "WORKBOOK_ROWS", 50)
    choices = [None, True, None]
    written = [write_results(topics(), tmp_path, workbook=choice) for choice in choices]
    assert ["assignments.xlsx" in names for names in written] == [False, True, True]


def test_a_new_run_does_not_replace_a_corrected_project(tmp_path):
    save_project(edits.rename(topics(), 1, "Hours of work"), tmp_path / "project.blanket")
    with pytest.raises(BlanketError, match="corrections"):
        write_results(topics(), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["project.blanket"]


def test_the_export_has_the_users_columns_untouched_and_then_the_clusters(tmp_path):
    source = tmp_path / "in.csv"
    lines = [f"00{row}.0,=note {row},{row % 2 * 9 + row / 10},{row % 2},old" for row in range(8)]
    source.write_text("\n".join(["code,remark,dose,level,cluster", *lines]))
    dataset = load_dataset(source, key_column="code", measurements=["dose", "level"])
    result = edits.rename(clustered(dataset, clusters=2), 1, "@mine")
    export_table(result, tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, *rows = book["Items"].values
    assert header[:7] == ("code", "remark", "dose", "level", "cluster", "cluster (2)", "level_1")
    assert rows[1][:5] == ("001.0", "=note 1", 9.1, 1, "old")
    clusters = {row[0]: row[1:4] for row in book["Clusters"].values}
    assert clusters["c0"] == ("@mine", 1, 4)
    assert all(clusters[row[5]][0] == row[6] for row in rows)
    assert dict(book["Settings"].values)["Distance"] == "Euclidean"
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    with pytest.raises(BlanketError, match="input"):
        export_table(result, source)


def test_a_comparison_is_written_with_its_best_result(tmp_path):
    dataset = replace(topics().dataset, source="<b>.npy")
    comparison = compare_algorithms(dataset, topics().settings)
    write_comparison(comparison, tmp_path)
    ranking = csv_rows(tmp_path / "comparison.csv")
    assert [row["algorithm"] for row in ranking] == [row.name for row in comparison.rows]
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert float(ranking[0]["silhouette"]) == pytest.approx(metrics["silhouette"][0], abs=1e-4)
    page = (tmp_path / "comparison.html").read_text(encoding="utf-8")
    assert comparison.recommendation in page and "on &lt;b&gt;.npy" in page


def test_an_empty_column_of_the_users_is_kept(tmp_path):
    table = {"age": [20.5, 21, 60, 61], "weight": [50.5, 52, 80, 83], "checked by": [""] * 4}
    write_results(clustered(load_dataset(open_table(table))), tmp_path, workbook=False)
    header = (tmp_path / "assignments.csv").read_text("utf-8-sig").splitlines()[0]
    assert header.endswith(",age,weight,checked by")
