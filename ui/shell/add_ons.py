"""FoamTree and the text models in the window: the first fetch, and what to do if it fails."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from blanket_desktop import assets
from blanket_desktop.assets import FOAMTREE, Asset
from blanket_desktop.errors import BlanketError
from blanket_desktop.models.registry import MODELS, TOKENIZER_FILE

from ..preferences import preferences
from ..widgets import dialogs
from ..widgets.banner import Banner
from ..widgets.plain import button, label
from ..widgets.sections import Section
from ..workers.process import Worker

_EXPLAINED = "foamtree_explained"
_ACCEPT = "Accept and fetch"
_MODEL_FILES = f"Text model (*.zip {TOKENIZER_FILE})"
_DESCRIPTIONS = {
    FOAMTREE: ("FoamTree", f"Draws the tree as a map of cells. {assets.FOAMTREE_TERMS}"),
    **{
        assets.model_asset(model): (
            f"{model.choice} text model",
            f"It {model.purpose}. A download of {model.megabytes} MB.",
        )
        for model in MODELS.values()
    },
}


class AddOns(QObject):
    arrived = Signal()

    def __init__(self, window: QWidget, banner: Banner) -> None:
        super().__init__(window)
        self._window = window
        self._banner = banner
        self._worker: Worker | None = None
        self._watched = banner, ""
        self._foamtree_was_needed = False

    def need_foamtree(self) -> None:
        """Offers it once. Its licence binds on download, so it is never fetched unasked."""
        was_needed, self._foamtree_was_needed = self._foamtree_was_needed, True
        if was_needed or FOAMTREE.folder() or preferences().value(_EXPLAINED):
            return
        preferences().setValue(_EXPLAINED, True)
        notice = (
            "The built-in treemap is in use. FoamTree, which draws rounder cells, is an add-on."
        )
        if assets.can_fetch_foamtree():
            fetch = partial(self.fetch, FOAMTREE, self._banner)
            self._banner.show_notice(notice, ("Get FoamTree…", fetch))
        else:
            self._explain(notice)

    def fetch(self, asset: Asset, banner: Banner) -> None:
        if asset is FOAMTREE and assets.can_fetch_foamtree():
            question, terms = "Accept FoamTree’s licence?", assets.FOAMTREE_AGREEMENT
            if dialogs.ask(banner, question, terms, [_ACCEPT, "Cancel"]) != _ACCEPT:
                return
        stage = f"Fetching {asset.title}, just once. None of your data is sent."
        self._start(_DESCRIPTIONS[asset][0], stage, banner, asset.obtain)

    def adopt(self, asset: Asset, banner: Banner) -> None:
        title = _DESCRIPTIONS[asset][0]
        if asset is not FOAMTREE:
            if copy := dialogs.choose_file(banner, "Choose the text model", _MODEL_FILES):
                self._start(title, "Checking the copy.", banner, asset.adopt, copy)
        elif copy := dialogs.choose_file(banner, "Choose FoamTree", "FoamTree (*.js *.zip *.tgz)"):
            try:
                asset.adopt(copy)
            except BlanketError as error:
                banner.show_error(str(error))
            else:
                self._announce(title, banner)

    def adopt_own_model(self, banner: Banner) -> None:
        if copy := dialogs.choose_folder(banner, "Choose the text model’s folder"):
            self._start("Your text model", "Reading it.", banner, assets.adopt_own_model, copy)

    def show_dialog(self) -> None:
        self._banner.clear()
        (self._window.findChild(AddOnsDialog) or AddOnsDialog(self._window, self)).show()

    def _start(
        self, title: str, stage: str, banner: Banner, job: Callable[..., object], *given: Path
    ) -> None:
        # A process rather than a thread, so that a silent network cannot hold up closing.
        if self._worker is None:
            self._worker = Worker(self)
            self._worker.progressed.connect(self._show_progress)
        self._watched = banner, stage
        self._worker.start(
            job,
            *given,
            on_done=lambda _: self._announce(title, banner),
            on_failed=self._explain if banner is self._banner else banner.show_error,
        )
        banner.show_notice(stage)

    def _show_progress(self, _: str, done: float) -> None:
        banner, stage = self._watched
        if done > 0 and banner.text().startswith(stage):
            banner.show_notice(f"{stage} {done:.0%}")

    def _announce(self, title: str, banner: Banner) -> None:
        banner.show_success(f"{title} is ready.")
        self.arrived.emit()

    def _explain(self, problem: BlanketError | str) -> None:
        self._banner.show_notice(str(problem), ("Add-ons…", self.show_dialog))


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
        layout.addWidget(label("Blanket Desktop fetches only these, and sends none of your data."))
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
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, self)
        own = button("Add a text model of your own…", partial(add_ons.adopt_own_model, self.banner))
        close.addButton(own, QDialogButtonBox.ButtonRole.ResetRole)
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
            state.setText("✓ Installed" if is_here else "Not installed")
            self.fetch_buttons[asset].setVisible(not is_here)
