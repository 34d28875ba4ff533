"""The Coding tab's session, with the model brought up to date by hand."""

import numpy as np
import pytest

from blanket_desktop import assess, learn, reach
from blanket_desktop.coding import edits, start
from tests.coded import NAMES, arrived_coded, blobs
from ui.coding.session import Session
from ui.coding.start_page import typed_codes


def teach(session):
    session.take_model(learn(session.coding, session.book))


@pytest.fixture
def session():
    coding, truth = blobs()
    made = Session()
    made.open(arrived_coded(coding, truth, np.arange(0, 1500, 15)), saved=True)
    teach(made)
    return made


def answer(session):
    row = session.card.row
    session.give([row], [NAMES[blobs()[1][row]]])
    return row


def test_a_newer_model_does_not_change_the_row_or_its_keys(session):
    answer(session)
    card = session.card
    teach(session)
    assert session.card is card


def test_the_first_chance_is_the_confidence_that_is_exported(session):
    for row in (1, 2, 3, 4):
        card = session.card_for(row)
        chances = [chance for _, chance in card.options]
        assert card.suggested == (card.options[0][0],) == session.learnt.answer(row)
        assert chances[0] == pytest.approx(session.learnt.confidence[row], abs=1e-4)
        assert chances == sorted(chances, reverse=True) and sum(chances) < 1.001


def test_undo_brings_the_row_back_and_takes_its_new_code_with_it(session):
    row = session.card.row
    session.give([row], ["Stings"])
    assert session.card.row != row and session.is_modified
    session.undo()
    teach(session)
    assert session.card.row == row and session.codebook.names == NAMES
    assert not session.is_modified


def test_a_model_of_merged_codes_is_never_shown(session):
    before = session.coding
    session.apply(edits.merge_codes(before, NAMES[:2]))
    assert session.card is None and session.learnt is None
    assert not session.is_about_now(before, 0)


def test_undo_turns_to_the_codebook_that_it_changes(session):
    row = answer(session)
    session.apply(edits.add_codebook(session.coding, start.from_names(["Mild", "Bad"], "Harm")))
    session.give([5], ["Bad"])
    session.choose_book(0)
    session.undo()
    assert session.codebook.name == "Harm" and not len(session.codebook.rows)
    session.undo()
    assert session.codebook.name == "Event" and row in session.codebook.rows


def test_every_random_row_counts_for_the_figures(session):
    before = assess(session.learnt)
    session.choose_queue("random")
    for _ in range(60):
        answer(session)
    after = assess(learn(session.coding))
    assert after.checked == before.checked + 60


def test_the_rows_left_come_least_sure_first_and_run_out(session):
    session.choose_level(0.8)
    session.choose_queue("left")
    left, done = reach(session.learnt, 0.8).left.tolist(), []
    while session.card:
        done.append(answer(session))
    assert done and done == left


def test_every_doubted_code_is_counted_and_keeps_until_it_is_changed(session):
    coding, truth = blobs()
    rows, slips = np.arange(0, 1500, 3), truth.copy()
    slips[rows[:40]] = (truth[rows[:40]] + 1) % 4
    session.open(arrived_coded(coding, slips, rows))
    teach(session)
    session.choose_queue("doubted")
    card, count = session.card, len(session.doubted())
    assert count > 20 and card.own == (slips[card.row],) != card.suggested
    session.give([card.row], [NAMES[card.own[0]]])
    assert len(session.doubted()) == count - 1


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Food, Parking", ("Food", "Parking")),
        ("Falls, slips\n food \nFOOD = meals", ("Falls, slips", "food")),
        ("Food = meals, drinks", ("Food",)),
        ("", ()),
    ],
)
def test_typed_codes(text, names):
    assert typed_codes(text).names == names
