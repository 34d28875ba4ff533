"""What the Coding tab gives to its exports."""

from functools import partial

from blanket_desktop.coding.learn import Learnt, learn
from blanket_desktop.errors import BlanketError

from ..frame.exporting import Exporter, ask_to_include
from ..frame.tab import Tab
from ..frame.waiting import wait_for
from .workspace import Workspace


def connect_exports(tab: Tab, workspace: Workspace) -> Exporter:
    session = workspace.session

    def up_to_date() -> Learnt | None:
        """The model may not have seen the last answers yet."""
        if session.learnt and session.learnt.coding is session.coding:
            return session.learnt
        try:
            return wait_for(tab, "Coding the rows…", partial(learn, session.coding, session.book))
        except BlanketError as error:
            tab.banner.show_error(error)
            return None

    def export_new_file() -> None:
        if applied := workspace.new_file.applied:
            exporter.offer("Applied", applied, applied.dataset.origins)

    exporter = Exporter(tab, "Learnt", up_to_date, partial(_wants_texts, tab))
    workspace.export_menu.addActions(list(exporter.actions.values()))
    workspace.new_file.export_requested.connect(export_new_file)
    workspace.breakdown.export_requested.connect(partial(exporter.offer, "Breakdown"))
    return exporter


def _wants_texts(tab: Tab) -> bool:
    return ask_to_include(
        tab,
        "texts",
        "Should the report quote examples?",
        "They may be patient data. Without them it has the codes, their shares and the accuracy.",
    )
