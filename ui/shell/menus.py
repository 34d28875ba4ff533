"""The menu bar. Its commands go to whichever tab is in sight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from blanket_desktop.locations import resource

from ..frame.tab import PROJECT_FILTER, Tab
from ..widgets import dialogs
from ..widgets.plain import menu_text
from ..widgets.theme import THEMES, choose_theme, chosen_theme
from . import about
from .manual import show_manual
from .recent import clear_recent, recent_files
from .tabs import Pages

Key = QKeySequence.StandardKey
Command = Callable[..., object]


class Menus:
    """`actions` finds a command by its plain name, such as "Save As"."""

    def __init__(
        self,
        window: QMainWindow,
        pages: Pages,
        open_file: Command,
        show_add_ons: Command,
        check: Command,
    ) -> None:
        self._window, self._pages, self._open_file = window, pages, open_file
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[Tab], object]] = {}
        self._tab_edits: list[QAction] = []
        bar = window.menuBar()
        self._add_file_menu(bar.addMenu("&File"))
        self._add_edit_menu(bar.addMenu("&Edit"))
        self._add_analysis_menu(bar.addMenu("&Analysis"))
        self._add_view_menu(bar.addMenu("&View"))
        self._add_help_menu(bar.addMenu("&Help"), show_add_ons, check)

    def follow(self) -> None:
        tab = self._pages.tab
        for action, condition in self._conditions.items():
            action.setEnabled(tab is not None and bool(condition(tab)))
        steps = tab.history() if tab else None
        labels = (steps.undo_label(), steps.redo_label()) if steps else (None, None)
        for name, label in zip(("Undo", "Redo"), labels, strict=True):
            self.actions[name].setText(f"&{name} {menu_text(label or '')}".strip())
            self.actions[name].setEnabled(label is not None)

        exports = tab.export_actions() if tab else []
        _swap(self.export, self.export.actions(), exports)
        self.export.setEnabled(bool(exports))
        edits = list(tab.edit_actions()) if tab else []
        _swap(self.edit, self._tab_edits, edits)
        self._tab_edits = edits

    def _open_sample(self, tab: str, file: str) -> None:
        self._pages.show_tab(tab).open_file(resource("samples", file))

    def _add_file_menu(self, menu: QMenu) -> None:
        self._add(menu, "&Open…", self._choose_file, Key.Open)
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        examples = menu.addMenu("Open an E&xample")
        show_tab = self._pages.show_tab
        for page in self._pages.pages:
            self._add(examples, page.example, lambda name=page.name: show_tab(name).open_example())
            for text, file in page.samples:
                self._add(examples, text, partial(self._open_sample, page.name, file))
        menu.addSeparator()
        self._add_for_tab(menu, "&Save", Key.Save, "save", lambda tab: tab.can_save())
        self._add_for_tab(menu, "Save &As…", "Ctrl+Shift+S", "save_as", lambda tab: tab.can_save())
        self.export = menu.addMenu("&Export")
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _add_edit_menu(self, menu: QMenu) -> None:
        self.edit = menu
        pages = self._pages
        self._add(menu, "&Undo", lambda: pages.tab and pages.tab.history().undo(), Key.Undo)
        self._add(menu, "&Redo", lambda: pages.tab and pages.tab.history().redo(), Key.Redo)
        menu.addSeparator()
        self._add_for_tab(menu, "&Paste a Table", "Ctrl+Shift+V", "paste_table", lambda tab: True)
        self._add_for_tab(menu, "&Find", Key.Find, "focus_search", lambda tab: tab.can_search())
        menu.addSeparator()

    def _add_analysis_menu(self, menu: QMenu) -> None:
        self._add_for_tab(
            menu, "&Run", "Ctrl+R", "run", lambda tab: tab.can_run() and not tab.is_running()
        )
        self._add_for_tab(menu, "&Cancel", "Ctrl+.", "cancel", lambda tab: tab.is_running())

    def _add_view_menu(self, menu: QMenu) -> None:
        for number, page in enumerate(self._pages.pages, 1):
            show = partial(self._pages.turn_to, page.name)
            self._add(menu, f"&{page.title}", show, f"Ctrl+{number}")
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for name, title in THEMES.items():
            action = group.addAction(self._add(themes, title, partial(choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == chosen_theme())

    def _add_help_menu(self, menu: QMenu, show_add_ons: Command, check: Command) -> None:
        window = self._window
        self._add(menu, "&Manual", lambda: show_manual(window, self._pages.current_name), "F1")
        menu.addSeparator()
        self._add(menu, "A&dd-ons…", show_add_ons)
        self._add(menu, "Run the &Self-Check", check)
        self._add(menu, "Open the &Log", lambda: about.show_log(window))
        menu.addSeparator()
        self._add(menu, "&About Blanket Desktop", lambda: about.show_about(window))

    def _add(self, menu: QMenu, text: str, command: Command, keys: Key | str = "") -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcuts(keys if isinstance(keys, Key) else [QKeySequence(keys)])
        action.triggered.connect(lambda: command())
        return action

    def _add_for_tab(
        self, menu: QMenu, text: str, keys: Key | str, method: str, when: Callable[[Tab], object]
    ) -> None:
        action = self._add(menu, text, lambda: getattr(self._pages.tab, method)(), keys)
        self._conditions[action] = when

    def _choose_file(self) -> None:
        filters = f"All files (*);;{PROJECT_FILTER}"
        if path := dialogs.choose_file(self._window, "Open data or a project", filters):
            self._open_file(path)

    def _list_recent(self) -> None:
        self.recent.clear()
        files = recent_files()
        for path, tab_name in files.items():
            action = self.recent.addAction(menu_text(f"{path.name}  –  {path.parent}"))
            action.triggered.connect(partial(self._open_file, path, tab_name))
        self.recent.addSeparator()
        self.recent.addAction("Clear the List", clear_recent).setEnabled(bool(files))


def _swap(menu: QMenu, old: list[QAction], new: list[QAction]) -> None:
    if old != new:
        for action in old:
            menu.removeAction(action)
        menu.addActions(new)
