"""The parts of a report. All text is plain: nothing in it is ever read as markup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ..figures.figure import Figure


@dataclass(frozen=True)
class Span:
    """A stretch of text with a look of its own. `swatch` puts a square of that colour before it.

    In a browser, a click on it shows `target` in the page's interactive block.
    """

    text: str
    style: Literal["plain", "bold", "italic", "faint", "raised"] = "plain"
    swatch: str = ""
    target: str = ""


Text = str | Span | tuple[str | Span, ...]
"""A newline in it breaks the line."""


@dataclass(frozen=True)
class Heading:
    """Level 1 is a section, under the document's title; the deepest is 3."""

    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: Literal["plain", "note", "warning"] = "plain"


@dataclass(frozen=True)
class Quotation:
    text: str
    source: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]
    numbered: bool = False


@dataclass(frozen=True)
class Highlight:
    figure: str
    detail: str
    title: str = ""
    stressed: bool = False


@dataclass(frozen=True)
class Highlights:
    """A row of large numbers."""

    items: Sequence[Highlight]


@dataclass(frozen=True)
class TextTable:
    """The first `labels` columns hold words and name the rows; the others are aligned as numbers.

    `align` overrides that, with "l", "c" or "r" for each column. The last cell of a short row spans
    the remaining columns: a row of one cell is a subheading, and any other stays with the row
    above. `over` is a header row above `header`, as texts with the number of columns under each.
    A table too wide for the page is cut into several, each with the `labels` columns.
    `held` rows stay on the page of their subheading.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Text]]
    _: KW_ONLY
    title: str = ""
    note: Text = ""
    labels: int = 1
    align: str = ""
    over: Sequence[tuple[str, int]] = ()
    held: int = 1


@dataclass(frozen=True)
class PageBreak:
    pass


@dataclass(frozen=True)
class Interactive:
    """A template of resources/reports, for a browser's screen. Paper and Word show `still`."""

    template: str
    values: Callable[[], Mapping[str, Any]]
    still: Figure


Block = (
    Heading
    | Paragraph
    | Quotation
    | Bullets
    | Highlights
    | TextTable
    | Figure
    | PageBreak
    | Interactive
)


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    subtitle: str = ""


def spans(text: Text) -> list[Span]:
    parts = text if isinstance(text, tuple) else (text,)
    return [part if isinstance(part, Span) else Span(part) for part in parts]


def plain(text: Text) -> str:
    return "".join(span.text for span in spans(text))
