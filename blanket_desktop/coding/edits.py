"""Edits of a `Coding`. Each returns a new one, or the same one if it changes nothing.

A codebook (`book`) or a code is given by its name or its place.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..clustering.describe.findings import checked
from ..clustering.items.codes import (
    NONE_OF_THESE,
    Answer,
    Code,
    CodeAction,
    Codebook,
    CodeEdit,
    code_key,
)
from ..errors import BlanketError
from ..findings.breakdown import BreakdownChoice
from ..messages import counted, quoted
from .result import Coding

Ref = int | str
Rows = int | Sequence[int]


def give(coding: Coding, rows: Rows, codes: Ref | Iterable[Ref], *, book: Ref = 0) -> Coding:
    """The user's answer for a row, or for several rows. No codes means "none of these"."""
    old, chosen = coding.codebook(book), _rows(coding, rows)
    named = [codes] if isinstance(codes, int | str | np.integer) else codes
    answer = tuple(sorted({old.place(code) for code in named if not _is_none(code)}))
    if len(answer) > 1 and not old.several:
        raise BlanketError(f"{quoted(old.name)} allows one code in a row.", option="several")
    answers = old.answers if answer in old.answers else (*old.answers, answer)
    again = np.isin(old.rows, chosen)
    fresh = np.array(chosen, np.intp)[~np.isin(chosen, old.rows[again])]
    number = answers.index(answer)
    new = replace(
        old,
        rows=np.append(old.rows, fresh),
        given=np.append(np.where(again, number, old.given), np.full(len(fresh), number)),
        answers=answers,
        skipped=old.skipped.difference(chosen),
        confirmed=old.confirmed.union(old.rows[again].tolist()),
    )
    return _with(coding, book, new, "code", (chosen, answer), chosen[0])


def clear(coding: Coding, rows: Rows, *, book: Ref = 0) -> Coding:
    """Take the user's answers back, and leave the rows to the model."""
    old, chosen = coding.codebook(book), _rows(coding, rows)
    if (kept := ~np.isin(old.rows, chosen)).all():
        return coding
    new = replace(
        old,
        rows=old.rows[kept],
        given=old.given[kept],
        arrived=old.arrived[~np.isin(old.arrived, chosen)],
        confirmed=old.confirmed.difference(chosen),
    )
    return _with(coding, book, new, "clear", chosen, chosen[0])


def skip(coding: Coding, row: int, *, book: Ref = 0) -> Coding:
    """The row is not asked for again."""
    old, chosen = coding.codebook(book), _rows(coding, row)
    if row in old.skipped:
        return coding
    return _with(
        coding, book, replace(old, skipped=old.skipped.union(chosen)), "skip", row, *chosen
    )


def add_code(coding: Coding, name: str, description: str = "", *, book: Ref = 0) -> Coding:
    """It comes last. A code that is there already, in any spelling, is not added again."""
    old = coding.codebook(book)
    if old.find(name) is not None:
        return coding
    code = Code(code_name(name), description.strip())
    return _with(coding, book, replace(old, codes=(*old.codes, code)), "add_code", code)


def rename_code(
    coding: Coding, code: Ref, name: str, description: str | None = None, *, book: Ref = 0
) -> Coding:
    """Also changes its description, if one is given."""
    old = coding.codebook(book)
    place, codes = old.place(code), list(old.codes)
    if old.find(name) not in (None, place):
        raise BlanketError(f"There is a code {quoted(name)} already. To join the two, merge them.")
    described = codes[place].description if description is None else description.strip()
    codes[place] = replace(codes[place], name=code_name(name), description=described)
    if codes[place] == old.codes[place]:
        return coding
    return _with(coding, book, replace(old, codes=tuple(codes)), "change_code", codes[place])


def merge_codes(coding: Coding, codes: Sequence[Ref], *, book: Ref = 0) -> Coding:
    """The first of them takes the rows of the others."""
    old = coding.codebook(book)
    places = list(dict.fromkeys(map(old.place, codes)))
    if len(places) < 2:
        raise BlanketError("Choose two or more codes to merge.")
    first, *others = (old.codes[place] for place in places)
    merged = list(old.codes)
    merged[places[0]] = Code(
        first.name,
        "; ".join(filter(None, [first.description, *(c.description or c.name for c in others)])),
        tuple(row for code in (first, *others) for row in code.examples),
    )
    new = _without(replace(old, codes=tuple(merged)), places[1:], places[0])
    return _with(coding, book, new, "merge_codes", places)


def remove_code(coding: Coding, code: Ref, *, book: Ref = 0) -> Coding:
    """Only one that the user gave to no row."""
    old = coding.codebook(book)
    if count := int(old.counts[place := old.place(code)]):
        raise BlanketError(
            f"You gave {quoted(old.names[place])} to {counted(count, 'row')}. Merge it into "
            "another code instead."
        )
    return _with(coding, book, _without(old, [place], None), "remove_code", place)


def allow_several(coding: Coding, several: bool = True, *, book: Ref = 0) -> Coding:
    old = coding.codebook(book)
    if several == old.several:
        return coding
    if not several and (count := sum(len(old.answers[each]) > 1 for each in old.given.tolist())):
        raise BlanketError(
            f"You gave several codes to {counted(count, 'row')}. Change those first."
        )
    return _with(coding, book, replace(old, several=several), "change_codebook", several)


def set_breakdowns(coding: Coding, choices: Iterable[BreakdownChoice], *, book: Ref = 0) -> Coding:
    """Those that the codebook's report and workbook hold."""
    old, chosen = coding.codebook(book), tuple(checked(coding.dataset, each) for each in choices)
    if chosen == old.breakdowns:
        return coding
    return _with(coding, book, replace(old, breakdowns=chosen), "change_codebook", chosen)


def add_codebook(coding: Coding, codebook: Codebook) -> Coding:
    """It comes last, with a number after its name if that is taken."""
    taken = {code_key(each.name) for each in coding.codebooks}
    names = (codebook.name, *(f"{codebook.name} {n}" for n in range(2, len(taken) + 3)))
    new = replace(codebook, name=next(name for name in names if code_key(name) not in taken))
    facts = (new.name, new.codes, new.answers, new.rows.tobytes(), new.given.tobytes())
    added = replace(coding, codebooks=(*coding.codebooks, new))
    return _recorded(added, "add_codebook", facts, len(coding.codebooks))


def rename_codebook(coding: Coding, book: Ref, name: str) -> Coding:
    old, name = coding.codebook(book), " ".join(name.split())
    if code_key(name) in {"", *(code_key(b.name) for b in coding.codebooks if b is not old)}:
        raise BlanketError("Each codebook needs a name of its own.")
    if name == old.name:
        return coding
    return _with(coding, book, replace(old, name=name), "change_codebook", name)


def remove_codebook(coding: Coding, book: Ref) -> Coding:
    place = coding.place(book)
    kept = coding.codebooks[:place] + coding.codebooks[place + 1 :]
    return _recorded(replace(coding, codebooks=kept), "remove_codebook", (), place)


def code_name(name: str) -> str:
    if not code_key(name) or _is_none(name):
        raise BlanketError(f"A code needs a name other than {quoted(NONE_OF_THESE)}.")
    return " ".join(name.split())


def _is_none(code: Ref) -> bool:
    return isinstance(code, str) and code_key(code) == code_key(NONE_OF_THESE)


def _rows(coding: Coding, rows: Rows) -> list[int]:
    chosen = list(dict.fromkeys(map(int, np.atleast_1d(rows))))
    if not chosen or not 0 <= min(chosen) <= max(chosen) < len(coding.dataset):
        raise BlanketError(f"Choose rows from 0 to {len(coding.dataset) - 1:,}.")
    return chosen


def _without(book: Codebook, gone: list[int], heir: int | None) -> Codebook:
    kept = [place for place in range(len(book.codes)) if place not in gone]
    moved = {old: new for new, old in enumerate(kept)}
    if heir is not None:
        moved |= dict.fromkeys(gone, moved[heir])
    each = [tuple(sorted({moved[c] for c in answer if c in moved})) for answer in book.answers]
    numbers: dict[Answer, int] = {answer: n for n, answer in enumerate(dict.fromkeys(each))}
    return replace(
        book,
        codes=tuple(book.codes[place] for place in kept),
        answers=tuple(numbers),
        given=np.array([numbers[answer] for answer in each], np.intp)[book.given],
    )


def _with(
    coding: Coding,
    book: Ref,
    new: Codebook,
    action: CodeAction,
    facts: object,
    row: int | None = None,
) -> Coding:
    books, place = list(coding.codebooks), coding.place(book)
    books[place] = new
    return _recorded(replace(coding, codebooks=tuple(books)), action, facts, place, row)


def _recorded(
    coding: Coding, action: CodeAction, facts: object, book: int, row: int | None = None
) -> Coding:
    before = coding.edits[-1].stamp if coding.edits else ""
    stamp = hashlib.sha256(ascii((before, action, book, facts)).encode()).hexdigest()[:16]
    return replace(coding, edits=(*coding.edits, CodeEdit(action, stamp, book, row)))
