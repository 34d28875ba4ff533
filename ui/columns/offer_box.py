"""A drop-down list that shows an offer, and corrects the source when one of it is chosen."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit

from blanket_desktop.errors import BlanketError
from blanket_desktop.spelling.numbers import plain_number, quantity

from ..inputs.source import Source
from ..widgets.editors import Editor
from ..widgets.plain import label, tooltip
from .offers import Offer

_WIDEST_LIST = 520


def narrow_box(name: str, editable: bool = False) -> QComboBox:
    """Its width does not follow its entries, which are the user's and may be whole questions."""
    box = QComboBox(minimumContentsLength=6, editable=editable, maxVisibleItems=16)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    if editable:  # Or a typed 99 would be completed to 999.
        box.setCompleter(None)  # type: ignore[arg-type]
    box.setAccessibleName(name)
    return box


def fill(box: QComboBox, texts: list[str]) -> None:
    box.clear()
    box.addItems(texts)
    widths = map(box.fontMetrics().horizontalAdvance, texts[:100])
    box.view().setMinimumWidth(min(max(widths, default=0) + 36, _WIDEST_LIST))


class OfferBox(Editor):
    """Put `caption` beside it; both are hidden while there is no offer."""

    def __init__(self, source: Source, editable: bool = False) -> None:
        self.box = narrow_box("", editable)
        super().__init__(self.box)
        self.caption = label(wrap=False)
        self._source = source
        self._offer: Offer | None = None
        self.box.activated.connect(self._answer)

    def show_offer(self, offer: Offer | None, otherwise: str = "Choose…") -> None:
        before, self._offer = self._offer, offer
        for widget in (self, self.caption):
            widget.setVisible(offer is not None)
        if offer is None:
            return
        self.caption.setText(offer.title)
        self.box.setAccessibleName(offer.title)
        self.box.setToolTip(tooltip(offer.help))
        self.box.setPlaceholderText(otherwise)
        if before is None or list(before.values.items()) != list(offer.values.items()):
            fill(self.box, list(offer.values.values()))
        keys = list(offer.values)
        self.box.setCurrentIndex(keys.index(offer.current) if offer.current in keys else -1)
        self.box.setEnabled(bool(keys))

    def _answer(self, place: int) -> None:
        if offer := self._offer:
            self._source.correct(offer.answer(self._source.request, list(offer.values)[place]))


class CutoffBox(OfferBox):
    """Its answer is a number, which is typed."""

    def __init__(self, source: Source) -> None:
        super().__init__(source, editable=True)
        self.box.setStyleSheet("QComboBox::down-arrow { image: none; }")
        self.line = self.box.lineEdit() or QLineEdit()
        self.line.editingFinished.connect(self._finish)

    def show_offer(self, offer: Offer | None, otherwise: str = "Such as 6.5") -> None:
        super().show_offer(offer and replace(offer, values={}), otherwise)
        self.box.setEnabled(True)
        self.line.setPlaceholderText(otherwise)
        self.line.setText(
            plain_number(offer.current) if offer and offer.current is not None else ""
        )

    def _finish(self) -> None:
        if self._offer is None or not self.line.isModified():
            return
        self.line.setModified(False)
        text = self.line.text().strip()
        written = quantity(text)
        readings = written.readings if written and not (written.unit or written.bound) else {}
        # A point is a decimal point, while 1,200 may be either.
        values = {readings["."]} if "," not in text and "." in readings else set(readings.values())
        if len(values) == 1 or not text:
            self._source.correct(self._offer.answer(self._source.request, next(iter(values), None)))
        else:
            problem = f"Type the cut-off as a plain number, such as 6.5 or 1200, and not “{text}”."
            self._source.failed.emit(BlanketError(problem))
