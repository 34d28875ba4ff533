"""The ways to begin: items with their vectors, and a codebook for `edits.add_codebook`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..arrays import Bools
from ..clustering.describe.disclosure import Disclosure
from ..clustering.embedding import Embedding, embed_dataset
from ..clustering.items.codes import NONE_OF_THESE, Answer, Code, Codebook, code_key
from ..clustering.items.dataset import Dataset
from ..clustering.result import Clustering
from ..clustering.settings import ClusterSettings
from ..clustering.tree import ROOT
from ..data.opening import open_table
from ..data.table import Table
from ..errors import BlanketError
from ..messages import Notice, counted, listed, quoted
from ..progress import Progress, silent
from ..spelling.answers import answer_key, is_blank
from ..spelling.names import words_of
from .edits import code_name
from .result import Coding

_NAME = "Code"
_NONE = code_key(NONE_OF_THESE)
_EXAMPLES = 1_000
_NAME_WORDS = ("code", "codes", "name", "theme", "topic", "category", "label")
_DESCRIPTION_WORDS = {"description", "definition", "meaning", "notes", "examples"}
# A separator inside brackets is part of its code.
_SEPARATORS = [re.compile(rf"{mark}(?![^(]*\))") for mark in (r"[;|\n]", ",", "/", r"\+")]


def start_coding(
    dataset: Dataset,
    settings: ClusterSettings | None = None,
    progress: Progress = silent,
    earlier: Embedding | None = None,
) -> Coding:
    """Embeds the items, unless `earlier` still fits. It has no codebook yet."""
    settings = settings or ClusterSettings()
    embedding = embed_dataset(dataset, settings, progress, earlier)
    if not len(embedding.placed):
        reason = next(iter(embedding.set_aside.values()), "no rows")
        raise BlanketError(f"Nothing in {dataset.source} can be coded: {reason}.")
    return Coding(dataset, settings, embedding)


def coding_of(tree: Clustering) -> Coding:
    """The items of a clustering, with any codebooks that it carries."""
    bare = replace(tree, codebooks=(), code_edits=())
    return Coding(
        tree.dataset, tree.settings, tree.embedding, tree.codebooks, tree.code_edits, bare
    )


def from_names(
    names: Iterable[str] | Mapping[str, str], name: str = _NAME, several: bool = False
) -> Codebook:
    """From typed names, or names with their descriptions. Blanks and repeats are dropped."""
    codes: dict[str, Code] = {}
    for each in names:
        if code_key(str(each)) not in ("", _NONE):
            described = names[each].strip() if isinstance(names, Mapping) else ""
            codes.setdefault(code_key(str(each)), Code(code_name(str(each)), described))
    return Codebook(name, tuple(codes.values()), several)


def from_file(path: str | Path | Table, name: str = _NAME, several: bool = False) -> Codebook:
    """From a table with a code in each row. Its other columns of words describe the codes."""
    table = path if isinstance(path, Table) else _codebook_table(path)
    columns = list(table.grid.columns)
    named = (c for word in _NAME_WORDS for c in columns if words_of(c) == (word,))
    first = next(named, columns[0])
    others = [table.texts(c) for c in columns if c != first]
    described: dict[str, str] = {}
    for code, *cells in zip(table.texts(first), *others, strict=True):
        described.setdefault(code, ". ".join(cell.strip() for cell in cells if _is_worded(cell)))
    if not (book := from_names(described, name, several)).codes:
        raise BlanketError(f"{table.source} has no codes. Put one in each row.", option="codebook")
    return book


def from_tree(tree: Clustering, nodes: Iterable[int] | None = None, name: str = _NAME) -> Codebook:
    """A code for each top-level cluster, or each of `nodes`. Their rows are hints, not answers."""
    nodes = list(tree.tree.children(ROOT) if nodes is None else nodes) or [ROOT]
    random, codes = np.random.default_rng(0), dict[str, Code]()
    disclosure = Disclosure(tree)
    for node in nodes:
        rows = random.permutation(tree.tree.members(node))
        rows = rows[np.argsort(~np.isin(rows, list(tree.reviewed)), kind="stable")]
        # Code names are in every shared report, so none may be made of a few items' own words.
        title = disclosure.title(node)
        description = "" if title == tree.titles[node] else tree.titles[node]
        if code_key(title) in ("", _NONE, *codes):
            title = f"{title} ({tree.tree.paths[node]})"
        examples = tuple(rows[: max(3, _EXAMPLES // len(nodes))].tolist())
        codes[code_key(title)] = Code(code_name(title), description, examples)
    return Codebook(name, tuple(codes.values()))


def from_column(
    dataset: Dataset, column: str, known: Codebook | None = None, several: bool | None = None
) -> Codebook:
    """From a partly filled column. Its codes join those that are `known`, whose spelling wins.

    Unless `several` says, a row may have several codes if a cell lists several.
    """
    if (table := dataset.table) is None:
        raise BlanketError(f"{dataset.source} has no columns to read codes from.")
    column = table.require(column, "code_column")
    if column == dataset.roles.text:
        raise BlanketError(f"{quoted(column)} holds the texts.", option="code_column")
    if column in dataset.roles.inputs:
        raise BlanketError(
            f"{quoted(column)} is one of the measurements, and would give the answers away. Open "
            "the table with that column set to “Not used”.",
            option="ignore",
        )
    known, cells = known or Codebook(_NAME), table.texts(column).tolist()
    notices = []
    if (is_predicted := _predicted_rows(table, column)).any():
        cells = np.where(is_predicted, "", table.texts(column)).tolist()
        text = (
            f"The codes of {counted(int(is_predicted.sum()), 'row')} came from a model, and were "
            "not learnt from. Where you have checked or changed one, set its source to “user”."
        )
        notices.append(Notice(text, private=False))
    missing = set(map(answer_key, table.guidance.missing))
    counts = Counter(cells)
    for cell in list(counts):
        if (is_blank(cell) and known.find(cell) is None) or answer_key(cell) in missing:
            del counts[cell]
    lists = {cell: [cell] for cell in counts} if several is False else _listed(counts, known)
    # A statistics file keeps numbers in its cells, and their names beside them.
    labels = dict(table[column].recodes) if table.grid.content[column].declared.levels else {}
    spellings: Counter[str] = Counter()
    for cell, names in lists.items():
        names[:] = (labels.get(answer_key(each), each) for each in names)
        spellings.update(dict.fromkeys(names, counts[cell]))
    found = from_names(each for each, _ in spellings.most_common()).codes
    new = sorted((c for c in found if known.find(c.name) is None), key=_in_order)
    book = replace(known, name=column, codes=(*known.codes, *new), column=column)
    book = replace(book, notices=tuple(notices))
    numbers: dict[Answer, int] = {}
    number_of = {}
    for cell, names in lists.items():
        answer = tuple(sorted(place for place in set(map(book.find, names)) if place is not None))
        number_of[cell] = numbers.setdefault(answer, len(numbers))
    given = np.fromiter((number_of.get(cell, -1) for cell in cells), np.intp, len(cells))
    rows = np.flatnonzero(given >= 0)
    several = bool(several or known.several or any(len(answer) > 1 for answer in numbers))
    return replace(
        book, several=several, rows=rows, given=given[rows], answers=tuple(numbers), arrived=rows
    )


def likely_column(dataset: Dataset, known: Codebook | None = None) -> str | None:
    """The partly filled column that holds `known` codes or, with none known, is named like one."""
    table, found = dataset.table, []
    for column in table.grid.columns if table else ():
        assert table
        blanks = table.grid.content[column].blanks() | _predicted_rows(table, column)
        if column == dataset.roles.text or blanks.all() or not blanks.any():
            continue
        if known and known.codes:
            cells = table.texts(column)[~blanks][:200]
            firsts = (_SEPARATORS[0].split(cell)[0] for cell in cells)
            fits = 2 * sum(known.find(first) is not None for first in firsts) > len(cells)
        else:
            fits = not {*_NAME_WORDS[:2], *_NAME_WORDS[3:], "group"}.isdisjoint(words_of(column))
        if fits:
            found.append(column)
    if len(found) > 1:
        raise BlanketError(f"Which column has the codes: {listed(found)}?", option="code_column")
    return found[0] if found else None


def _predicted_rows(table: Table, column: str) -> Bools:
    """In a table that was exported from here, a column of sources follows the codes."""
    for after in table.grid.columns[table.grid.columns.index(table[column].column) + 1 :][:1]:
        if "source" in after.casefold():
            return np.asarray(table.texts(after) == "predicted")
    return np.zeros(len(table), dtype=bool)


def _listed(counts: Mapping[str, int], known: Codebook) -> dict[str, list[str]]:
    """Each cell's codes. "Falls, slips" is one code, unless its pieces are also used apart."""
    lists = {cell: [cell] for cell in counts}
    for separator in _SEPARATORS:
        whole = {code_key(each): each for names in lists.values() for each in names}
        pieces = {
            key: [piece for piece in separator.split(text) if code_key(piece)]
            for key, text in whole.items()
        }
        compound = [
            key for key in pieces if separator.search(whole[key]) and known.find(key) is None
        ]
        uses = Counter(k for parts in pieces.values() for k in set(map(code_key, parts)))
        alone = {*map(code_key, known.names), *(key for key in pieces if len(pieces[key]) == 1)}
        is_sure = separator is _SEPARATORS[0]
        proof = {
            key: [k in alone or (is_sure and uses[k] > 1) for k in map(code_key, pieces[key])]
            for key in compound
        }
        proven = {key for key in compound if (any if is_sure else all)(proof[key])}
        # Where most are lists, so are those that bring a code which is not seen elsewhere.
        if 2 * len(proven) >= len(compound):
            proven = {key for key in compound if is_sure or any(proof[key])}
        elif is_sure:
            proven = {
                key for key in compound if all(k in alone for k in map(code_key, pieces[key]))
            }
        for names in lists.values():
            names[:] = (
                piece
                for each in names
                for piece in (pieces[code_key(each)] if code_key(each) in proven else [each])
            )
    return lists


def _in_order(code: Code) -> str:
    """By name, with 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), code_key(code.name))


def _is_worded(cell: str) -> bool:
    return not is_blank(cell) and any(map(str.isalpha, cell))


def _codebook_table(path: str | Path) -> Table:
    """A bare list has no header, whatever its first line looks like."""
    table = open_table(path)
    words = {word for column in table.grid.columns for word in words_of(column)[-1:]}
    if table.grid.layout.header == 0 or words & {*_NAME_WORDS, *_DESCRIPTION_WORDS}:
        return table
    return open_table(path, header=0)
