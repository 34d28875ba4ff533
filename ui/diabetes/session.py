"""What the tab holds: a table, its analysis, an opened model, and what is unsaved. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from blanket_desktop.diabetes.settings import DiabetesSettings

from ..inputs.reading import Reading

if TYPE_CHECKING:
    from blanket_desktop.diabetes.analysis import Analysis
    from blanket_desktop.diabetes.risk.model import RiskModel


@dataclass(frozen=True)
class Basis:
    """What an analysis is made from, as the forms showed it."""

    reading: Reading
    settings: DiabetesSettings


@dataclass(frozen=True)
class OpenedModel:
    path: Path
    model: "RiskModel"


class Session:
    """Views subscribe, and change it only through its methods, so they never disagree.

    The threshold and the population need no fitting, so they reach the analysis at once. Any other
    change leaves it out of date, until it is run again or the change is taken back.
    """

    def __init__(self) -> None:
        self.reading: Reading | None = None
        self._data: object = None
        self.settings = DiabetesSettings()
        self.analysis: Analysis | None = None
        self.opened: OpenedModel | None = None
        self.uses_opened = False
        self._basis: Basis | None = None
        self._saved = self.work
        self._subscribers: list[Callable[[], object]] = []

    def subscribe(self, callback: Callable[[], object]) -> None:
        self._subscribers.append(callback)

    @property
    def basis(self) -> Basis | None:
        """What would make the analysis current again."""
        if self._basis is None:
            return None
        now = self.settings
        settings = replace(self._basis.settings, threshold=now.threshold, population=now.population)
        return Basis(self._basis.reading, settings)

    @property
    def data_changed(self) -> bool:
        return self._basis is not None and self._data != self._basis.reading.meaning

    @property
    def settings_changed(self) -> list[str]:
        before = self.basis.settings.values() if self.basis else {}
        return [name for name, value in before.items() if value != getattr(self.settings, name)]

    @property
    def is_stale(self) -> bool:
        return self.data_changed or bool(self.settings_changed)

    @property
    def current(self) -> "Analysis | None":
        """The analysis, if it may be saved, exported or used on new patients."""
        return None if self.is_stale else self.analysis

    @property
    def model(self) -> "RiskModel | None":
        """The model that answers for new patients."""
        if self.opened and self.uses_opened:
            return self.opened.model
        return self.current.model if self.current else None

    @property
    def work(self) -> tuple[object, ...]:
        """Equal for two states if going from one to the other loses nothing."""
        if (analysis := self.analysis) is None:
            return self._data, self.settings.population
        extras = bool(analysis.comparison), analysis.learner_hardness is not None
        return self._data, self.settings, analysis.validation, extras

    @property
    def is_modified(self) -> bool:
        return self.reading is not None and self.work != self._saved

    def mark_saved(self, work: tuple[object, ...]) -> None:
        """`work` is from when the save began: more results may have arrived since."""
        self._saved = work

    def open(self, basis: Basis, analysis: "Analysis | None" = None) -> None:
        """A new table, or a saved project."""
        self.reading, self._data = basis.reading, basis.reading.meaning
        self.settings, self.analysis = basis.settings, analysis
        self._basis = basis if analysis else None
        self.uses_opened = self.uses_opened and analysis is None
        self._saved = self.work
        self._announce()

    def follow(self, reading: Reading, request: object) -> None:
        """A `request` that is ahead of the reading is a change, whatever it turns out to mean."""
        self.reading = reading
        self._data = reading.meaning if request == reading.request else request
        self._announce()

    def choose_settings(self, settings: DiabetesSettings) -> None:
        before, self.settings = self.settings, settings
        if self.analysis and _choices(before) != _choices(settings):
            self.analysis = self.analysis.with_choices(*_choices(settings))
        self._announce()

    def take_analysis(self, basis: Basis, analysis: "Analysis") -> None:
        """The forms may have changed while it ran."""
        self._basis, self.uses_opened = basis, False
        self.analysis = analysis.with_choices(*_choices(self.settings))
        self._announce()

    def take_extras(self, finished: "Analysis") -> None:
        if self.analysis:
            self.analysis = replace(
                finished, settings=self.analysis.settings, model=self.analysis.model
            )
            self._announce()

    def open_model(self, path: Path, model: "RiskModel") -> None:
        self.opened = OpenedModel(path, model)
        self.use_opened(True)

    def use_opened(self, uses_opened: bool) -> None:
        self.uses_opened = uses_opened
        self._announce()

    def _announce(self) -> None:
        for callback in self._subscribers:
            callback()


def _choices(settings: DiabetesSettings) -> tuple[float | str, str]:
    return settings.threshold, settings.population
