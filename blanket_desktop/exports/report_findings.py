"""What a clustering's report leads with: themes, notes, quotations, breakdowns and Table 1."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from ..clustering.describe.disclosure import Disclosure
from ..clustering.describe.findings import bands_for, nodes_of, table_of, themes_at, told_apart
from ..clustering.describe.quality import describe_stability
from ..clustering.describe.quotations import quotations
from ..clustering.embedding import BY_HAND
from ..clustering.result import Clustering
from ..clustering.tree import ROOT
from ..documents.blocks import Block, Bullets, Heading, Paragraph, Quotation, Span, Text
from ..findings.breakdown import Breakdown, BreakdownChoice
from ..findings.charts import MOST_ROWS, size_chart
from ..findings.sections import breakdown_blocks, report_breakdowns, table_one_blocks
from ..findings.sentences import findings, outcomes, sentences
from ..findings.table_one import TableOne, summarise
from ..findings.tables import breakdown_title
from ..findings.themes import Themes
from ..messages import counted, percent, series

_QUOTATIONS, _NAMED_PARTS, _LEADING = 3, 4, 3


class Findings:
    """With a `disclosure`, there are no quotations, and small counts are protected."""

    def __init__(
        self, result: Clustering, title: Callable[[int], str], disclosure: Disclosure | None
    ) -> None:
        self._result, self._title, self._disclosure = result, title, disclosure
        self.themes = self._themes_at(1)

    def blocks(self) -> Iterator[Block]:
        yield from (Heading("Main findings"), Bullets(list(self._summary())))
        yield size_chart(self.themes)
        yield from self._overall()
        if self._table_one is not None:
            yield from (Heading("Who is in each cluster"), *table_one_blocks(self._table_one))
        if descriptions := list(self._descriptions()):
            yield from (Heading(f"The {self.themes.kind}s"), *descriptions)
        for choice, found in self._breakdowns:
            yield from (
                [found] if isinstance(found, Paragraph) else breakdown_blocks(found, choice.shown)
            )

    def _themes_at(self, level: int) -> Themes:
        result, themes = self._result, themes_at(self._result, level)
        nodes = nodes_of(result, themes)
        return replace(themes, names=told_apart(result, nodes, list(map(self._title, nodes))))

    def _summary(self) -> Iterator[Text]:
        result, themes = self._result, self.themes
        total, reasons = len(themes.base), result.embedding.set_aside.values()
        aside = len(result.dataset) - total
        is_unread = result.dataset.kind == "texts" and BY_HAND not in reasons
        why = "had no usable text" if is_unread else "were set aside"
        count = len(themes) - themes.apart
        yield (
            f"{total:,} {themes.noun} fall into {counted(count, themes.kind)}"
            + "".join(
                f", apart from {size:,} under “{name}”"
                for name, size in zip(themes.names[count:], themes.sizes[count:], strict=True)
            )
            + "."
            + f" Another {aside:,} {why}, and are in no figure here." * bool(aside)
        )
        largest = [
            f"“{themes.names[at]}” ({percent(themes.sizes[at] / total)}"
            + f" of all {total:,}" * (not at)
            + ")"
            for at in range(min(count, _LEADING))
        ]
        if len(largest) > 1:
            lead = "The largest" if count > _LEADING else "They"
            yield f"{lead} are {series(largest)}."
        shaky = sum(describe_stability(each) != "stable" for each in result.stability.values())
        if 0 < shaky < len(result.stability):
            yield (
                f"{shaky} of the {themes.kind}s changed when the analysis was repeated on part of "
                f"the {themes.noun}, so their sizes are rough; see Scores."
            )
        yield from outcomes(self._table_one) if self._table_one else ()
        for _, found in self._breakdowns:
            if isinstance(found, Breakdown) and findings(found):
                # In one piece, so that a trend is never quoted without its caution.
                said = " ".join(sentences(found, most=2))
                yield Span(f"{breakdown_title(found)}. ", "bold"), said

    @cached_property
    def _table_one(self) -> TableOne | None:
        dataset, protect = self._result.dataset, self._disclosure is not None
        if dataset.kind != "measurements":
            return None
        # A breakdown has those columns' blanks, and may need to hide other counts of them.
        blanks_elsewhere = [each.column for each in self._result.breakdowns if protect]
        themes = self.themes.first(MOST_ROWS)
        return summarise(themes, table_of(dataset), protect).without_blanks(blanks_elsewhere)

    @cached_property
    def _breakdowns(self) -> list[tuple[BreakdownChoice, Breakdown | Paragraph]]:
        """Each, or why it is left out."""
        dataset, choices = self._result.dataset, self._result.breakdowns
        summaries = self._table_one.summaries if self._table_one else ()
        made = report_breakdowns(
            [(self._themes_at(each.level), bands_for(dataset, each)) for each in choices],
            self._disclosure is not None,
            (dataset.roles.key, dataset.roles.text),
            [each.counts for each in summaries if each.counts],
        )
        table = table_of(dataset)
        return [
            (choice, replace(found, table=table) if isinstance(found, Breakdown) else found)
            for choice, found in zip(choices, made, strict=True)
        ]

    def _overall(self) -> Iterator[Block]:
        """What belongs to no theme."""
        yield from self._notes([ROOT], ROOT)
        leaf_of = self._result.tree.leaf_of
        yield from map(self._quotation, (item for item in self._starred if leaf_of[item] < 0))

    def _descriptions(self) -> Iterator[Block]:
        result, tree, themes = self._result, self._result.tree, self.themes
        has_texts = self._disclosure is None and result.dataset.kind != "measurements"
        for at, node in enumerate(nodes_of(result, themes)):
            inside = range(node, tree.end[node])
            starred = [item for item in self._starred if tree.leaf_of[item] in inside]
            is_leading = at < min(MOST_ROWS, len(themes) - themes.apart)
            count = _QUOTATIONS * (has_texts and is_leading)
            own = [
                *(self._notes(list(inside), node) if node != ROOT else ()),
                *map(self._quotation, quotations(result, node, count, starred)),
            ]
            if own or (is_leading and result.dataset.kind != "measurements"):
                yield from (Heading(themes.names[at], 2), self._size(node, at), *own)

    def _size(self, node: int, at: int) -> Paragraph:
        tree, themes = self._result.tree, self.themes
        size, total = tree.sizes[node], len(themes.base)
        text = f"{size:,} of the {total:,} {themes.noun} ({percent(size / total)})."
        parts = sorted(tree.children(node).tolist(), key=lambda part: -tree.sizes[part])
        titled = (part for part in parts if self._title(part) == self._result.titles[part])
        if named := [
            f"“{self._title(n)}” ({tree.sizes[n]:,})" for n in islice(titled, _NAMED_PARTS)
        ]:
            lead = "Among its parts" if len(named) < len(parts) else "Its parts"
            text += f" {lead}: {'; '.join(named)}."
        return Paragraph(Span(text, "faint", themes.colours[at], target=f"n{node}"))

    def _notes(self, nodes: list[int], top: int) -> Iterator[Block]:
        for node in nodes:
            if not (note := self._result.notes.get(node)):
                continue
            if self._disclosure and not self._disclosure.may_show_note(note):
                yield Paragraph("A note is left out: it quotes an item or names someone.", "note")
            else:
                about = "Note: " if node == top else f"Note on “{self._title(node)}”: "
                yield Paragraph((Span(about, "bold"), note))

    @cached_property
    def _starred(self) -> list[int]:
        return [] if self._disclosure else sorted(self._result.starred)

    def _quotation(self, item: int) -> Quotation:
        """With its key, so that it can be found again, and a star if the user chose it."""
        dataset = self._result.dataset
        key = dataset.keys[item] if dataset.has_keys else f"Row {dataset.keys[item]}"
        return Quotation(dataset.label(item), key + " ★" * (item in self._result.starred))
