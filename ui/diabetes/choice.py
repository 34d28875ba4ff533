"""A labelled choice among names that come from the user's table."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QGridLayout

from ..widgets.editors import Editor
from ..widgets.plain import label, tooltip


class Choice(QComboBox):
    """It adds itself as the next row of `grid`. `nothing` names the entry that stands for None."""

    def __init__(self, grid: QGridLayout, caption: str, help: str, nothing: str = "") -> None:
        super().__init__(minimumContentsLength=8, placeholderText="Choose…")
        self._nothing = nothing
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(caption)
        self.setToolTip(tooltip(help))
        row = grid.rowCount()
        grid.addWidget(label(caption, wrap=False), row, 0)
        grid.addWidget(Editor(self), row, 1)
        grid.setColumnStretch(1, 1)

    def offer(self, names: Sequence[str], chosen: str | None) -> None:
        self.clear()
        entries: list[str | None] = [None, *names] if self._nothing else [*names]
        for name in entries:
            self.addItem(name or self._nothing, name)
        self.setCurrentIndex(entries.index(chosen) if chosen in entries else -1)
        self.setEnabled(bool(names))
