"""A codebook's shares and error rates as a report."""

from collections.abc import Iterator

import numpy as np

from ... import __version__
from ...clustering.describe.findings import bands_for
from ...coding.assess import LEVELS, Assessment, assess, reach
from ...coding.findings import (
    AS_CODED,
    accuracy_sentence,
    curve_chart,
    share_chart,
    themes_of,
    with_interval,
)
from ...coding.learn import Learnt
from ...documents.blocks import (
    Block,
    Document,
    Heading,
    Highlight,
    Highlights,
    Paragraph,
    Quotation,
    TextTable,
)
from ...findings.sections import breakdown_blocks, report_breakdowns
from ...messages import counted, percent

_MOST_CONFUSIONS = 8
_EXAMPLES, _QUOTED_CODES = 2, 40


def coding_document(learnt: Learnt, include_texts: bool = False) -> Document:
    """Without `include_texts`, no row's text or key is in it."""
    figures, dataset = assess(learnt), learnt.coding.dataset
    notices = [each.text for each in learnt.all_notices if include_texts or not each.private]
    blocks: list[Block] = [
        *_opening(learnt, figures, include_texts),
        Heading("Codes"),
        share_chart(learnt, figures),
        _codes(figures),
        *_breakdowns(learnt, include_texts),
        *(_errors(learnt, figures) if figures.accuracy else ()),
        *(_examples(learnt) if include_texts else ()),
        Heading("Methods"),
        Paragraph(methods(learnt, figures)),
        *(Paragraph(notice, "note") for notice in notices),
    ]
    return Document(f"Codes in {dataset.source}", blocks, f"Codebook: {learnt.codebook.name}")


def methods(learnt: Learnt, figures: Assessment) -> str:
    book, embedder = learnt.codebook, learnt.coding.embedding.embedder
    inputs = "the rows' numbers"
    if embedder:
        inputs = f"pieces of words and text vectors from {embedder.description}"
    text = (
        f"{counted(len(book.rows), 'row')} of {len(learnt.given):,} had been coded by hand, with "
        f"{'one or more' if book.several else 'one'} of {counted(len(book.codes), 'code')}. The "
        f"others were coded in Blanket Desktop {__version__}, by ridge regression on {inputs}."
    )
    if figures.accuracy is None:
        return f"{text} {accuracy_sentence(learnt, figures)}"
    return (
        f"{text} Accuracy, precision and recall are from {figures.checked:,} of the hand-coded "
        "rows that count as a random sample, each predicted by a model that had not seen it and "
        "weighted to match the confidences of the model's own rows, with "
        "Wilson intervals widened for the overlap of those models. The errors in those rows "
        "correct each code's share (prediction-powered inference; Angelopoulos et al., 2023)."
    )


def _opening(learnt: Learnt, figures: Assessment, include_texts: bool) -> Iterator[Block]:
    if include_texts:
        warning = "This report quotes rows. Share it only with people who may see the data."
        yield Paragraph(warning, "warning")
    else:
        yield Paragraph("The rows' texts and keys are left out.", "note")
    yield Paragraph(accuracy_sentence(learnt, figures), "plain" if figures.accuracy else "warning")
    numbers = {
        "coded by hand": f"{learnt.by_user.sum():,}",
        "coded by the model": f"{np.count_nonzero(learnt.sources == 'predicted'):,}",
    }
    if figures.accuracy:
        value, low, high = map(percent, figures.accuracy)
        what = "with every code right" if learnt.codebook.several else "right"
        numbers[f"{what} ({low} to {high})"] = value
    if figures.f1 is not None and learnt.codebook.several:
        numbers["micro F1, over single codes"] = f"{figures.f1:.2f}"
    yield Highlights([Highlight(value, name, stressed=True) for name, value in numbers.items()])


def _codes(figures: Assessment) -> TextTable:
    codes = sorted(
        figures.codes, key=lambda code: -(code.share.value if code.share else code.count)
    )
    rows = [
        [
            c.name,
            f"{c.count:,}",
            f"{c.by_user:,}",
            *map(with_interval, (c.share, c.precision, c.recall)),
        ]
        for c in codes
    ]
    return TextTable(
        ["Code", "Rows", "By hand", "Share", "Precision", "Recall"],
        rows,
        note="Quote the share, which is corrected for the model's errors, and not the count of "
        "rows. Precision is how often the model is right when it gives a code; recall is how many "
        "of a code's rows it finds. The 95% intervals are in brackets, and a dash means that the "
        "random rows cannot tell.",
    )


def _breakdowns(learnt: Learnt, include_texts: bool) -> Iterator[Block]:
    dataset, choices = learnt.coding.dataset, learnt.codebook.breakdowns
    wanted = [(themes_of(learnt), bands_for(dataset, choice)) for choice in choices]
    made = report_breakdowns(wanted, not include_texts, (dataset.roles.key, dataset.roles.text))
    for choice, found in zip(choices, made, strict=True):
        if isinstance(found, Paragraph):
            yield found
        else:
            heading, *rest = breakdown_blocks(found, choice.shown)
            yield from (heading, Paragraph(AS_CODED, "note"), *rest)


def _errors(learnt: Learnt, figures: Assessment) -> Iterator[Block]:
    yield Heading("How far to trust the model")
    reaches = [reach(learnt, level) for level in LEVELS]
    yield TextTable(
        ["Accuracy wanted", "Rows that reach it", "Rows left for you"],
        [[percent(each.level), f"{each.reached:,}", f"{len(each.left):,}"] for each in reaches],
        note="The model's surest rows, taken together, are expected to be right this often.",
    )
    if len(figures.curve) > 1:
        yield curve_chart(figures)
    if confusions := figures.confusions[:_MOST_CONFUSIONS]:
        yield TextTable(
            ["Coded by hand as", "The model would give", "Rows"],
            [[each.given, each.predicted, f"{each.count:,}"] for each in confusions],
            title="Codes that get confused",
            labels=2,
        )


def _examples(learnt: Learnt) -> Iterator[Block]:
    themes, dataset = themes_of(learnt), learnt.coding.dataset
    yield Heading("Examples")
    for name, rows in list(zip(themes.names, themes.rows, strict=True))[:_QUOTED_CODES]:
        yield Heading(name, 2)
        for row in rows[np.argsort(-learnt.confidence[rows], kind="stable")[:_EXAMPLES]]:
            who = "by hand" if learnt.by_user[row] else "by the model"
            yield Quotation(dataset.label(row), f"{dataset.keys[row]}, coded {who}")
