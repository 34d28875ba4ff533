"""The boxes that define an outcome and its checks, for the study and for new patients alike."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QStandardItemModel
from PySide6.QtWidgets import QFormLayout, QStyledItemDelegate

from ...columns.offer_box import CutoffBox, OfferBox
from ...columns.offers import Offer, offer_for
from ...inputs.reading import Reading
from ...inputs.source import Source
from .offers import positive_ticks, score_ticks, site_offer, smaller_ticks, subgroup_ticks


class TicksBox(OfferBox):
    """Any number of the offer's values are ticked, and choosing one turns its tick over."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.box.setItemDelegate(QStyledItemDelegate(self.box))  # The box's own draws no ticks.
        self.box.setStyleSheet("QComboBox { placeholder-text-color: palette(text); }")

    def show_offer(self, offer: Offer | None, otherwise: str = "None") -> None:
        ticked = [offer.values.get(name, name) for name in offer.current] if offer else []
        super().show_offer(offer, ", ".join(ticked) or otherwise)
        if offer and isinstance(model := self.box.model(), QStandardItemModel):
            for place, name in enumerate(offer.values):
                model.item(place).setCheckState(Qt.CheckState(2 * (name in offer.current)))
                model.item(place).setSizeHint(QSize(0, self.fontMetrics().height() + 7))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # In a closed box, the wheel, an arrow or a letter would turn a tick over unseen.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_typed = event.text().isprintable() and event.text()
            if is_typed or Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown:
                self.box.showPopup()
                return True
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _answer(self, place: int) -> None:
        self.box.setCurrentIndex(-1)
        super()._answer(place)


_BOXES: dict[str, tuple[type[OfferBox], Callable[[Reading], Offer | None]]] = {
    "outcome": (OfferBox, partial(offer_for, option="outcome_column")),
    "positive": (TicksBox, positive_ticks),
    "cutoff": (CutoffBox, partial(offer_for, option="outcome_cutoff")),
    "id": (OfferBox, partial(offer_for, option="id_column")),
    "subgroups": (TicksBox, subgroup_ticks),
    "site": (OfferBox, site_offer),
    "smaller": (TicksBox, smaller_ticks),
    "score": (TicksBox, score_ticks),
}


class Controls:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.boxes: dict[str, OfferBox] = {}
        self._forms: dict[str, QFormLayout] = {}

    def form(self, *names: str) -> QFormLayout:
        form = QFormLayout()
        form.setVerticalSpacing(5)
        for name in names:
            box = self.boxes[name] = _BOXES[name][0](self._source)
            form.addRow(box.caption, box)
            self._forms[name] = form
        return form

    def show_reading(self, reading: Reading | None) -> None:
        for name, box in self.boxes.items():
            offer = _BOXES[name][1](reading) if reading and reading.table else None
            box.show_offer(offer)
            self._forms[name].setRowVisible(box, offer is not None)
