import json
import re
from dataclasses import replace
from pathlib import Path

import docx
import pytest

from blanket_desktop import export
from blanket_desktop.clustering.describe.disclosure import Disclosure
from blanket_desktop.clustering.edit import edits
from blanket_desktop.clustering.items.load import load_dataset
from blanket_desktop.clustering.titles import Title
from blanket_desktop.clustering.tree import ROOT
from blanket_desktop.data.opening import open_table
from blanket_desktop.documents.html import html_page
from blanket_desktop.exports.report import report_document, report_html
from blanket_desktop.messages import Notice
from blanket_desktop.storage.project import open_project
from tests.projects import clustered, top_of, topic_vectors, topics, vector_dataset

MARKUP = '</script><img src="x"><!--'


def embedded(page):
    return re.search(r'<script id="tree" type="application/json">(.*?)</script>', page)[1]


def with_texts(changes):
    texts = topics().dataset.texts.copy()
    for item, text in changes.items():
        texts[item] = text
    return clustered(replace(topics().dataset, texts=texts))


def test_users_text_is_escaped_everywhere_and_nothing_is_fetched():
    result = edits.rename(with_texts({0: MARKUP}), 1, MARKUP)
    page = report_html(replace(result, dataset=replace(result.dataset, source=MARKUP)), True)
    assert "<img" not in page and "<" not in embedded(page)
    data = json.loads(embedded(page))
    assert MARKUP in data["items"]["texts"] and data["titles"][1] == MARKUP
    assert sorted(data["items"]["keys"]) == result.dataset.keys[:96].tolist()
    assert "default-src 'none'" in page and not re.search(r"https?://", page)


@pytest.mark.parametrize("for_print", [False, True])
def test_by_default_no_item_is_given_away(for_print):
    result = with_texts(dict.fromkeys(range(8), "Jane Roe, HIV") | {30: "John Doe"})
    result = edits.move_to_new_cluster(result, [30], ROOT)
    notices = (Notice("No group for K0096."),)
    result = replace(result, dataset=replace(result.dataset, notices=notices))
    assert "HIV" in result.titles
    page = html_page(report_document(result), for_print).lower()
    assert not re.search(r"jane|john|\bhiv\b|k00\d\d|case\d", page)
    assert result.titles[top_of(result, 2)].lower() in page and "corrected by hand" in page


def test_a_title_is_shown_whole_or_not_at_all():
    result = edits.rename(
        with_texts(dict.fromkeys(range(8), "has HIV")), top_of(topics(), 1), "Mine"
    )
    disclosure, mixed = Disclosure(result), top_of(result, 0)
    shown = [disclosure.title(node) for node in range(len(result.tree))]
    assert result.titles[mixed] == "Fracture and HIV" and shown[mixed].startswith("Cluster c")
    assert {"Mine", "Neoplasm"} <= set(shown)
    for title, own, path in zip(shown, result.titles, result.tree.paths, strict=True):
        assert title in (own, f"Cluster {path}")


def test_a_title_from_release_1_is_shown_only_if_it_would_be_given_today():
    stored = [Title("stored", (title,)) for title in topics().titles]
    stored[1] = Title("stored", ("Nurse jane doe",))
    disclosure = Disclosure(replace(topics(), names=tuple(stored)))
    assert [disclosure.title(node) for node in (1, 2)] == ["Cluster c0", topics().titles[2]]


def test_names_made_from_keys_or_rare_groups_are_withheld():
    dataset = replace(
        vector_dataset(topic_vectors(), groups=range(96)),
        group_names=tuple(f"Patient {number}" for number in range(96)),
    )
    for naming in ("keywords", "groups"):
        assert not re.search(r"K00\d\d|Patient \d", report_html(clustered(dataset, naming=naming)))


def test_measurements_keep_their_names():
    table = open_table(
        {"weight, kg": [*range(80, 86), *range(180, 186)], "ward": ["a"] * 6 + ["b"] * 6}
    )
    dataset = load_dataset(table, kind="measurements", key_column="", group_column="")
    result = clustered(dataset, clusters=2)
    assert [Disclosure(result).title(node) for node in (1, 2)] == list(result.titles[1:])


def test_a_tree_with_no_levels_has_a_report():
    assert json.loads(embedded(report_html(clustered(vector_dataset([[1, 2]])))))["sizes"] == [1]


def test_a_report_of_measurements_has_columns_blanks_and_means_but_no_small_cluster():
    table = open_table(
        {"glucose": [80, 82, 84, 86, 88, None, 7771, 7773], "ward": ["a"] * 6 + ["Attic"] * 2}
    )
    dataset = load_dataset(table, kind="measurements", key_column="", group_column="")
    result = clustered(dataset, clusters=2)
    page = report_html(result)
    assert "2 columns: “glucose”, “ward”" in page and "1 blank cell" in page
    assert "7,772" not in page and ">84" not in page and "Attic" not in page
    assert ">7,772 (" in report_html(result, include_texts=True)


def test_a_word_report_gives_items_away_only_when_asked(tmp_path):
    result = with_texts(dict.fromkeys(range(8), "Jane Roe, HIV"))
    for include_texts in (False, True):
        export(result, path := tmp_path / f"{include_texts}.docx", include_texts=include_texts)
        assert ("HIV" in docx.Document(path).element.xml) == include_texts


@pytest.mark.parametrize("name", ["measurements_csv", "measurements_xlsx", "texts"])
def test_a_stored_title_is_shown_as_the_window_has_it_or_not_at_all(name):
    result = open_project(Path(__file__).parents[1] / "data" / "format-1" / f"{name}.blanket")
    shown = list(map(Disclosure(result).title, range(len(result.tree))))
    for title, own, path in zip(shown, result.titles, result.tree.paths, strict=True):
        assert title in (own, f"Cluster {path}")
    top = [node for node in result.tree.children(0) if result.tree.sizes[node] >= 5]
    assert name == "texts" or [shown[node] for node in top] == [result.titles[node] for node in top]
