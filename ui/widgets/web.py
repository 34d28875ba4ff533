"""A web view that keeps nothing on disk and reaches nothing but the app's own files."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Qt, QUrl
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QWidget

from ..log import log

_IN_MEMORY = ("about", "blob", "data", "qrc")
_PROFILE_NAME = "off-the-record profile"
_SWITCHED_OFF = (
    QWebEngineSettings.WebAttribute.ErrorPageEnabled,
    QWebEngineSettings.WebAttribute.FocusOnNavigationEnabled,
    QWebEngineSettings.WebAttribute.JavascriptCanOpenWindows,
    QWebEngineSettings.WebAttribute.LocalStorageEnabled,
    QWebEngineSettings.WebAttribute.NavigateOnDropEnabled,
    QWebEngineSettings.WebAttribute.PdfViewerEnabled,
    QWebEngineSettings.WebAttribute.WebGLEnabled,
)


class _Gate(QWebEngineUrlRequestInterceptor):
    def __init__(self, parent: QObject, folders: Iterable[Path]) -> None:
        super().__init__(parent)
        self.folders = list(map(_plain, folders))

    def allows(self, url: QUrl) -> bool:
        if url.isLocalFile():
            return any(map(_plain(url.toLocalFile()).is_relative_to, self.folders))
        return url.scheme() in _IN_MEMORY

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        if not self.allows(info.requestUrl()):
            info.block(True)


class LockedPage(QWebEnginePage):
    """Loads files only from `folders`, and goes only where the app itself sends it."""

    def __init__(self, parent: QObject | None = None, folders: Iterable[Path] = ()) -> None:
        super().__init__(shared_profile(), parent)
        self._gate = _Gate(self, folders)
        self.setUrlRequestInterceptor(self._gate)
        for attribute in _SWITCHED_OFF:
            self.settings().setAttribute(attribute, False)

    def acceptNavigationRequest(
        self, url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool
    ) -> bool:
        kinds = QWebEnginePage.NavigationType
        by_the_app = kind in (kinds.NavigationTypeTyped, kinds.NavigationTypeReload)
        return by_the_app and self._gate.allows(QUrl(url))

    def javaScriptConsoleMessage(
        self,
        level: QWebEnginePage.JavaScriptConsoleMessageLevel,
        message: str,
        line: int,
        source: str,
    ) -> None:
        if level == QWebEnginePage.JavaScriptConsoleMessageLevel.ErrorMessageLevel:
            # The message may quote a label, and a data: address holds the whole page.
            script = QUrl(source).fileName() if source.startswith("file:") else "a page"
            log.warning("Script error in %s:%d", script, line)
            if sys.stderr and sys.stderr.isatty():
                print(f"{script}:{line}: {message}", file=sys.stderr)


class LockedView(QWebEngineView):
    def __init__(self, parent: QWidget | None = None, folders: Iterable[Path] = ()) -> None:
        super().__init__(parent)
        self.locked_page = LockedPage(self, folders)
        self.setPage(self.locked_page)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)


def _plain(path: Path | str) -> Path:
    """By its spelling alone: to resolve a path on a network share would call on its server."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def shared_profile() -> QWebEngineProfile:
    """A profile without a name stores nothing. It must outlive every page."""
    application = QCoreApplication.instance()
    assert application is not None
    profile = application.findChild(QWebEngineProfile, _PROFILE_NAME)
    if profile is None:
        profile = QWebEngineProfile(application)
        profile.setObjectName(_PROFILE_NAME)
    return profile
