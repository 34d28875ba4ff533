"""What the tab shows before its first result: what to do, and then the items as they were read."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from ..widgets.empty_state import EmptyState
from ..widgets.plain import button, label

if TYPE_CHECKING:
    from blanket_desktop.inputs.dataset import Dataset

Command = Callable[[], object]

_PURPOSE = (
    "Open a spreadsheet of texts, measurements or embeddings, or drop it here. Blanket Desktop "
    "sorts its rows into named clusters that you can explore, correct and take back to Excel. "
    "Your data never leaves this computer."
)
_NEXT = "Press Run to sort them into named clusters. The settings as they stand suit most data."
_MOST_MEASUREMENTS = 12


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

    def show_dataset(self, dataset: "Dataset") -> None:
        from blanket_desktop.inputs.wording import counted

        from ..widgets.table import ArrayTable, TableColumn

        columns = [TableColumn("ID", dataset.keys)]
        if dataset.texts.any():
            columns.append(
                TableColumn("Text" if dataset.kind == "texts" else "Name", dataset.texts)
            )
        if dataset.group_names:
            names = (*dataset.group_names, "")
            columns.append(TableColumn("Group", lambda item: names[dataset.groups[item]]))
        if dataset.kind == "measurements" and dataset.table and dataset.roles:
            used = dataset.roles.measurements[:_MOST_MEASUREMENTS]
            columns += [TableColumn(name, dataset.table.texts(name)) for name in used]
        table = ArrayTable()
        table.setAccessibleName("The items to cluster")
        table.set_columns(columns)

        self.forget_dataset()
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(20, 16, 20, 16)
        layout.addWidget(label(f"{counted(len(dataset), 'item')} from {dataset.source}", "title"))
        advice = QHBoxLayout()
        advice.addWidget(label(_NEXT, "muted"), 1)
        advice.addWidget(button("Compare the algorithms", self._compare))
        layout.addLayout(advice)
        layout.addWidget(table, 1)
        self.setCurrentIndex(self.addWidget(page))

    def forget_dataset(self) -> None:
        if (page := self.widget(1)) is not None:
            self.removeWidget(page)
            page.deleteLater()
