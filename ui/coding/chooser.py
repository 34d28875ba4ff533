"""The list from which a row's code is chosen."""

from math import isnan

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from blanket_desktop.clustering.items.codes import NONE_OF_THESE, code_key
from blanket_desktop.messages import percent

from ..widgets.layouts import column
from ..widgets.plain import label, tooltip
from ..widgets.theme import colours
from .session import Card

Key = Qt.Key
KEY, NAME, NOTE = range(3)
_DIGITS = 9
_MOVES = {Key.Key_Up: -1, Key.Key_Down: 1, Key.Key_PageUp: -9, Key.Key_PageDown: 9}


class Chooser(QWidget):
    """Every key goes to `field`. `chosen` gives names, of which one may be new; none is "none"."""

    chosen = Signal(list)
    skipped = Signal()
    undone = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.card: Card | None = None
        self._listed: list[str] = []
        self._ticked: list[str] = []
        self.field = QLineEdit(placeholderText="Type to find a code, or to add one")
        self.field.setAccessibleName("Find or add a code")
        self.field.setToolTip(tooltip("For a code that starts with a digit, type / first."))
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Codes, likeliest first")
        self.list.setUniformRowHeights(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setStyleSheet("QTreeView::item { padding: 5px 4px; }")
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(10)
        header.resizeSection(KEY, 30)
        self.description = label(role="muted")
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.description.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.setLayout(column(self.field, (self.list, 1), self.description))
        self.setFocusProxy(self.field)
        self.field.installEventFilter(self)
        self.field.textEdited.connect(self._fill)
        self.list.itemClicked.connect(lambda item: self._pick(self.list.indexOfTopLevelItem(item)))
        self.list.currentItemChanged.connect(self._describe)

    @property
    def highlighted(self) -> str | None:
        place = self.list.currentIndex().row()
        return self._listed[place] if 0 <= place < len(self._listed) else None

    @property
    def listed(self) -> list[str]:
        return list(self._listed)

    def show_card(self, card: Card | None) -> None:
        before, self.card = self.card, card
        if card is before:
            return
        answer = card and (card.suggested if card.own is None else card.own)
        self._ticked = [card.book.names[code] for code in answer] if card and answer else []
        self.field.clear()
        self._fill()

    def accept(self) -> None:
        if self.card and self.card.book.several and self._ticked and not self._typed:
            self.chosen.emit(list(self._ticked))
        elif (name := self.highlighted) and self._typed:
            self._pick(self._listed.index(name))
        elif name:
            self.chosen.emit([name] * (name != NONE_OF_THESE))

    def choose_none(self) -> None:
        if self.card:
            self.chosen.emit([])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        steps = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
        if event.type() == QEvent.Type.ShortcutOverride:
            # They are left to the window's menu, unless there is typing to undo.
            return not self.field.text() and any(map(event.matches, steps))
        return event.type() == QEvent.Type.KeyPress and self._press(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.card:
            self._fill()

    @property
    def _typed(self) -> str:
        return " ".join(self.field.text().removeprefix("/").split())

    def _press(self, event: QKeyEvent) -> bool:
        key, text, is_empty = event.key(), event.text(), not self.field.text()
        if key in _MOVES:
            self._highlight(self.list.currentIndex().row() + _MOVES[Key(key)])
        elif key == Key.Key_Escape:
            self.field.clear()
            self._fill()
        elif is_empty and key == Key.Key_Left:
            if not event.isAutoRepeat():
                self.undone.emit()
        elif key in (Key.Key_Return, Key.Key_Enter):
            # A key that is held down would code rows that nobody has read.
            if not event.isAutoRepeat():
                self.accept()
        elif not (is_empty and (text.isdecimal() or key in (Key.Key_Right, Key.Key_Space))):
            return False
        elif self.card is None or event.isAutoRepeat():
            pass
        elif key == Key.Key_Right:
            self.skipped.emit()
        elif key == Key.Key_Space:
            if self.card.book.several and self.highlighted:
                self._pick(self.list.currentIndex().row())
        elif not int(text):
            self.choose_none()
        else:
            codes = [place for place, name in enumerate(self._listed) if name != NONE_OF_THESE]
            if int(text) <= len(codes):
                self._pick(codes[int(text) - 1])
        return True

    def _pick(self, place: int) -> None:
        name = self._listed[place]
        if name == NONE_OF_THESE or not (self.card and self.card.book.several):
            self.chosen.emit([name] * (name != NONE_OF_THESE))
        else:
            if name not in self._ticked:
                self._ticked.append(name)
            elif not self._typed:
                self._ticked.remove(name)
            self.field.clear()
            self._fill()
            # With nothing ticked, Enter must not give the code that was just taken off.
            self._highlight(self._listed.index(name if self._ticked else NONE_OF_THESE))
        self.field.setFocus()

    def _fill(self) -> None:
        self._listed = []
        self.list.clear()
        if (card := self.card) is None:
            return
        book, typed = card.book, self._typed
        own = [] if card.own is None else [book.names[c] for c in card.own] or [NONE_OF_THESE]
        notes = {
            NONE_OF_THESE if code is None else book.names[code]: _chance(chance)
            for code, chance in card.options
        }
        notes |= {name: f"your code  {notes[name]}".strip() for name in own}
        notes |= {name: "new code" for name in self._ticked if name not in notes}
        names = _matching(list(notes), typed)
        if code_key(typed) and code_key(typed) not in map(code_key, names):
            names.append(typed)
        digits, items, muted = iter(range(1, _DIGITS + 1)), [], QColor(colours().muted)
        for name in names:
            key = "" if typed else "0" if name == NONE_OF_THESE else str(next(digits, ""))
            item = QTreeWidgetItem([key, name, notes.get(name, "add as a new code")])
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setTextAlignment(KEY, Qt.AlignmentFlag.AlignCenter)
            item.setTextAlignment(NOTE, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setForeground(KEY, muted)
            item.setForeground(NOTE, muted)
            if book.several and name != NONE_OF_THESE:
                states = Qt.CheckState.Unchecked, Qt.CheckState.Checked
                item.setCheckState(NAME, states[name in self._ticked])
            items.append(item)
        self._listed = names
        self.list.addTopLevelItems(items)
        longest = max((item.text(NOTE) for item in items), key=len, default="")
        self.list.setColumnWidth(NOTE, self.fontMetrics().horizontalAdvance(longest) + 24)
        answer = card.suggested if card.own is None else card.own
        if typed:
            self._highlight(0)
        elif answer is not None:
            wanted = self._ticked or [NONE_OF_THESE]
            self._highlight(next(place for place, name in enumerate(names) if name in wanted))

    def _highlight(self, place: int) -> None:
        if item := self.list.topLevelItem(max(0, min(place, len(self._listed) - 1))):
            self.list.setCurrentItem(item)

    def _describe(self) -> None:
        book, name = self.card and self.card.book, self.highlighted
        place = book.find(name) if book and name else None
        text = book.codes[place].description if book and place is not None else ""
        self.description.setText(text)
        self.description.setToolTip(tooltip(text))


def _chance(chance: float) -> str:
    """Rounding must not make the model certain."""
    return "" if isnan(chance) or chance < 0.005 else percent(min(round(chance, 2), 0.99))


def _matching(names: list[str], typed: str) -> list[str]:
    """The very name first, then those that start so, then those with a word that does."""
    words, key = typed.casefold().split(), code_key(typed)
    if not words:
        return names
    found = [n for n in names if code_key(n) == key or all(w in n.casefold() for w in words)]

    def rank(name: str) -> tuple[bool, bool, bool]:
        has_word = f" {words[0]}" in f" {name.casefold()}"
        return code_key(name) != key, not code_key(name).startswith(key), not has_word

    return sorted(found, key=rank)
