"""The theme, the layout and the recent files, kept between starts."""

from PySide6.QtCore import QSettings

from blanket_desktop.locations import data_folder


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
