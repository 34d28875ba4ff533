"""What the tab shows before its first result: what to do, and then the items as they were read."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.messages import counted

from ..widgets.empty_state import EmptyState
from ..widgets.plain import button, label
from ..widgets.table import ArrayTable
from .parts.item_columns import group_columns, item_columns, measurement_columns
from .parts.layouts import column, row

Command = Callable[[], object]

_PURPOSE = (
    "Open a spreadsheet of texts, measurements or embeddings, or drop it here. Blanket Desktop "
    "sorts its rows into named clusters that you can explore, correct and take back to Excel. "
    "Your data never leaves this computer."
)
_NEXT = "Press Run to sort them into named clusters. The settings as they stand suit most data."


class StartPage(QStackedWidget):
    def __init__(self, open_example: Command, browse: Command, compare: Command) -> None:
        super().__init__()
        self._compare = compare
        self.welcome = EmptyState(
            "Find the clusters in your data",
            _PURPOSE,
            [("Open the ICD-9 example", open_example), ("Open your own file…", browse)],
        )
        self.addWidget(self.welcome)

    def show_dataset(self, dataset: Dataset) -> None:
        table = ArrayTable()
        table.setAccessibleName("The items to cluster")
        table.set_columns(
            [*item_columns(dataset), *measurement_columns(dataset), *group_columns(dataset)]
        )

        self.forget_dataset()
        page = QWidget()
        title = label(f"{counted(len(dataset), 'item')} from {dataset.source}", "title")
        advice = row((label(_NEXT, "muted"), 1), button("Compare the algorithms", self._compare))
        page.setLayout(column(title, advice, (table, 1), margin=18))
        self.setCurrentIndex(self.addWidget(page))

    def forget_dataset(self) -> None:
        if (page := self.widget(1)) is not None:
            self.removeWidget(page)
            page.deleteLater()
