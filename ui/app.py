"""`blanket-desktop [FILE]`. Qt is imported late, because every worker loads this module again."""

import argparse
import builtins
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from blanket_desktop import __version__
from blanket_desktop.locations import resource

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_CHROMIUM_FLAGS = (
    "--disable-gpu --disable-background-networking --disable-component-update "
    "--disable-domain-reliability --disable-breakpad --no-pings --no-proxy-server --log-level=3"
)

_NO_DISPLAY = """\
There is no display here, so the window cannot open. The command line does the same jobs:

  {command} cluster "{texts}" --out clusters
  {command} diabetes "{patients}" --out diabetes
  {command} --help"""

_NO_LIBRARY = """\
The window needs a system library that is missing ({error}).
In a checkout, packaging/run.sh installs all of them; packaging/environment.sh lists them."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="blanket-desktop", description="Open the window.")
    parser.add_argument("file", nargs="?", type=Path, help="a project or data file to open")
    parser.add_argument(
        "--self-check",
        action="store_true",
        help="run the examples through the window, report what works here, and exit",
    )
    parser.add_argument("--version", action="version", version=f"Blanket Desktop {__version__}")
    arguments = parser.parse_args(argv)
    if not _has_display():
        print(_no_display_message(), file=sys.stderr)
        return 2

    # Qt's loop would never let Python see Ctrl+C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        application = create_application()
    except ImportError as error:
        print(_NO_LIBRARY.format(error=error), file=sys.stderr)
        return 2
    import shiboken6

    from .log import start_log
    from .shell.window import MainWindow

    start_log()
    window = MainWindow(remembers=not arguments.self_check)
    if arguments.self_check:
        from .shell.self_check import SelfCheck, check_and_print

        return check_and_print(SelfCheck(window, window.pages))

    sys.excepthook = window.report_unexpected
    window.start(arguments.file)
    status = application.exec()
    shiboken6.delete(window)  # Its web pages must go before the application's profile does.
    return status


def _prepare_qt() -> None:
    """What Qt and Chromium must be told before the application exists."""
    from PySide6 import QtCore
    from PySide6.QtCore import QCoreApplication, Qt

    flags = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    if _CHROMIUM_FLAGS not in flags:
        os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{_CHROMIUM_FLAGS} {flags}"
    # Chromium's sandbox refuses to start for root, and from a network share on Windows.
    is_root = sys.platform == "linux" and os.geteuid() == 0
    if is_root or Path(QtCore.__file__).resolve().drive.startswith("\\\\"):
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


def create_application() -> "QApplication":
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from .widgets.graphics import choose_graphics
    from .widgets.theme import apply_chosen_theme
    from .workers.garbage import collect_in_this_thread

    application = QApplication.instance()
    if not isinstance(application, QApplication):
        _prepare_qt()
        application = QApplication(["blanket-desktop"])
    # PySide's import hook, for its unused `__feature__`, probes every module that is imported.
    # That can make pydantic import itself half-way, and a project then fails to open.
    builtins.__import__ = vars(builtins)["__orig_import__"]
    # Each call from Qt into a model waits this long for the GIL while a task runs Python code.
    # Windows counts whole milliseconds, and at none the threads would do little but take turns.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    collect_in_this_thread(application)
    application.setApplicationName("Blanket Desktop")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("blanket-desktop")
    application.setWindowIcon(QIcon(str(resource("icons", "blanket.svg"))))
    application.setStyle("Fusion")
    choose_graphics()
    apply_chosen_theme()
    application.styleHints().colorSchemeChanged.connect(lambda: apply_chosen_theme())
    return application


def _has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def _no_display_message() -> str:
    from_checkout = Path(sys.argv[0]).name == "main.py"
    return _NO_DISPLAY.format(
        command="packaging/run.sh" if from_checkout else "blanket",
        texts=resource("samples", "icd9_diagnoses.csv"),
        patients=resource("samples", "pima_diabetes.arff"),
    )
