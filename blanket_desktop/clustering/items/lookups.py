"""Names and groups files: which of their rows belongs to each item."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from ...arrays import Ints, Strings
from ...data.levels import levels_of
from ...data.table import Table
from ...errors import BlanketError
from ...messages import Notice, counted, listed, quoted
from ...readers.cells import strings
from ...spelling.answers import fold
from ...spelling.dates import is_date
from ...spelling.names import group_rank, is_known_name, text_rank, words_of
from .dataset import Dataset, Match
from .ranges import narrowest_ranges, parse_ranges

_LOWER_BOUNDS = {"from", "start", "low", "first", "min"}
_UPPER_BOUNDS = {"to", "end", "high", "last", "max"}


def with_names(dataset: Dataset, names: Table) -> Dataset:
    """Items without keys take the rows of `names` in order, as in TensorFlow's Projector."""
    if len(names.grid.columns) == 1:
        return _named(
            dataset, _by_position(dataset, names), Match(names.source, "name", len(dataset))
        )
    own = _keys_to_match(dataset)
    key = _key_column(names, own)
    value = _value_column(names, [key], "name")
    by_order = not dataset.has_keys and dataset.kind != "texts"
    if by_order and (order := _row_order(dataset, names, key)) is not None:
        return _by_metadata(dataset, names.take(order), key, value)
    rows, match = _matched(dataset, own, names, names.texts(key), value, "name")
    texts = np.append(names.texts(value), "")[rows]
    if dataset.kind == "texts" and not dataset.has_keys:
        dataset = replace(dataset, keys=dataset.texts, has_keys=True)
    return _named(_noting_conflicts(dataset, names, names.texts(key), value), texts, match)


def with_groups(dataset: Dataset, groups: Table) -> Dataset:
    if len(groups.grid.columns) == 1:
        indices, levels = levels_of(_by_position(dataset, groups))
        match = Match(groups.source, "group", int((indices >= 0).sum()))
        return _reported(replace(dataset, groups=indices, group_names=levels), match)
    own = _keys_to_match(dataset)
    bounds = _bound_columns(groups) or [_key_column(groups, own)]
    keys = strings(map("-".join, zip(*map(groups.texts, bounds), strict=True)))
    if not any(map(is_date, own[:100])):
        check_no_dates(groups, bounds[0], np.flatnonzero([is_date(key) for key in keys]))
    value = _value_column(groups, bounds, "group")
    rows, match = _matched(dataset, own, groups, keys, value, "group")
    level_of_row, levels = levels_of(groups.texts(value))
    levels_of_items = np.append(level_of_row, -1)[rows]
    # Groups keep the file's order, which is also the order of their colours.
    used = set(np.unique(levels_of_items).tolist()) - {-1}
    order = [level for level in dict.fromkeys(level_of_row.tolist()) if level in used]
    place = np.full(len(levels) + 1, -1, dtype=np.intp)
    place[order] = np.arange(len(order))
    names = tuple(levels[level] for level in order)
    dataset = replace(dataset, groups=place[levels_of_items], group_names=names)
    return _reported(_noting_conflicts(dataset, groups, keys, value), match)


def check_no_dates(table: Table, column: str, rows: Ints) -> None:
    if len(rows):
        raise BlanketError(
            f"{table.grid.locate(int(rows[0]), column)} holds the date "
            f"{quoted(table.texts(column)[rows[0]])}. Excel turns a range or code such as 01-05 "
            "into a date: format the column as Text and type it again."
        )


def _keys_to_match(dataset: Dataset) -> Strings:
    return dataset.keys if dataset.has_keys or not any(dataset.texts) else dataset.texts


def _key_column(table: Table, own: Strings) -> str:
    wanted = set(map(fold, own[:5000]))

    def merit(column: str) -> tuple[bool, bool]:
        keys = [fold(text) for text in table.texts(column)[:5000] if text]
        is_key = table[column].kind == "key"
        shared = group_rank(column) is None and not wanted.isdisjoint(keys)
        return shared or (is_key and bool(parse_ranges(keys[:20]))), is_key

    return max(table.grid.columns[:50], key=merit)


def _bound_columns(table: Table) -> list[str]:
    """A range may also be given in two columns, such as "from" and "to"."""
    bounds = [
        next((column for column in table.grid.columns if words & set(words_of(column))), None)
        for words in (_LOWER_BOUNDS, _UPPER_BOUNDS)
    ]
    found = [column for column in bounds if column]
    return found if len(set(found)) == 2 < len(table.grid.columns) else []


def _value_column(table: Table, keys: Sequence[str], what: str) -> str:
    def merit(column: str) -> tuple[bool, bool, bool, int]:
        fits = (group_rank(column) is not None) == (what == "group")
        worded = table[column].kind in ("text", "category") and not table[column].is_numeric
        return not any(table.texts(column)), not fits, not worded, text_rank(column)

    return min((column for column in table.grid.columns if column not in keys), key=merit)


def _matched(
    dataset: Dataset,
    own: Strings,
    table: Table,
    keys: Strings,
    value: str,
    what: Literal["name", "group"],
) -> tuple[Ints, Match]:
    """For each item its row in `table`, or -1. A key as typed beats one in another case."""
    filled = np.flatnonzero(table.texts(value) != "")[::-1].tolist()
    if not filled:
        raise BlanketError(f"{table.source} has keys but no {what}s: {quoted(value)} is empty.")
    folded = [fold(key) for key in keys]
    exact = {keys[row]: row for row in filled if keys[row]}
    loose = {folded[row]: row for row in filled if keys[row]}
    own_folded = [fold(key) for key in own]
    found = (exact.get(key, loose.get(bare, -1)) for key, bare in zip(own, own_folded, strict=True))
    rows = np.fromiter(found, dtype=np.intp, count=len(own))
    if what == "group" and (ranges := parse_ranges(folded)):
        rows = np.where(rows >= 0, rows, narrowest_ranges(own_folded, ranges))
    if (rows < 0).all():
        raise BlanketError(
            f"No key in {table.source} ({listed(keys.tolist(), 3)}) matches an item of "
            f"{dataset.source} ({listed(own.tolist(), 3)}). Check that the files belong together."
        )
    used = {folded[row] for row in np.unique(rows[rows >= 0]).tolist()}
    unused = tuple(key for key, bare in zip(keys, folded, strict=True) if bare not in used)
    return rows, Match(table.source, what, int((rows >= 0).sum()), tuple(own[rows < 0]), unused)


def _by_position(dataset: Dataset, table: Table) -> Strings:
    """A list with one entry for each item, in which an empty line is an item without one."""
    column, count = table.grid.columns[0], len(dataset)
    texts, lines, header = table.texts(column), table.grid.lines, table.grid.layout.header or 0
    if len(texts) == count:
        return texts
    if header and lines[-1] <= count:
        texts, lines, header = np.append(column, texts), np.append(header, lines), 0
    elif not header and lines[-1] == count + 1 and (lines[0] == 1 and is_known_name(texts[0])):
        texts, lines, header = texts[1:], lines[1:], 1
    if (
        lines[-1] - header != count
        and not lines[-1] - header < count <= table.grid.line_count - header
    ):
        raise _other_count(dataset, table)
    spread = np.full(count, "", dtype=object)
    spread[lines - header - 1] = texts
    return spread


def _other_count(dataset: Dataset, table: Table) -> BlanketError:
    return BlanketError(
        f"{table.source} has {counted(len(table), 'row')} for the {counted(len(dataset), 'item')} "
        f"of {dataset.source}. Without keys to match, it needs one row for each item, in order."
    )


def _row_order(dataset: Dataset, names: Table, key: str) -> Ints | None:
    """The row of `names` for each item; None if its keys are just some of the row numbers."""
    keys = names.texts(key)
    numbers = [int(key) for key in keys if re.fullmatch(r"0|[1-9][0-9]{0,8}", key)]
    if len(names) == len(dataset):
        counts = len(numbers) == len(keys) and min(numbers) <= 1
        if counts and sorted(numbers) == list(range(min(numbers), min(numbers) + len(keys))):
            return np.argsort(numbers)
        return np.arange(len(names))
    if len(numbers) == len(keys) and 1 <= min(numbers) <= max(numbers) <= len(dataset):
        return None
    if any(dataset.texts):
        return None
    raise _other_count(dataset, names)


def _by_metadata(dataset: Dataset, names: Table, key: str, value: str) -> Dataset:
    groups = [name for name in names.grid.columns if name != key and group_rank(name) is not None]
    if groups and not dataset.group_names:
        indices, levels = levels_of(names.texts(groups[0]))
        dataset = replace(dataset, groups=indices, group_names=levels)
    keys = names.texts(key)
    dataset = replace(dataset, keys=keys, has_keys=True)
    is_name = value not in groups and not names[value].is_numeric
    texts = names.texts(value) if is_name else keys
    return _named(dataset, texts, Match(names.source, "name", len(dataset)))


def _named(dataset: Dataset, names: Strings, match: Match) -> Dataset:
    """A table's own texts stay, unless they are only its keys."""
    if dataset.kind != "texts":
        texts = np.where(names != "", names, dataset.texts)
    elif dataset.texts is dataset.keys:
        texts = names
    else:
        texts = np.where(dataset.texts != "", dataset.texts, names)
        notice = f"{match.source} only fills blank texts, since {dataset.source} has its own."
        dataset = replace(dataset, notices=(*dataset.notices, Notice(notice)))
    return _reported(replace(dataset, texts=texts), match)


def _noting_conflicts(dataset: Dataset, table: Table, keys: Strings, value: str) -> Dataset:
    first: dict[str, str] = {}
    pairs = zip(keys, table.texts(value), strict=True)
    clashes = [key for key, text in pairs if text and first.setdefault(key, text) != text]
    notices = [Notice(f"{table.source}: {notice.text}") for notice in table.grid.notices]
    if clashes:
        text = f"{table.source} has different entries for {listed(clashes)}; the first is used."
        notices.append(Notice(text))
    return replace(dataset, notices=(*dataset.notices, *notices))


def _reported(dataset: Dataset, match: Match) -> Dataset:
    notices = []
    if match.missing:
        count = counted(len(match.missing), "item")
        notices.append(f"No {match.what} in {match.source} for {count}: {listed(match.missing)}.")
    if match.unused:
        count = counted(len(match.unused), "key")
        notices.append(f"No item for {count} in {match.source}: {listed(match.unused)}.")
    return replace(
        dataset,
        notices=(*dataset.notices, *map(Notice, notices)),
        matches=(*dataset.matches, match),
    )
