"""What the Diabetes tab gives to its exports."""

from typing import TYPE_CHECKING

from ..frame.tab import Tab
from ..widgets import dialogs
from .pages import Pages
from .session import OWN, Session

if TYPE_CHECKING:
    from blanket_desktop.diabetes.analysis import Analysis

_SWITCH = "Export your model"


def analysis_to_export(tab: Tab, session: Session, pages: Pages) -> "Analysis | None":
    """None if there is none, or if the user meant the opened model that is on show."""
    analysis = session.current
    if analysis and session.in_use != OWN and pages.subject != "analysis":
        answer = dialogs.ask(
            tab,
            "Switch to your model, and export that?",
            f"The {session.in_use} model is in use. Export writes your own "
            f"model and its results, from “{analysis.cohort.table.source}”.",
            [_SWITCH, "Cancel"],
        )
        if answer != _SWITCH:
            return None
        session.use(OWN)
    return analysis
