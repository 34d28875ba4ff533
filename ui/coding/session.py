"""What the tab is showing: the user's work with its history, the model, and one row. No Qt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from math import nan
from typing import Literal

import numpy as np

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.items.codes import Answer, Codebook
from blanket_desktop.coding import edits, queue
from blanket_desktop.coding.assess import reach
from blanket_desktop.coding.learn import FEWEST_CHECKS, Learnt
from blanket_desktop.coding.result import Coding
from blanket_desktop.coding.sample import random_rows
from blanket_desktop.history import Steps

from ..frame.announcer import Announcer
from .jobs import Judged

Queue = Literal["best", "random", "doubted", "left"]
"""The rows most worth coding, random ones, the user's doubted codes, or rows below the level."""


class Change(Flag):
    """Another project or codebook is also a change of everything below it."""

    PROJECT = auto()
    BOOK = auto()
    WORK = auto()
    MODEL = auto()
    FIGURES = auto()
    CARD = auto()


@dataclass(frozen=True, eq=False)
class Card:
    """A row with its choices, likeliest first. No later model changes it.

    An option is a code's place, or None for "none of these", with its probability if known.
    """

    row: int
    book: Codebook
    options: tuple[tuple[int | None, float], ...]
    suggested: Answer | None
    own: Answer | None


class Session(Announcer[Change]):
    """`learnt` may lag behind the work, but its codes always have their present places.

    `is_waiting` until the model has had its first go at these codes; `problem` says why it failed.
    """

    steps: Steps[Coding]

    def __init__(self) -> None:
        super().__init__()
        self.has_work = self.is_waiting = False
        self.book, self.level = 0, 0.9
        self.queue: Queue = "best"
        self.learnt: Learnt | None = None
        self.judged: Judged | None = None
        self.card: Card | None = None
        self.problem = self.news = ""
        self._row: int | None = None

    @property
    def coding(self) -> Coding:
        return self.steps.current

    @property
    def codebook(self) -> Codebook:
        return self.coding.codebooks[self.book]

    @property
    def is_modified(self) -> bool:
        return self.has_work and self.steps.modified

    def open(self, coding: Coding, *, saved: bool = False) -> None:
        """It must have a codebook. The one that was last worked on is shown."""
        self.steps, self.has_work = Steps(replace(coding, clustering=None), saved), True
        self._turn_to(coding.edits[-1].book if coding.edits else 0)
        self._announce(~Change(0))

    def choose_book(self, book: int) -> None:
        self._turn_to(book)
        self._announce(~Change.PROJECT)

    def choose_queue(self, chosen: Queue) -> None:
        self.queue, self.news = chosen, ""
        self._deal()
        self._announce(Change.CARD)

    def choose_level(self, level: float) -> None:
        self.level = level
        if self.queue == "left":
            self._deal()
        self._announce(Change.FIGURES | Change.CARD)

    def give(self, rows: Sequence[int], names: Iterable[str]) -> None:
        """A name that is new becomes a code, in the same step."""
        coding, names = self.coding, list(names)
        for name in names:
            coding = edits.add_code(coding, name, book=self.book)
        coding = edits.give(coding, rows, names, book=self.book)
        book = coding.codebooks[self.book]
        self.apply(coding, f"Last: {book.spelt(book.answer(rows[0]) or ())}")

    def skip(self, row: int) -> None:
        self.apply(edits.skip(self.coding, row, book=self.book), "Last: skipped")

    def apply(self, edited: Coding, news: str = "") -> None:
        before = self.coding
        if self.steps.push(edited) is not before:
            edit, row = edited.edits[-1], self._row
            self.news = news
            is_done = (
                edit.row is not None and edit.action != "clear" and self._is_dealt_with(edit.row)
            )
            self._follow(before, edit.book, None if is_done else row)

    def undo(self) -> None:
        """The row comes back, to be coded again."""
        if label := self.steps.undo_label:
            before, edit = self.coding, self.coding.edits[-1]
            self.steps.undo()
            self.news = f"Undid: {label}"
            self._follow(before, edit.book, self._row if edit.row is None else edit.row)

    def redo(self) -> None:
        if label := self.steps.redo_label:
            before = self.coding
            self.news = f"Redid: {label}"
            self._follow(before, self.steps.redo().edits[-1].book, None)

    def is_about_now(self, coding: Coding, book: int) -> bool:
        """Whether a model of that earlier state can still make suggestions."""
        is_same = coding.embedding is self.coding.embedding and book == self.book
        return is_same and _only_gained_codes(coding.codebooks[book], self.codebook)

    def take_model(self, learnt: Learnt | None, problem: str = "") -> None:
        self.learnt, self.problem, change = learnt, problem, Change.MODEL
        if learnt is None:
            self.judged, change = None, change | Change.FIGURES
        if self.is_waiting or self.card is None:
            self.is_waiting, change = False, change | Change.CARD
            self._deal(self._row)
        self._announce(change)

    def take_figures(self, judged: Judged) -> None:
        self.judged = judged
        self._announce(Change.FIGURES)

    def doubted(self) -> list[int]:
        learnt = self.learnt
        found = queue.second_looks(self.coding, self.book, learnt, None) if learnt else []
        return [each.row for each in found]

    def left(self) -> Ints:
        """The rows that the model cannot code at the chosen level, least sure first."""
        book = self.codebook
        rows = reach(self.learnt, self.level).left if self.learnt else book.rows[:0]
        return rows[~np.isin(rows, np.append(book.rows, list(book.skipped)))]

    def card_for(self, row: int) -> Card:
        book, learnt = self.codebook, self.learnt
        ranked, suggested = [], None
        if learnt and learnt.features.point_of[row] >= 0:
            is_sure = len(learnt.coded) >= FEWEST_CHECKS and learnt.calibration.possible.sum() > 1
            ranked = [(code, chance if is_sure else nan) for code, chance in learnt.likeliest(row)]
            top = () if ranked[0][0] is None else (ranked[0][0],)
            suggested = top if learnt.by_user[row] else learnt.answer(row)
        known = {code for code, _ in ranked}
        rest = [(code, nan) for code in (*range(len(book.codes)), None) if code not in known]
        return Card(row, book, (*ranked, *rest), suggested, book.answer(row))

    def _is_dealt_with(self, row: int) -> bool:
        shown, book = self.card, self.codebook
        return shown is None or row == shown.row or book.answer(shown.row) != shown.own

    def _follow(self, before: Coding, book: int, row: int | None) -> None:
        change = Change.WORK | Change.CARD
        if book != self.book or len(before.codebooks) != len(self.coding.codebooks):
            is_same_book = len(before.codebooks) == len(self.coding.codebooks)
            self._turn_to(book)
            self._row, change = row if is_same_book else None, ~Change.PROJECT
        elif not _only_gained_codes(before.codebooks[book], self.codebook):
            self.learnt, self.judged, self.is_waiting = None, None, True
            self._deal(row)
            change |= Change.MODEL | Change.FIGURES
        else:
            self._deal(row)
        self._announce(change)

    def _turn_to(self, book: int) -> None:
        self.book, self.queue = min(book, len(self.coding.codebooks) - 1), "best"
        self.learnt = self.judged = self.card = self._row = None
        self.is_waiting, self.problem, self.news = True, "", ""

    def _deal(self, row: int | None = None) -> None:
        if row is None and not self.is_waiting:
            row = next(iter(self._queued()), None)
        self._row = row
        self.card = None if row is None or self.is_waiting else self.card_for(row)

    def _queued(self) -> Iterable[int]:
        if self.queue == "doubted":
            return self.doubted()
        if self.queue == "left" and self.learnt:
            return map(int, self.left()[:1])
        if self.queue == "random" and self.learnt:
            return map(int, random_rows(self.learnt.features.order, self.codebook, 1)[1])
        return queue.next_rows(self.coding, self.book, self.learnt)


def _only_gained_codes(old: Codebook, new: Codebook) -> bool:
    return new.names[: len(old.codes)] == old.names and new.several == old.several
