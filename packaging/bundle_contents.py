"""What stays out of the bundle. Qt's parts are named to be kept, so nothing GPL-only slips in."""

import os
import re
import sys
from pathlib import Path, PurePath

Entry = tuple[str, str, str]
"""PyInstaller's: the place in the bundle, the source, and the kind."""

EXCLUDED_MODULES = [
    *("_pytest", "hypothesis", "mypy", "pytest", "pygments", "rich", "setuptools", "pip"),
    *("IPython", "numba", "pyarrow", "tkinter", "torch"),
    *("gensim.test", "hf_xet", "onnxruntime.tools", "onnxruntime.transformers"),
    *("openpyxl", "pyqtgraph.examples", "PySide6.QtQml", "PySide6.QtQuick"),
    *("readline", "_dbm", "_gdbm"),  # They link copyleft libraries.
]

# All are available under the LGPL. The web view needs Qml, Quick and Positioning.
QT_MODULES = {
    *("Core", "DBus", "Gui", "Network", "OpenGL", "OpenGLWidgets", "PrintSupport", "Svg", "Test"),
    *("Widgets", "Positioning", "Qml", "QmlMeta", "QmlModels", "QmlWorkerScript", "Quick"),
    *("QuickWidgets", "WebChannel", "WebEngineCore", "WebEngineWidgets", "WebEngineProcess"),
    *("WaylandClient", "WlShellIntegration", "XcbQpa"),
}
_QT_MODULE = re.compile(r"(?:lib)?Qt6?([A-Z0-9]\w*)(\.|$)")
_QT_PLUGINS = re.compile(
    r"/plugins/(platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.|xcbglintegrations/"
    r"|wayland-(decoration|graphics-integration)-client/|wayland-shell-integration/libxdg"
    r"|platformthemes/libqxdg|platforminputcontexts/lib(compose|ibus)"
    r"|(iconengines|imageformats)/(lib)?qsvg)"
)
_UNUSED = re.compile(
    r"^PySide6/(Qt/)?qml/|qtwebengine_devtools|\.debug\.|\.qm$|locales/(?!en-US)[^/]*\.pak$"
    r"|^gensim/test/|^sklearn/datasets/(data|descr|images|tests)/|^pyqtgraph/examples/"
    r"|^matplotlib/mpl-data/(sample_data|images)/"
    r"|libonnxruntime\.(so|\d)|\.(pyx|pxd|pyi|tp|c|cpp|h)$|__pycache__/"
)
# The graphics driver is loaded into our process, and needs the versions that it was built with.
_FROM_THE_SYSTEM = re.compile(
    r"lib(stdc\+\+|gcc_s|gbm|drm\w*|X11(-xcb)?|Xau|Xdmcp|expat|z|zstd|bsd|md"
    r"|xcb-(dri\d|glx|randr|shm|sync|xfixes)|wayland-\w+|fontconfig|freetype|png16)\.so"
)
# Parts of Windows. Under Wine some of them are stand-ins, which would break the app on Windows.
_FROM_WINDOWS = re.compile(r"(api-ms-win-.*|icuuc|mscms|ucrtbase)\.dll$", re.IGNORECASE)
_VISUAL_C_RUNTIME = re.compile(r"(concrt|msvcp|vcomp|vcruntime)140", re.IGNORECASE)
_LOADED_BY_NAME = re.compile(r"lib(python|softokn|freebl|nss)")


def own_modules(root: Path) -> list[str]:
    files = [
        path for package in ("blanket_desktop", "ui") for path in (root / package).rglob("*.py")
    ]
    names = (".".join(path.relative_to(root).with_suffix("").parts) for path in files)
    return [name.removesuffix(".__init__") for name in names]


def is_wanted(place: str) -> bool:
    place = PurePath(place).as_posix()
    if _UNUSED.search(place) or _FROM_THE_SYSTEM.match(place) or _FROM_WINDOWS.match(place):
        return False
    if place.startswith("PySide6/") and "/plugins/" in place:
        return bool(_QT_PLUGINS.search(place))
    modules = (_QT_MODULE.match(part) for part in place.split("/"))
    return all(module[1] in QT_MODULES for module in modules if module)


def pruned(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries = [entry for entry in binaries if is_wanted(entry[0])]
    if sys.platform == "linux":
        binaries = _without_orphans(binaries)
    if sys.platform == "win32":
        binaries = [entry for entry in binaries if not _is_part_of_windows(Path(entry[1]))]
    datas = [entry for entry in datas if is_wanted(entry[0])]
    files = {place for place, _, kind in binaries + datas if kind != "SYMLINK"}
    if sys.platform == "linux":
        datas = [entry for entry in datas if entry[2] != "SYMLINK" or entry[1] in files]
    return binaries, datas


def _is_part_of_windows(source: Path) -> bool:
    is_there = source.is_relative_to(os.environ["SYSTEMROOT"])
    return is_there and not _VISUAL_C_RUNTIME.match(source.name)


def _without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Drop the system libraries that only dropped plugins needed, such as GTK."""
    from PyInstaller.depend.bindepend import get_imports

    def is_only_a_dependency(place: str, kind: str) -> bool:
        return "/" not in place and kind == "BINARY" and not _LOADED_BY_NAME.match(place)

    users = [
        source
        for place, source, kind in binaries
        if kind != "SYMLINK" and not is_only_a_dependency(place, kind)
    ]
    needed = {PurePath(name).name for source in users for name, _ in get_imports(source)}
    return [
        (place, source, kind)
        for place, source, kind in binaries
        if place in needed or not is_only_a_dependency(place, kind)
    ]
