"""What the tab holds: a table, its analysis, other models, and what is unsaved. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from blanket_desktop.diabetes.settings import DiabetesSettings

from ..inputs.reading import Reading

if TYPE_CHECKING:
    from blanket_desktop.diabetes.analysis import Analysis
    from blanket_desktop.diabetes.risk.model import RiskModel
    from blanket_desktop.diabetes.risk.scoring import Scoring

OWN, OPENED, RECALIBRATED = "your", "opened", "recalibrated"


@dataclass(frozen=True)
class Basis:
    """What an analysis is made from, as the forms showed it."""

    reading: Reading
    settings: DiabetesSettings


class Description(NamedTuple):
    setting: str = ""
    eligibility: str = ""
    dates: str = ""


@dataclass(frozen=True)
class OtherModel:
    """It was opened from a `path`, or comes from the model `parent`, recalibrated on `scoring`."""

    name: str
    model: "RiskModel"
    path: Path | None = None
    parent: str = ""
    scoring: "Scoring | None" = None
    is_exported: bool = False


class External(NamedTuple):
    """A scoring with a validation, and its model at the present threshold."""

    scoring: "Scoring"
    model: "RiskModel"
    was_recalibrated: "RiskModel | None" = None


class Session:
    """Views subscribe, and change it only through its methods, so they never disagree.

    The threshold, population and description need no fitting, so they reach the analysis at once.
    Any other change leaves it out of date, until it is run again or the change is taken back.
    """

    def __init__(self) -> None:
        self.reading: Reading | None = None
        self._data: object = None
        self.settings = DiabetesSettings()
        self.analysis: Analysis | None = None
        self.description = Description()
        self.others: dict[str, OtherModel] = {}
        self.in_use = OWN
        self.scoring: Scoring | None = None
        self.new_description = Description()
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
        if other := self.others.get(self.in_use):
            return other.model
        return self.current.model if self.current else None

    @property
    def names(self) -> dict[str, str]:
        """Of each model that can be put to use."""
        source = self.analysis and self.analysis.cohort.table.source
        own = {OWN: f"your model, from “{source}”"} if self.analysis else {}
        return own | {key: each.name for key, each in self.others.items()}

    @property
    def risks(self) -> "Scoring | None":
        """The new patients' scoring, once it is by the model in use."""
        return self.scoring if self.scoring and self.scoring.model is self.model else None

    @property
    def external(self) -> External | None:
        """The patients that a model was recalibrated on test only the model that it was before."""
        scoring, model, other = self.scoring, self.model, self.others.get(self.in_use)
        if scoring is None or model is None:
            return None
        if other and other.scoring and _same_table(other.scoring, scoring):
            return External(other.scoring, other.scoring.model, model)
        if scoring.validation and scoring.model.equation is model.equation:
            return External(scoring, model)
        return None

    @property
    def work(self) -> tuple[object, ...]:
        """Equal for two states if going from one to the other loses nothing."""
        if (analysis := self.analysis) is None:
            return self._data, self.settings.population, self.description
        extras = bool(analysis.comparison), analysis.learner_hardness is not None
        return self._data, self.settings, self.description, analysis.validation, extras

    @property
    def is_modified(self) -> bool:
        return self.reading is not None and self.work != self._saved

    @property
    def unsaved_model(self) -> OtherModel | None:
        """A recalibrated model is no part of the analysis, so only an export keeps it."""
        other = self.others.get(RECALIBRATED)
        return other if other and not other.is_exported else None

    def mark_exported(self) -> None:
        self.others[self.in_use] = replace(self.others[self.in_use], is_exported=True)

    def mark_saved(self, work: tuple[object, ...]) -> None:
        """`work` is from when the save began: more results may have arrived since."""
        self._saved = work

    def open(self, basis: Basis, analysis: "Analysis | None" = None) -> None:
        """A new table, or a saved project."""
        self.reading, self._data = basis.reading, basis.reading.meaning
        self.settings, self.analysis = basis.settings, analysis
        self._basis = basis if analysis else None
        self.description = Description()
        if analysis:
            study = analysis.cohort.roles.study
            self.description = Description(study.setting, study.eligibility, study.dates)
            self.in_use = OWN
        self._drop_recalibration_of(OWN)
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

    def describe(self, description: Description) -> None:
        self.description = description
        self.analysis = self.analysis and self.analysis.with_description(*description)
        self._announce()

    def describe_new(self, description: Description) -> None:
        self.new_description = description

    def take_analysis(self, basis: Basis, analysis: "Analysis") -> None:
        """The forms may have changed while it ran."""
        self._basis, self.in_use = basis, OWN
        self._drop_recalibration_of(OWN)
        analysis = analysis.with_description(*self.description)
        self.analysis = analysis.with_choices(*_choices(self.settings))
        self._announce()

    def take_extras(self, finished: "Analysis") -> None:
        if self.analysis:
            self.analysis = replace(
                self.analysis,
                comparison=finished.comparison,
                learner_hardness=finished.learner_hardness,
            )
            self._announce()

    def open_model(self, path: Path, model: "RiskModel") -> None:
        self._drop_recalibration_of(OPENED)
        self.others[OPENED] = OtherModel(f"the opened model “{path.name}”", model, path)
        self.use(OPENED)

    def use(self, key: str) -> None:
        self.in_use = key
        self._announce()

    def set_other_threshold(self, threshold: float) -> None:
        other = self.others[self.in_use]
        self.others[self.in_use] = replace(other, model=replace(other.model, threshold=threshold))
        self._announce()

    def take_scoring(self, scoring: "Scoring | None") -> None:
        if scoring is not self.scoring:
            self.scoring = scoring
            self._announce()

    def recalibrate(self, population: str) -> None:
        """To the new patients. The result becomes the model in use."""
        from blanket_desktop.diabetes.risk.scoring import recalibrate

        if (external := self.external) is None or external.was_recalibrated:
            return
        scoring = replace(external.scoring, model=external.model)
        name = f"{self.names[self.in_use]}, recalibrated to “{scoring.table.source}”"
        parent = self.others[RECALIBRATED].parent if self.in_use == RECALIBRATED else self.in_use
        model = recalibrate(scoring, population)
        self.others[RECALIBRATED] = OtherModel(name, model, None, parent, scoring)
        self.use(RECALIBRATED)

    def _drop_recalibration_of(self, parent: str) -> None:
        if (other := self.others.get(RECALIBRATED)) and other.parent == parent:
            del self.others[RECALIBRATED]
            self.in_use = parent if self.in_use == RECALIBRATED else self.in_use

    def _announce(self) -> None:
        for callback in self._subscribers:
            callback()


def _same_table(first: "Scoring", second: "Scoring") -> bool:
    one, other = first.table, second.table
    is_same_file = bool(one.origins) and one.origins == other.origins
    is_same_file = is_same_file and one.grid.layout == other.grid.layout
    # A filter may have picked other rows of it.
    return one.grid is other.grid or (
        is_same_file and not set(one.grid.lines.tolist()).isdisjoint(other.grid.lines.tolist())
    )


def _choices(settings: DiabetesSettings) -> tuple[float | str, str]:
    return settings.threshold, settings.population
