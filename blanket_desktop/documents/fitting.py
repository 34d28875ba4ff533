"""Cuts and groups a document's blocks so that each fits a page, in HTML and Word alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ..figures.figure import Figure
from ..figures.files import Picture, picture
from ..figures.layout import page_parts
from .blocks import Block, Text, TextTable, spans

PAGE_WIDTH = 482
"""In points: the text of an A4 or a Letter page."""

_SIZES = (9, 8, 7.5)
_WIDEST_WORD, _WIDEST_LINE, _ROWS_KEPT_WHOLE = 14, 34, 20
_WIDEST_HEADING, _PADDING = 10, 8


@dataclass(frozen=True)
class FittedTable:
    """`size` is that of its text and `widths` those of its columns, in points."""

    table: TextTable
    size: float
    widths: list[float]

    @property
    def is_short(self) -> bool:
        return len(self.table.rows) <= _ROWS_KEPT_WHOLE

    def is_detail(self, row: Sequence[Text]) -> bool:
        return 1 < len(row) < len(self.widths)

    def is_subheading(self, row: Sequence[Text]) -> bool:
        return len(row) == 1 < len(self.widths)

    def groups(self) -> list[list[Sequence[Text]]]:
        """The rows that no page break may part."""
        groups: list[list[Sequence[Text]]] = []
        for row in self.table.rows:
            is_held = groups and self.is_subheading(groups[-1][0]) and not self.is_subheading(row)
            is_held = is_held and len(groups[-1]) <= self.table.held
            if not groups or not (self.is_detail(row) or is_held):
                groups.append([])
            groups[-1].append(row)
        return groups


@dataclass(frozen=True)
class FigureRow:
    """One figure, or two square ones side by side."""

    figures: list[Figure]

    def pictures(self, suffix: str) -> list[tuple[Figure, Picture]]:
        width = PAGE_WIDTH / 2 - _PADDING if _is_small(self.figures[0]) else PAGE_WIDTH
        return [(each, picture(each, suffix, width, titled=False)) for each in self.figures]


def fitted(blocks: Sequence[Block]) -> Iterator[Block | FittedTable | FigureRow]:
    for is_small, same in groupby(blocks, _is_small):
        run = list(same)
        if is_small:
            small = [each for each in run if isinstance(each, Figure)]
            yield from (FigureRow(small[at : at + 2]) for at in range(0, len(small), 2))
            continue
        for block in run:
            if isinstance(block, TextTable):
                yield from _tables(block)
            elif isinstance(block, Figure):
                parts = page_parts(block)
                for number, part in enumerate(parts, 1):
                    title = _part_title(block.title, number, len(parts))
                    caption = block.caption * (number == len(parts))
                    yield FigureRow([replace(part, title=title, caption=caption)])
            else:
                yield block


def _is_small(block: Block) -> bool:
    return (
        isinstance(block, Figure)
        and block.square
        and block.x.kind != "hidden"
        and not block.panels
        and not block.y.names
    )


def _part_title(title: str, number: int, count: int) -> str:
    return f"{title} ({number} of {count})" if title and count > 1 else title


def _tables(table: TextTable) -> Iterator[FittedTable]:
    count = len(table.header)
    table = replace(table, align=(table.align or "l" * table.labels).ljust(count, "r"))
    columns = [
        [table.header[place], *(_written(row[place]) for row in table.rows if len(row) == count)]
        for place in range(count)
    ]
    wanted = np.array([_ems("\n".join(cells).splitlines(), _WIDEST_LINE) for cells in columns])
    least = np.array([_ems(" ".join(cells).split(), _WIDEST_WORD) for cells in columns])
    for place, cells in enumerate(columns):
        # A number stays on one line with its interval, and words get room for a few at a time.
        own = _ems("\n".join(cells[1:]).splitlines(), 9 if table.align[place] == "l" else 10)
        # Marked numbers are bold, and so wider.
        own *= 1.08 if any(_is_bold(row[place]) for row in table.rows if len(row) == count) else 1
        least[place] = max(least[place], own)
        if table.align[place] != "l":  # A long heading wraps before the rows' names do.
            wanted[place] = max(least[place], min(wanted[place], _WIDEST_HEADING))

    def fits(places: list[int], size: float) -> bool:
        return bool((least[places] * size + _PADDING).sum() <= PAGE_WIDTH)

    labels, others = list(range(min(table.labels, count))), list(range(table.labels, count))
    parts = [labels + others]
    while len(parts) < len(others) and not all(
        fits(part, _SIZES[-1 if len(parts) == 1 else 1]) for part in parts
    ):
        parts = [labels + part.tolist() for part in np.array_split(others, len(parts) + 1)]
    size = next((size for size in _SIZES if all(fits(part, size) for part in parts)), _SIZES[-1])
    over = [(place, text) for place, (text, span) in enumerate(table.over) for _ in range(span)]
    over += [(-1, "")] * (count - len(over))
    for number, part in enumerate(parts, 1):
        widths = least[part] * size + _PADDING
        more = np.maximum(wanted - least, 0)[part] * size
        widths += more * np.clip((PAGE_WIDTH - widths.sum()) / max(more.sum(), 1), 0, 1)
        rows = [
            [row[place] for place in part] if len(row) == count else row
            for row in table.rows
            if len(row) in (1, count) or number == 1
        ]
        tops = [(text, len(list(run))) for (_, text), run in groupby(over[at] for at in part)]
        own_table = replace(
            table,
            header=[table.header[place] for place in part],
            rows=rows,
            title=_part_title(table.title, number, len(parts)),
            note=table.note if number == len(parts) else "",
            align="".join(table.align[place] for place in part),
            over=tops if table.over else (),
        )
        yield FittedTable(own_table, size, (widths * PAGE_WIDTH / widths.sum()).tolist())


def _is_bold(text: Text) -> bool:
    return any(span.style == "bold" for span in spans(text))


def _written(text: Text) -> str:
    return "".join("■." * bool(span.swatch) + span.text for span in spans(text))


def _ems(texts: list[str], most: float) -> float:
    """About the width of the widest, in a font like Arial."""
    longest = sorted(set(texts), key=len)[-20:]
    widths = (sum(map(_letter_ems, text[:200])) for text in longest)
    return min(max(widths, default=1), most)


def _letter_ems(letter: str) -> float:
    if letter in " .,:;'()/-fijlrtI":
        return 0.3
    if letter in "%mwMW■":
        return 0.88
    if letter > "⺀" or letter in "▲▼":
        return 1
    return 0.7 if letter.isupper() else 0.58
