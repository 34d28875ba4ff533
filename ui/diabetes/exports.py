"""The Export menu: the study's report, the model in use, and the new patients."""

from dataclasses import replace

from PySide6.QtGui import QAction

from blanket_desktop.origin import Origin

from ..frame.exporting import Exporter
from ..frame.tab import Tab
from .session import OWN, Session


class Exports:
    """Each has its `actions` by name. `own` also has those of `other`, for the user's model."""

    def __init__(self, tab: Tab, session: Session) -> None:
        self._session = session
        self.own = Exporter(tab, "Analysis", lambda: session.current)
        self.other = Exporter(tab, "RiskModel", lambda: session.model)
        self.risks = Exporter(tab, "Scoring", lambda: session.risks, origins=self._new_files)
        self.validation = Exporter(tab, "Scoring", self._validation, origins=self._new_files)
        self.other.written.connect(self._note_export)
        self._headings = [QAction(tab, enabled=False) for _ in range(3)]
        self._lines = [QAction(tab, enabled=False) for _ in range(2)]
        for line in self._lines:
            line.setSeparator(True)

    def actions(self) -> list[QAction]:
        session = self._session
        is_own = session.in_use == OWN
        model = [(self.own if is_own else self.other).actions[name] for name in self.other.actions]
        study = [each for name, each in self.own.actions.items() if name not in self.other.actions]
        table = self.risks.actions["table"]
        reports = [each for name, each in self.validation.actions.items() if name != "table"]
        for actions, subject in (
            (study, session.current),
            (model, session.model),
            ([table], session.risks),
            (reports, session.external),
        ):
            for action in actions:
                action.setEnabled(subject is not None)
        titles = "Your study", "Your model" if is_own else f"The {session.in_use} model"
        for heading, title in zip(self._headings, (*titles, "New patients"), strict=True):
            heading.setText(title)
        (first, second, third), (line, next_line) = self._headings, self._lines
        return [first, *study, line, second, *model, next_line, third, table, *reports]

    def _note_export(self, name: str) -> None:
        if name == "model":
            self._session.mark_exported()

    def _validation(self) -> object:
        if (external := self._session.external) is None:
            return None
        study = replace(external.scoring.study, **self._session.new_description._asdict())
        scoring = replace(external.scoring, model=external.model, study=study)
        return scoring, external.was_recalibrated

    def _new_files(self) -> tuple[Origin, ...]:
        return self._session.scoring.table.origins if self._session.scoring else ()
