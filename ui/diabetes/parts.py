"""Small pieces that several pages of the Diabetes tab share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QLayout, QScrollArea, QVBoxLayout, QWidget

from blanket_desktop.diabetes.wording import TextTable

from ..widgets.table import ArrayTable, TableColumn


class ScrollingPage(QScrollArea):
    """Add the page's content to `column`."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        self.column = QVBoxLayout(content)
        self.column.setContentsMargins(14, 12, 14, 12)
        self.column.setSpacing(8)
        self.setWidget(content)


class Card(QFrame):
    """A framed group; add its content to `body`. A leading card has the accent's border."""

    def __init__(self, leading: bool = False) -> None:
        super().__init__()
        border = "2px solid palette(accent)" if leading else "1px solid palette(mid)"
        self.setStyleSheet(
            f"Card {{ background: palette(base); border: {border}; border-radius: 8px; }}"
        )
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(12, 8, 12, 8)
        self.body.setSpacing(3)


class FigureTable(ArrayTable):
    """A short table of figures at its full height, which can be copied but not sorted."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSortingEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(False)

    def show_table(self, table: TextTable) -> None:
        self.set_columns(
            [
                TableColumn(title, [row[place] for row in table.rows])
                for place, title in enumerate(table.header)
            ]
        )
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.ensurePolished()
        rows = self.verticalHeader().defaultSectionSize() * len(table.rows)
        self.setFixedHeight(header.sizeHint().height() + rows + 2 * self.frameWidth())
        # Narrower than this, figures would be cut short; the page scrolls instead.
        widths = [self.sizeHintForColumn(place) for place in range(len(table.header))]
        self.setMinimumWidth(widths[0] + max(widths[1:]) * (len(widths) - 1))


def empty_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
