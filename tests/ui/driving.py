"""What a user does in the Columns view."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ui.columns.variable_list import KIND, ROLE


def choose(control, text):
    box = getattr(control, "box", control)
    assert box.findText(text) >= 0, [box.itemText(place) for place in range(box.count())]
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def pick(view, name, column, text):
    """Click a column's kind or role, and choose from the menu that opens."""
    rows = view.list
    index = rows.variables.index(
        [each.name for each in rows.variables.variables].index(name), column
    )
    rows.scrollTo(index)
    QTest.mouseClick(
        rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualRect(index).center()
    )
    next(each for each in rows.menu.actions() if each.text() == text).trigger()
    rows.menu.close()


def set_kind(view, name, text):
    pick(view, name, KIND, text)


def set_role(view, name, text):
    pick(view, name, ROLE, text)


def listed(view):
    """Each column's kind, role, unit, blanks and values, as they are shown."""
    model = view.list.variables
    rows = ([model.index(row, at).data() for at in range(6)] for row in range(model.rowCount()))
    return {name: cells for name, *cells in rows}


def export(tab, label):
    """Choose from the Export menu."""
    (action,) = (it for it in tab.export_actions() if it.text().replace("&", "") == f"{label}…")
    assert action.isEnabled()
    action.trigger()
