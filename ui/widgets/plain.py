"""Labels, tooltips and buttons whose text stays text: left alone, Qt guesses that it is HTML."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QToolButton

Role = Literal["title", "heading", "muted", "figure"]

_LONGEST_TOOLTIP = 1500
_ONE_LINE = 60


def label(text: str = "", role: Role | None = None, wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def tooltip(text: str) -> str:
    """A tooltip has no plain mode, so the text is escaped and marked as HTML, which also wraps."""
    if not text:
        return ""
    shown = text if len(text) <= _LONGEST_TOOLTIP else text[:_LONGEST_TOOLTIP] + "…"
    spacing = "pre" if len(shown) <= _ONE_LINE else "pre-wrap"
    return f'<p style="white-space:{spacing}">{html.escape(shown)}</p>'


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, callback: Callable[[], object], primary: bool = False) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("primary", primary)
    made.clicked.connect(lambda: callback())
    return made


def menu_button(text: str, menu: QMenu) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", "menu")
    made.setMenu(menu)
    return made


def tool_button(text: str, spoken_name: str, role: str | None = None) -> QToolButton:
    """A flat button; `spoken_name` is what a screen reader says."""
    made = QToolButton()
    made.setText(text)
    made.setAccessibleName(spoken_name)
    made.setProperty("role", role)
    return made
