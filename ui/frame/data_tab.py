"""What the tabs share: data, settings and Run on the left, and the Columns view on the right."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from blanket_desktop.origin import Origin

from ..columns.view import ColumnsView
from ..inputs.picker import Picker
from ..inputs.source import Source
from ..widgets.layouts import column, split
from ..widgets.run_bar import RunBar
from ..widgets.sections import Section, side_panel
from ..widgets.settings_form import SettingsForm
from ..workers.process import Worker
from .tab import Tab


class DataTab(Tab):
    """`job` reads the tab's table, as `Source` says. A subclass adds its pages to `views`."""

    inner_settings = ("", "")
    """As `inner` of `SettingsForm`."""

    def __init__(
        self,
        job: str,
        settings: type[Any],
        data_title: str,
        picker: type[Picker] = Picker,
        preload: tuple[str, ...] = (),
    ) -> None:
        super().__init__()
        self.worker = Worker(self, preload=(job.partition(":")[0], *preload))
        self.source = Source(self, job)
        self.picker = picker(self.source)
        self.form = SettingsForm(settings, inner=self.inner_settings)
        self.run_bar = RunBar(self.worker)
        self.views = QStackedWidget()
        data, chosen = Section(data_title), Section("Settings")
        right, footer = QWidget(), QWidget()
        right.setLayout(column(self.views))
        self.banner.float_over(right)
        self.side = side_panel(data, chosen, footer=footer)
        sides = split("sides", {self.side: 20, right: 80})
        sides.setStretchFactor(1, 1)
        sides.setSizes([300, 1060])
        self.setLayout(column(sides))
        # These go in last: Qt restyles a widget each time that any ancestor gets a new parent.
        data.body.addWidget(self.picker)
        chosen.body.addWidget(self.form)
        footer.setLayout(column(self.run_bar))

        self.run_bar.set_can_run(False)
        self.run_bar.run_requested.connect(self.run)
        self.changed.connect(lambda: self.run_bar.set_can_run(self.can_run()))
        self.source.changed.connect(self.changed)
        self.source.failed.connect(self.banner.show_error)
        self.source.corrected.connect(self.banner.clear)
        self.source.opened.connect(self._note_file)

    @cached_property
    def columns(self) -> ColumnsView:
        view = ColumnsView(self.source)
        view.sight_changed.connect(self.changed)
        return view

    def history(self) -> Tab | Source:
        is_in_sight = "columns" in vars(self) and self.columns.isVisible()
        return self.source if is_in_sight else self

    def paste_table(self) -> None:
        self.picker.paste()

    def can_run(self) -> bool:
        return self.source.result is not None

    def input_paths(self) -> list[Path]:
        """Every file that was read in this tab."""
        return [path for source in self.findChildren(Source) for path in source.paths_read]

    def reader_of(self, changed: Sequence[Origin]) -> Callable[[], None] | None:
        paths = {each.path for each in changed}
        for source in self.findChildren(Source):
            if paths & {path.resolve() for path in source.request.paths}:
                return source.read_again
        return None

    def _note_file(self) -> None:
        self.banner.clear()
        if self.source.path:
            self.file_used.emit(self.source.path)
