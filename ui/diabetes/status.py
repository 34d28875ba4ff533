"""The lines above every page: whose model it shows, its warnings, and whether it is out of date."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from ..columns.offer_box import fill, narrow_box
from ..widgets.banner import Banner
from ..widgets.editors import Editor
from ..widgets.layouts import column, row
from ..widgets.plain import button, label
from .session import OWN, Session

_FOLLOW_THE_MODEL = ("model", "external")


class Status(QWidget):
    run_requested = Signal()
    revert_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.model = label(role="heading")
        self.choice = narrow_box("The model in use")
        self.choice.activated.connect(lambda place: session.use(list(session.names)[place]))
        self._chooser, self._line = Editor(self.choice), QWidget()
        self._chooser.setFixedWidth(190)
        self.threshold = QDoubleSpinBox(prefix="Threshold ", suffix="%", decimals=1)
        self.threshold.setRange(1, 99)
        self.threshold.setKeyboardTracking(False)
        self.threshold.setAccessibleName("Risk threshold of the model in use")
        self.threshold.valueChanged.connect(
            lambda percent: session.set_other_threshold(round(percent / 100, 3))
        )
        self._threshold = Editor(self.threshold)
        self._line.setLayout(row((self.model, 1), self._threshold, self._chooser))
        self._line.setContentsMargins(6, 0, 6, 0)  # A banner has these margins of its own.
        self.stale, self.warning, self.absent = (Banner(dismissible=False) for _ in range(3))
        self.revert_button = button("Undo the changes", self.revert_requested.emit)
        self.run_button = button("Run", self.run_requested.emit, primary=True)
        self.stale.row.addWidget(self.revert_button)
        self.stale.row.addWidget(self.run_button)
        lines = column(self._line, self.stale, self.warning, self.absent)
        lines.setContentsMargins(8, 6, 8, 0)
        lines.setSpacing(0)
        self.setLayout(lines)

    def show_for(self, subject: str) -> None:
        """`subject` is what the page in sight shows."""
        session, follows = self._session, subject in _FOLLOW_THE_MODEL
        is_stale = session.is_stale and not (follows and session.in_use != OWN)
        self.stale.show_notice(_out_of_date(session, follows) if is_stale else "")
        self.warning.show_error("\n".join(_warnings(session, subject)))
        is_absent = subject == "external" and session.model and not session.external
        self.absent.show_notice(_no_validation(session) if is_absent else "")
        self.model.setText(_whose_model(session, subject))
        fill(self.choice, [f"{key.capitalize()} model" for key in session.names])
        self.choice.setCurrentText(f"{session.in_use.capitalize()} model")
        self._chooser.setVisible(follows and len(session.names) > 1)
        other = session.others.get(session.in_use)
        self._threshold.setVisible(follows and other is not None)
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(100 * other.model.threshold if other else 1)
        self._line.setVisible(bool(session.others))
        banners = self.stale, self.warning, self.absent
        self.setVisible(bool(session.others) or any(each.text() for each in banners))


def _warnings(session: Session, subject: str) -> tuple[str, ...]:
    if subject in ("table", "data"):
        return getattr(session.reading and session.reading.roles, "warnings", ())
    own = session.analysis.model if session.analysis else None
    model = session.model if subject in _FOLLOW_THE_MODEL else own
    return model.warnings if model else ()


def _whose_model(session: Session, subject: str) -> str:
    name = session.names.get(session.in_use, "")
    if subject == "external" and (external := session.external) and external.was_recalibrated:
        return "This page shows the model as it was before you recalibrated it."
    if session.reading is None or subject in _FOLLOW_THE_MODEL:
        return f"This page uses {name}."
    shown = session.names.get(OWN) if subject == "analysis" else None
    others = f" One patient and New patients use the {session.in_use} model."
    return f"This page shows {shown or f'your table “{session.reading.name}”'}." + others * (
        session.in_use != OWN
    )


def _no_validation(session: Session) -> str:
    from blanket_desktop.diabetes.wording import overlap_verdict

    scoring, model = session.scoring, session.model
    if scoring is None:
        return "To test the model on other patients, choose their table under “File and risks”."
    if model is None or scoring.model.equation is not model.equation:
        return "Working out the risks…"
    if scoring.is_training:
        return overlap_verdict(scoring)
    return "A validation needs the patients' outcomes. Choose them under “File and risks”."


def _out_of_date(session: Session, gives_risks: bool) -> str:
    declared = session.settings.declared()
    changes = ["the study, columns or rows"] if session.data_changed else []
    changes += [f"“{declared[name].label}”" for name in session.settings_changed]
    withheld = "Your model gives no risks" if gives_risks else "Nothing is saved or exported"
    return (
        f"The results are out of date: you changed {', '.join(changes)}. "
        f"{withheld} until you run again."
    )
