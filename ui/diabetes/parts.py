"""Small pieces that several pages of the Diabetes tab share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from blanket_desktop.diabetes.wording import Headline
from blanket_desktop.documents.blocks import TextTable, plain
from blanket_desktop.figures.figure import Figure

from ..views.figure import FigureView
from ..widgets.plain import Role, label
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
        # Equal shares of a row, however long a column's name is.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.set_leading(leading)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(12, 8, 12, 8)
        self.body.setSpacing(3)

    def set_leading(self, leading: bool) -> None:
        border = "2px solid palette(accent)" if leading else "1px solid palette(mid)"
        self.setStyleSheet(
            f"Card {{ background: palette(base); border: {border}; border-radius: 8px; }}"
        )


class Tile(Card):
    """A question and its answer, which is stressed only if it is good news."""

    def __init__(self, size: Role = "figure") -> None:
        super().__init__()
        self.title = label(role="heading")
        self.figure = label(role=size)
        self.detail = label(role="muted")
        for line in (self.title, self.figure, self.detail):
            self.body.addWidget(line)
        self.body.addStretch()

    def show_headline(self, headline: Headline) -> None:
        self.title.setText(headline.title)
        self.figure.setText(headline.figure)
        self.detail.setText(headline.detail)
        self.set_leading(headline.is_success)
        self.figure.setProperty("doubtful", not headline.is_success)
        self.figure.style().polish(self.figure)


class ChartCard(Card):
    """Hidden while it has no figure. With `hugs`, it is as high as its figure needs."""

    def __init__(self, hugs: bool = False) -> None:
        super().__init__()
        self.title, self.caption = label(role="heading"), label(role="muted")
        self.view = FigureView(hugs=hugs)
        if not hugs:
            self.view.setMinimumHeight(250)
        self.body.addWidget(self.title)
        self.body.addWidget(self.view, 100)
        self.body.addWidget(self.caption)
        self.body.addStretch(1)

    def show_figure(self, figure: Figure | None) -> None:
        self.setVisible(figure is not None)
        self.title.setText(figure.title if figure else "")
        self.caption.setText(figure.caption if figure else "")
        self.view.show_figure(figure)


class FigureTable(ArrayTable):
    """A short table of figures at its full height, which can be copied but not sorted."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSortingEnabled(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(False)

    def show_table(self, table: TextTable, fitted: tuple[int, ...] = (0,)) -> None:
        """The `fitted` columns are as wide as their content; the others share the rest."""
        self.set_columns(
            [
                TableColumn(title, [plain(row[place]) for row in table.rows])
                for place, title in enumerate(table.header)
            ]
        )
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for place in fitted:
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)
        self.ensurePolished()
        rows = self.verticalHeader().defaultSectionSize() * len(table.rows)
        self.setFixedHeight(header.sizeHint().height() + rows + 2 * self.frameWidth())
        # Narrower than this, figures would be cut short; the page scrolls instead.
        widths = [self.sizeHintForColumn(place) for place in range(len(table.header))]
        shared = [width for place, width in enumerate(widths) if place not in fitted]
        self.setMinimumWidth(sum(widths) - sum(shared) + max(shared) * len(shared))
