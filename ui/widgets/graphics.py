"""Finds out whether this machine can draw with OpenGL; many remote desktops cannot."""

import functools
import os
import sys

from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext


@functools.cache
def has_opengl() -> bool:
    """BLANKET_NO_OPENGL=1 says no, for a driver that claims to work and does not."""
    if os.environ.get("BLANKET_NO_OPENGL") or QGuiApplication.platformName() == "offscreen":
        return False
    context = QOpenGLContext()
    surface = QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return False
    context.doneCurrent()
    # The scatter's shaders need 2.1; Windows without a driver offers 1.1.
    return (context.format().majorVersion(), context.format().minorVersion()) >= (2, 1)


def drawing_modules() -> list[str]:
    """The slow imports of the charts and the scatter, without those that this machine cannot do."""
    return ["numpy.ma", "numpy.random", "pyqtgraph", *["pyqtgraph.opengl"] * has_opengl()]


def choose_graphics() -> None:
    """Must run before the first web view exists."""
    if not has_opengl():
        os.environ["QT_QUICK_BACKEND"] = "software"  # Otherwise the whole window goes black.
    elif sys.platform != "linux":
        # One window is composed with one API, and the scatter can use neither Direct3D nor Metal.
        os.environ["QSG_RHI_BACKEND"] = "opengl"
