"""Pages behind a row of tabs."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

_CORNERS = Qt.Corner.TopLeftCorner, Qt.Corner.TopRightCorner
_LAYOUT, _NEW_ROOM = QEvent.Type.LayoutRequest, (QEvent.Type.Resize, QEvent.Type.Show)


class TabPages(QTabWidget):
    """Qt's own repaints all of itself, and so does each one around it, when any label changes."""

    _laid_out_for: object = None

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == _LAYOUT:
            before, self._laid_out_for = self._laid_out_for, self._needs()
            if before == self._laid_out_for:
                return True
        elif kind in _NEW_ROOM:
            self._laid_out_for = None
        return super().event(event)

    def tabInserted(self, index: int) -> None:
        """A hidden page would keep the sizes that it measured before it had the window's style."""
        if page := self.widget(index):
            for part in page.findChildren(QWidget):
                part.updateGeometry()
            for layout in page.findChildren(QLayout):
                layout.invalidate()

    def _needs(self) -> object:
        parts = filter(None, (self.tabBar(), *map(self.cornerWidget, _CORNERS)))
        return self.minimumSizeHint(), [(part.sizeHint(), part.isHidden()) for part in parts]
