"""Which columns are the key, the text, the group and the measurements."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import BlanketError
from .dataset import KINDS, Kind, Roles
from .profile import MAX_LEVELS, Holds, holds, mean_words
from .spelling import is_code
from .table import Table
from .vocabulary import (
    CONTENT_RANK,
    REMARK_RANK,
    UNRANKED,
    group_rank,
    names_key,
    text_rank,
    words_of,
)
from .wording import listed

_VECTOR_PREFIXES = re.compile(r"|column|v|d|e|dim(ension)?|emb(ed|edding)?|vec(tor)?|pc|component")
_MANY_DIMENSIONS = 48


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns. None leaves it open; an empty name means "none"."""

    kind: Kind | None = None
    key: str | None = None
    text: str | None = None
    group: str | None = None
    measurements: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.kind not in (None, *KINDS):
            raise BlanketError(f"The kind of data must be one of: {', '.join(KINDS)}.")


def find_roles(table: Table, choices: Choices) -> Roles:
    key, text, group = (
        name and table.require(name) for name in (choices.key, choices.text, choices.group)
    )
    chosen = (
        None if choices.measurements is None else list(map(table.require, choices.measurements))
    )
    taken = {key, text, group, *(chosen or ())}
    free = {name: holds(table, name) for name in table.columns if name not in taken}
    if group is None:
        group = _group_column(table, free, choices)
        free.pop(group or "", None)
    if key is None:
        key = _key_column(table, free)
        free.pop(key or "", None)
    kind = choices.kind or ("texts" if text and not chosen else _kind(table, free, chosen))
    if text is None:
        text = _text_column(table, free, key) if kind == "texts" else _label_column(free)
    if kind == "texts":
        if not text:
            raise _ask_for_text(table, "has no column of texts")
        return Roles(kind, key or None, text, group or None)
    if chosen is None:
        chosen = _dimensions(free) if kind == "vectors" else _measurable(free)
    chosen = [name for name in chosen if name not in (key, group)]
    if not chosen:
        raise BlanketError(
            f"{table.source} has no columns to use as {kind}. Its columns are "
            f"{listed(table.columns, 30)}. Choose them in the preview, or with --measurements."
        )
    return Roles(kind, key or None, text or None, group or None, tuple(chosen))


def roles_like(table: Table, earlier: Roles, choices: Choices) -> Roles:
    """The earlier roles, in a table of new rows that may name or order its columns differently."""

    def same(chosen: str | None, name: str | None) -> str | None:
        return chosen if chosen is not None else table.find(name) if name else None

    measurements = choices.measurements
    if earlier.kind == "measurements":
        if missing := [name for name in earlier.measurements if table.find(name) is None]:
            raise BlanketError(
                f"{table.source} lacks {listed(missing, 30)}, which the clusters were made from."
            )
        measurements = earlier.measurements
    elif earlier.measurements and all(map(table.find, earlier.measurements)):
        measurements = earlier.measurements
    # "Column 1" of one file without a header says nothing about another.
    text = same(choices.text, earlier.text) if table.layout.header != 0 else choices.text
    key = same(choices.key, earlier.key) if table.layout.header != 0 else choices.key
    group = same(choices.group, earlier.group)
    return find_roles(table, Choices(earlier.kind, key, text, group, measurements))


def _having(free: dict[str, Holds], *kinds: Holds) -> list[str]:
    return [name for name, kind in free.items() if kind in kinds]


def _measurable(free: dict[str, Holds]) -> list[str]:
    """A second group column, or a column of remarks, is no measurement either."""
    return [
        name
        for name in _having(free, Holds.NUMBERS, Holds.CATEGORIES)
        if group_rank(name) not in (0, 1)
        and (free[name] is Holds.NUMBERS or not _is_annotation(name))
    ]


def _is_annotation(name: str) -> bool:
    return text_rank(name) == REMARK_RANK or words_of(name) == ("label",)


def _group_column(table: Table, free: dict[str, Holds], choices: Choices) -> str | None:
    content = _having(free, Holds.TEXTS, Holds.CATEGORIES, Holds.NUMBERS, Holds.VECTORS)
    usable = content + _having(free, Holds.IDENTIFIERS)
    ranked = {name: rank for name in usable if (rank := group_rank(name)) is not None}
    candidates = [
        name
        for name in sorted(ranked, key=ranked.__getitem__)
        if ranked[name] == 0 or _could_be_groups(table, name, free[name])
    ]
    if len(_having(free, Holds.NUMBERS)) > 2:
        candidates += [n for n in _having(free, Holds.CATEGORIES) if words_of(n) == ("diagnosis",)]
    last = table.columns[-1]
    # WEKA's class comes last, as does the group in "key, text, group" without a header.
    is_class = table.content[last].declared == "categories"
    unnamed = table.layout.header == 0 and len(free) > 2
    if free.get(last) is Holds.CATEGORIES and (is_class or unnamed):
        candidates.append(last)
    has_content = choices.text or choices.measurements
    return next((name for name in candidates if has_content or set(content) - {name}), None)


def _could_be_groups(table: Table, name: str, kind: Holds) -> bool:
    """A "label" that never repeats is the item's name, and a "target" may be a quantity."""
    sample = table.content[name].sample()
    levels = len(set(sample))
    if kind is Holds.NUMBERS and levels > (MAX_LEVELS if group_rank(name) == 1 else 12):
        return False
    return len(sample) <= 5 or levels <= 0.9 * len(sample)


def _key_column(table: Table, free: dict[str, Holds]) -> str | None:
    def merit(name: str) -> tuple[bool, bool, bool]:
        sample = table.content[name].sample()
        is_row_count = words_of(name) in (("unnamed",), ("index",), ("row",), ())
        return (
            words_of(name) == ("key",),
            len(set(sample)) > len(sample) / 2,
            (names_key(name) and not is_row_count),
        )

    if identifiers := _having(free, Holds.IDENTIFIERS):
        return max(identifiers, key=merit)
    if table.layout.header == 0 and Holds.TEXTS in free.values():
        samples = {name: table.content[name].sample() for name in free}
        for name, sample in samples.items():
            if sample and len(set(sample)) == len(sample) and all(map(is_code, sample)):
                return name
    first = table.columns[0]
    unnamed = first in free and len(free) > 1 and text_rank(first) == UNRANKED
    return first if unnamed and _leads_with_keys(table, free) else None


def _leads_with_keys(table: Table, free: dict[str, Holds]) -> bool:
    """Keys that nothing but their place gives away: single words, or codes such as 250.00."""
    first, *others = free
    sample = table.content[first].sample()
    distinct = len(set(sample)) == len(sample)
    if free[first] is Holds.TEXTS:
        content = {Holds.TEXTS, Holds.CATEGORIES, Holds.NUMBERS, Holds.VECTORS}
        return (
            distinct and mean_words(table, first) == 1 and any(free[n] in content for n in others)
        )
    if free[first] is not Holds.NUMBERS:
        return False
    has_names = table.layout.header != 0
    if len(others) == 1:
        return free[others[0]] is Holds.TEXTS or (
            not has_names and free[others[0]] is Holds.CATEGORIES
        )
    if has_names or not distinct or others != _having(free, Holds.NUMBERS)[1:]:
        return False
    signed = any(text.startswith("-") for text in table.content[others[0]].sample())
    return signed and _are_dimensions(table, others) and not _are_dimensions(table, list(free))


def _kind(table: Table, free: dict[str, Holds], chosen: list[str] | None) -> Kind:
    numbers = _having(free, Holds.NUMBERS) if chosen is None else chosen
    family = _numbered(numbers)
    # Beside hundreds of dimensions, a count or a score is an annotation.
    spare = 3 if len(family) >= _MANY_DIMENSIONS else 0
    if len(numbers) - len(family) <= spare and _are_dimensions(table, family):
        return "vectors"
    if chosen:
        return "measurements"
    if Holds.VECTORS in free.values():
        return "vectors"
    measurable, texts = _measurable(free), _having(free, Holds.TEXTS)
    worded = _having(free, Holds.TEXTS, Holds.CATEGORIES)
    content = [name for name in worded if text_rank(name) <= CONTENT_RANK]
    if not measurable or (len(free) == 1 and worded) or any(text_rank(name) == 0 for name in texts):
        return "texts"
    if not texts:
        return "texts" if content and len(measurable) <= 2 else "measurements"
    described = bool(set(content) & set(texts))
    if (described and len(numbers) < 4) or (len(numbers) < 2 and len(measurable) < 4):
        return "texts"
    sentences = [name for name in texts if mean_words(table, name) >= 4]
    if described or any(len(numbers) < 3 or text_rank(name) == UNRANKED for name in sentences):
        raise BlanketError(
            f"{table.source} has both texts ({listed(texts)}) and measurements "
            f"({listed(measurable)}). Choose which to cluster in the preview, or with "
            "--text-column or --kind measurements."
        )
    return "measurements"


def _numbered(names: Sequence[str]) -> list[str]:
    """The largest family of names that differ only in a final number."""
    families: dict[str, list[str]] = {}
    for name in names:
        if match := re.fullmatch(r"(.*?)\d+", name):
            families.setdefault(match[1], []).append(name)
    return max(families.values(), key=len, default=[])


def _are_dimensions(table: Table, names: list[str]) -> bool:
    """Numbered columns on one scale; answers q1 to q20 or x1 in years and x2 in grams are not."""
    if len(names) < 2:
        return False
    head = table.select(names[:50]).take(slice(1000))
    values = np.ma.masked_invalid(np.column_stack([head.numbers(name) for name in head.columns]))
    fractions = bool((values % 1 != 0).any())
    if _VECTOR_PREFIXES.fullmatch("".join(words_of(names[0]))) is None:
        return len(names) >= _MANY_DIMENSIONS and fractions and bool(values.min() < 0)
    if words_of(names[0]) not in ((), ("column",), ("v",), ("d",), ("e",)):
        return True
    sizes = np.abs(values).max(axis=0)
    return bool(sizes.max() <= 10 * max(sizes.min(), 1))


def _dimensions(free: dict[str, Holds]) -> list[str]:
    numbers = _having(free, Holds.NUMBERS)
    if len(family := _numbered(numbers)) > 1:
        return family
    return _having(free, Holds.VECTORS)[:1] or numbers


def _text_column(table: Table, free: dict[str, Holds], key: str | None) -> str | None:
    worded = _having(free, Holds.TEXTS, Holds.CATEGORIES)
    named = [name for name in worded if text_rank(name) <= CONTENT_RANK]
    candidates = named or _having(free, Holds.TEXTS) or worded
    if not candidates:
        # A list of codes is clustered by the names that a names file gives them.
        return key if len(table.columns) == 1 else None
    words = {name: mean_words(table, name) for name in candidates}
    best = [name for name in candidates if text_rank(name) == min(map(text_rank, candidates))]
    longest = max(candidates, key=words.__getitem__)
    if len(best) == 1 and (named or 2 * words[best[0]] > words[longest]):
        return best[0]
    if long := [name for name in best if {"long", "full"} & set(words_of(name))]:
        return long[0]
    if not named and all(2 * words[name] <= words[longest] for name in words if name != longest):
        return longest
    raise _ask_for_text(table, f"has several columns of texts: {listed(candidates, 30)}")


def _label_column(free: dict[str, Holds]) -> str | None:
    return min(_having(free, Holds.TEXTS), key=text_rank, default=None)


def _ask_for_text(table: Table, cause: str) -> BlanketError:
    return BlanketError(
        f"{table.source} {cause}. Choose the one to cluster in the preview, or with "
        f"--text-column. The columns are {listed(table.columns, 30)}."
    )
