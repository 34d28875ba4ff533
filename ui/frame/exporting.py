"""The registry's exports as commands of a tab."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QBuffer, QObject, Signal
from PySide6.QtGui import QAction, QImage

from blanket_desktop.exports.registry import FILE_TYPES, Export, Subject, exports_of
from blanket_desktop.origin import Origin
from blanket_desktop.writing.files import write_bytes

from ..widgets import dialogs
from .tab import Declined, Tab
from .waiting import wait_for

if TYPE_CHECKING:
    from blanket_desktop.figures.figure import Figure


def ask_to_include(tab: Tab, what: str, question: str, detail: str) -> bool:
    """Whether a report is to hold the user's data. It may raise `Declined`."""
    answers = [f"Leave the {what} out", f"Include the {what}"]
    answer = dialogs.ask(tab, question, detail, [*answers, "Cancel"])
    if answer not in answers:
        raise Declined
    return answer == answers[1]


class Exporter(QObject):
    """`actions` are for the tab's Export menu, by name. They export what `subject` returns, if any.

    `wants_texts` asks the user, and may raise `Declined`. `picture` draws the view of that name.
    `origins` are as for `Tab.export`.
    """

    written = Signal(str)

    def __init__(
        self,
        tab: Tab,
        applies_to: Subject,
        subject: Callable[[], Any],
        wants_texts: Callable[[], bool] = lambda: False,
        picture: Callable[[str], "QImage | Figure"] = lambda _: QImage(),
        origins: Callable[[], Sequence[Origin]] = tuple,
    ) -> None:
        super().__init__(tab)
        self._tab, self._wants_texts, self._picture = tab, wants_texts, picture
        self._applies_to, self._subject = applies_to, subject
        self.actions: dict[str, QAction] = {}
        for each in exports_of(applies_to):
            action = self.actions[each.name] = QAction(f"{each.label}…", self)
            action.triggered.connect(
                lambda _=False, one=each: self._offer([one], subject(), origins())
            )

    def offer(self, applies_to: Subject, subject: Any, origins: Sequence[Origin] = ()) -> None:
        """For a button: one dialog with every format. `origins` are as for `Tab.export`."""
        self._offer(exports_of(applies_to), subject, origins)

    def write_each(self, folder: Path) -> Iterator[Path]:
        """For the self-check: the whole menu in every format, with no question asked."""
        subject = self._subject()
        for each in () if subject is None else exports_of(self._applies_to):
            for suffix in each.suffixes:
                self._write(each, subject, path := folder / f"{each.name}{suffix}", False)
                yield path

    def _offer(self, exports: list[Export], subject: Any, origins: Sequence[Origin] = ()) -> None:
        if subject is None:
            return
        by_suffix = {suffix: each for each in exports for suffix in each.suffixes}
        filters = ";;".join(
            f"{FILE_TYPES.get(suffix, suffix[1:].upper())} (*{suffix})"
            for suffix in by_suffix
            if suffix != ".htm"
        )

        def write(path: Path) -> None:
            export = by_suffix.get(path.suffix.lower(), exports[0])
            self._write(export, subject, path, export.asks_texts and self._wants_texts())
            self.written.emit(export.name)

        self._tab.export(exports[0].stem + exports[0].suffixes[0], filters, write, origins)

    def _write(self, export: Export, subject: Any, path: Path, include_texts: bool) -> None:
        wait = partial(wait_for, self._tab, f"Writing “{path.name}”…")
        if export.makes == "picture":
            from blanket_desktop.figures.files import picture_for

            if isinstance(view := self._picture(export.writer), QImage):
                view.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
                write_bytes(path, bytes(buffer.data().data()))
            else:
                wait(lambda: write_bytes(path, picture_for(view, path).data))
        elif export.makes == "pdf":
            from ..widgets.pdf import html_to_pdf

            page = wait(lambda: export.rendered(subject, include_texts).decode())
            write_bytes(path, html_to_pdf(page))
        else:
            wait(lambda: export.write(subject, path, include_texts))
