"""The light and the dark look. A switch reaches every widget as a palette change."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from blanket_desktop.locations import resource

from ..preferences import preferences

THEMES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
_APPLIED = "window colour"


@dataclass(frozen=True)
class Colours:
    """As "#rrggbb"."""

    window: str
    surface: str
    stripe: str
    text: str
    muted: str
    disabled: str
    border: str
    hover: str
    accent: str
    on_accent: str
    selection: str
    error: str
    warning: str
    success: str
    error_wash: str
    notice_wash: str
    success_wash: str


LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    stripe="#f8f9fb",
    text="#1d2530",
    muted="#5b6675",
    disabled="#9aa3af",
    border="#d3d9e1",
    hover="#e6ebf2",
    accent="#2563c9",
    on_accent="#ffffff",
    selection="#d5e4fb",
    error="#b3261e",
    warning="#96600a",
    success="#1c7443",
    error_wash="#fdecea",
    notice_wash="#e8f0fd",
    success_wash="#e5f5eb",
)
DARK = Colours(
    window="#1b1f26",
    surface="#242932",
    stripe="#282e38",
    text="#e5e9ef",
    muted="#a0aab8",
    disabled="#69727f",
    border="#3b434f",
    hover="#313845",
    accent="#74a7f7",
    on_accent="#0f1a2b",
    selection="#2f4a73",
    error="#f59a92",
    warning="#e8b866",
    success="#7bd3a0",
    error_wash="#43282a",
    notice_wash="#24344e",
    success_wash="#213b2f",
)


def is_dark() -> bool:
    return QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128


def colours() -> Colours:
    return DARK if is_dark() else LIGHT


def chosen_theme() -> str:
    return str(preferences().value("theme", "system"))


def choose_theme(name: str) -> None:
    preferences().setValue("theme", name)
    apply_theme(name)


def apply_chosen_theme() -> None:
    apply_theme(chosen_theme())


def apply_theme(name: str) -> None:
    """`name` is a key of `THEMES`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    if application.property(_APPLIED) != chosen.window:
        application.setProperty(_APPLIED, chosen.window)
        application.setPalette(_palette(chosen))
        for window in application.topLevelWidgets():
            application.sendEvent(window, QEvent(QEvent.Type.ApplicationPaletteChange))
            if isinstance(window, QMainWindow):
                dress(window)


def dress(window: QWidget) -> None:
    """Not the application: a widget would then be styled anew for each ancestor that it gains."""
    template = Template(resource("icons", "window.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(template.substitute(asdict(colours()), icons=resource("icons").as_posix()))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText)
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    for colour, roles in (
        (chosen.text, (*texts, role.ToolTipText, role.HighlightedText)),
        (chosen.surface, (role.Base, role.ToolTipBase)),
        (chosen.stripe, (role.AlternateBase,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.border, (role.Mid,)),
        (chosen.selection, (role.Highlight,)),
        (chosen.accent, (role.Accent, role.Link, role.LinkVisited)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.disabled))
    return palette
