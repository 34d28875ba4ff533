import pickle
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blanket_desktop.clustering.describe.scores import scored
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.edit.assign import assign
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.data.opening import open_table, understand
from blanket_desktop.errors import BlanketError
from blanket_desktop.exports.report import report_html
from blanket_desktop.locations import resource
from blanket_desktop.storage.archive import write_archive
from blanket_desktop.storage.project import KIND, open_project, project_state, save_project
from tests.projects import clustered, contents, mapped, random_edit, topic_dataset, topics

ROOT_FOLDER = Path(__file__).parents[2]

# Stops inside the save, with most of the new file written, until it is killed.
STALLED_SAVE = """
import sys, zipfile
from blanket_desktop.clustering.edit.edits import rename
from blanket_desktop.storage.project import open_project, save_project

result = rename(open_project(sys.argv[1]), 1, "New")

def stall(archive):
    archive.fp.flush()
    print("saving", flush=True)
    sys.stdin.read()

zipfile.ZipFile.close = stall
save_project(result, sys.argv[1])
"""


def reopened(result, folder):
    save_project(result, folder / "saved.blanket")
    return open_project(folder / "saved.blanket")


@given(st.data())
def test_save_and_reopen_is_the_identity_after_any_edits(tmp_path_factory, data):
    result = topics()
    for _ in range(data.draw(st.integers(0, 5))):
        result = random_edit(result, data)
    result = scored(result) if data.draw(st.booleans()) else result
    assert contents(reopened(result, tmp_path_factory.mktemp("project"))) == contents(result)


def test_a_text_project_reopens_without_its_source_and_embeds_as_before(tmp_path):
    source = tmp_path / "notes.csv"
    lines = [f"{row:04},{text},0{row}" for row, text in enumerate(topic_dataset().texts)]
    source.write_text("\n".join(["key,text,room", *lines, "9999,,1"]))
    result = mapped(clustered(load_dataset(source), embedding="word2vec", clusters="auto"))
    source.unlink()
    again = reopened(result, tmp_path)
    assert contents(again) == contents(result)
    vectors = [each.embedding.embed_texts(["lung infection"]) for each in (again, result)]
    assert np.array_equal(*vectors)


def test_a_project_of_measurements_keeps_its_scaling(tmp_path):
    table = open_table(
        {"age": [20, 30, 70, 80], "ward": ["a", "a", "b", "b"], "bmi": [20.5, 22, 31, 33]}
    )
    result = clustered(load_dataset(table, kind="measurements", group_column=""), clusters=2)
    again = reopened(result, tmp_path)
    assert contents(again) == contents(result)
    assert np.array_equal(load_dataset(table, like=again.dataset).vectors, result.dataset.vectors)


def test_a_kill_during_a_save_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "saved.blanket"
    save_project(topics(), path)
    command = [sys.executable, "-c", STALLED_SAVE, str(path)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT_FOLDER
    ) as saver:
        assert saver.stdout.readline() == "saving\n"
        saver.kill()
    assert list(tmp_path.iterdir()) == [path]
    assert contents(open_project(path)) == contents(topics())


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("tree/parent", 1, 2),
        ("tree/parent", -1, 1),
        ("tree/leaf_of", 0, 1),
        ("tree/leaf_of", 0, 999),
        ("tree/leaf_of", 0, -1),
        ("dataset/groups", 0, 4),
        ("embedding/vectors", 0, np.nan),
        ("embedding/set_aside", "97", "no such item"),
        ("settings", "max_items", -1),
        ("record", "smoothed", "perhaps"),
        ("dataset", "kind", "pictures"),
        ("dataset", "keys", np.arange(97)),
        ("tree", "leaf_of", np.zeros(97)),
    ],
)
def test_values_that_do_not_fit_together_are_damage(tmp_path, name, place, value):
    state = deepcopy(project_state(topics()))
    reduce(getitem, name.split("/"), state)[place] = value
    write_archive(tmp_path / "bad.blanket", KIND, state)
    with pytest.raises(BlanketError, match="damaged"):
        open_project(tmp_path / "bad.blanket")


def test_a_shortened_array_is_damage(tmp_path):
    result = clustered(load_dataset(resource("samples", "pima_diabetes.arff")), max_items=400)
    state = project_state(replace(result, positions=np.zeros((768, 3), np.float32)))
    places = list(arrays_in(state))
    assert len(places) > 20
    for holder, name in places:
        whole, holder[name] = holder[name], holder[name][:-1]
        write_archive(tmp_path / "bad.blanket", KIND, state)
        with pytest.raises(BlanketError, match="damaged"):
            open_project(tmp_path / "bad.blanket")
        holder[name] = whole
        (tmp_path / "bad.blanket").unlink()


def arrays_in(state):
    for name, value in state.items():
        if isinstance(value, np.ndarray):
            yield state, name
        elif isinstance(value, dict):
            yield from arrays_in(value)


def test_a_field_that_the_file_lacks_has_its_default_and_an_unknown_one_asks_for_an_update(
    tmp_path,
):
    state = project_state(topics())
    del state["settings"]["seed"], state["earlier"]
    write_archive(tmp_path / "older.blanket", KIND, state)
    assert contents(open_project(tmp_path / "older.blanket")) == contents(topics())
    state["settings"]["from_the_future"] = 1
    write_archive(tmp_path / "newer.blanket", KIND, state)
    with pytest.raises(BlanketError, match="newer Blanket Desktop"):
        open_project(tmp_path / "newer.blanket")


@pytest.mark.parametrize(
    "name",
    [
        "zeros_only_in_cell_format.xlsx",
        "semicolon_decimal_comma.csv",
        "projector_vectors.tsv",
        "glove.txt",
        "arff/sparse.arff",
    ],
)
def test_any_kind_of_file_comes_back_equal(awkward, tmp_path, name):
    result = clustered(load_dataset(awkward / name), clusters=2, embedding="word2vec")
    assert contents(reopened(result, tmp_path)) == contents(result)
    assert contents(pickle.loads(pickle.dumps(result.dataset))) == contents(result.dataset)


def test_a_reopened_table_parses_no_number_and_can_be_corrected(write, tmp_path, monkeypatch):
    lines = [
        f"{20 + row % 9},{120 + row % 7}/8{row % 5},{row % 3 + 1},{row % 4}" for row in range(30)
    ]
    source = write("\n".join(["age,BP,ward,site", *lines]))
    table = open_table(source, categories="ward", where="site!=3", missing="28")
    result = clustered(load_dataset(table, kind="measurements", group_column=""))
    with monkeypatch.context() as patch:
        patch.setattr("blanket_desktop.data.table.read_numbers", None)
        again = reopened(result, tmp_path)
        report_html(again)
    assert contents(again) == contents(result)
    saved = again.dataset.table
    corrected = understand(saved.grid, saved.guidance.about("site", kind="category"))
    assert corrected["ward"] == table["ward"] and corrected["site"].levels == ("0", "1", "2")


def test_a_text_that_is_not_unicode_is_kept(tmp_path):
    result = edits.rename(topics(), 1, "caf\udce9")
    result = replace(result, dataset=replace(result.dataset, source="caf\udce9.csv"))
    assert contents(reopened(result, tmp_path)) == contents(result)


def test_a_project_of_format_1_still_opens_assigns_and_takes_edits():
    result = open_project(ROOT_FOLDER / "tests" / "data" / "format-1.blanket")
    dataset, tree = result.dataset, result.tree
    assert (len(dataset), dataset.keys[1], dataset.texts[1]) == (
        41,
        "001.0",
        "Cholera due to vibrio cholerae",
    )
    assert dataset.table.grid.columns == ("code", "diagnosis", "chapter", "cases")
    assert list(result.embedding.set_aside) == [40] and result.positions.shape == (41, 3)
    assert result.titles[tree.leaf_of[1]] == "Named by hand" and result.typed[tree.leaf_of[1]]
    assert result.reviewed == {1}
    assert [edit.action for edit in result.edits] == ["move_items", "rename"]
    assert result.record.smoothed and result.names[1].origin == "stored"
    again = scored(replace(result, scores=None)).scores
    assert result.scores.levels == pytest.approx(again.levels, abs=1e-4)
    new = load_dataset(["vibrio cholerae: cholera due to"], like=dataset)
    assert assign(result, new).leaf_of[0] == tree.leaf_of[1]
    assert "Named by hand" in edits.split_again(result, 0, 2).titles
