"""FoamTree and the text model in the window: the first fetch, and what to do if it fails."""

import sys
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from blanket_desktop import assets
from blanket_desktop.assets import FOAMTREE, TEXT_MODEL, Asset
from blanket_desktop.errors import BlanketError

from ..preferences import preferences
from ..widgets import dialogs
from ..widgets.banner import Banner
from ..widgets.plain import button, label
from ..widgets.sections import Section
from ..workers.process import Worker

_EXPLAINED = "foamtree_explained"
_DESCRIPTIONS = {
    FOAMTREE: ("FoamTree", f"Draws the tree as a map of cells. {assets.FOAMTREE_TERMS}"),
    TEXT_MODEL: ("Text model", "MiniLM (23 MB) groups English texts by their meaning."),
}


class AddOns(QObject):
    arrived = Signal()

    def __init__(self, window: QWidget, banner: Banner) -> None:
        super().__init__(window)
        self._window = window
        self._banner = banner
        self._worker: Worker | None = None
        self._foamtree_was_needed = False

    def need_foamtree(self) -> None:
        """Acts once per window. A bundle, which must work offline, never fetches unasked."""
        was_needed, self._foamtree_was_needed = self._foamtree_was_needed, True
        if was_needed or FOAMTREE.folder():
            return
        if assets.may_fetch() and not getattr(sys, "frozen", False):
            self.fetch(FOAMTREE, self._banner)
        elif not preferences().value(_EXPLAINED):
            preferences().setValue(_EXPLAINED, True)
            self._explain(f"FoamTree is not installed. {FOAMTREE.without} {FOAMTREE.remedy}")

    def fetch(self, asset: Asset, banner: Banner) -> None:
        # A process rather than a thread, so that a silent network cannot hold up closing.
        worker = self._worker = self._worker or Worker(self)
        worker.start(
            asset.obtain,
            on_done=lambda _: self._announce(asset, banner),
            on_failed=lambda error: (
                self._explain if banner is self._banner else banner.show_error
            )(error.message),
        )
        banner.show_notice(f"Fetching {asset.title}, just once. None of your data is sent.")

    def adopt(self, asset: Asset, banner: Banner) -> None:
        if asset is FOAMTREE:
            copy = dialogs.choose_file(banner, "Choose FoamTree", "FoamTree (*.js *.zip *.tgz)")
        else:
            copy = dialogs.choose_folder(banner, "Choose the text model’s folder")
        if copy is None:
            return
        try:
            asset.adopt(copy)
        except BlanketError as error:
            banner.show_error(error)
        else:
            self._announce(asset, banner)

    def show_dialog(self) -> None:
        self._banner.clear()
        (self._window.findChild(AddOnsDialog) or AddOnsDialog(self._window, self)).show()

    def _announce(self, asset: Asset, banner: Banner) -> None:
        banner.show_success(f"{_DESCRIPTIONS[asset][0]} is ready.")
        self.arrived.emit()

    def _explain(self, message: str) -> None:
        self._banner.show_notice(message, ("Add-ons…", self.show_dialog))


class AddOnsDialog(QDialog):
    def __init__(self, window: QWidget, add_ons: AddOns) -> None:
        super().__init__(window)
        self.setWindowTitle("Add-ons")
        self.setMinimumSize(600, 330)
        self.banner = Banner()
        self.states: dict[Asset, QLabel] = {}
        self.fetch_buttons: dict[Asset, QWidget] = {}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(14)
        layout.addWidget(label("These two are the only things that Blanket Desktop ever fetches."))
        for asset, (title, description) in _DESCRIPTIONS.items():
            self.states[asset] = label()
            self.fetch_buttons[asset] = button("Fetch", partial(add_ons.fetch, asset, self.banner))
            row = QHBoxLayout()
            row.addWidget(self.states[asset], 1)
            row.addWidget(self.fetch_buttons[asset])
            row.addWidget(button("Choose a copy…", partial(add_ons.adopt, asset, self.banner)))
            section = Section(title)
            section.body.addWidget(label(description, "muted"))
            section.body.addLayout(row)
            layout.addWidget(section)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        layout.addWidget(self.banner)
        layout.addStretch()
        layout.addWidget(close)
        add_ons.arrived.connect(self._show_states)

    def setVisible(self, visible: bool) -> None:
        self._show_states()
        super().setVisible(visible)

    def _show_states(self) -> None:
        for asset, state in self.states.items():
            is_here = asset.folder() is not None
            state.setText("✓ Installed" if is_here else f"Not installed. {asset.without}")
            self.fetch_buttons[asset].setVisible(not is_here)
