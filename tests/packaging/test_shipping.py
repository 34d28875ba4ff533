import os
import re
import runpy
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
CONTENTS = runpy.run_path(str(ROOT / "packaging" / "bundle_contents.py"))


def test_the_wheel_lists_every_package():
    found = [*ROOT.glob("blanket_desktop/**/__init__.py"), *ROOT.glob("ui/**/__init__.py")]
    names = {".".join(path.parent.relative_to(ROOT).parts) for path in found}
    installed = {f"blanket_desktop.{name}" if name.startswith("ui") else name for name in names}
    assert installed <= set(PROJECT["tool"]["setuptools"]["packages"])


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "packaging" / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    extras = PROJECT["project"]["optional-dependencies"]
    for wanted in [*PROJECT["project"]["dependencies"], *extras["test"], *extras["bundle"]]:
        requirement = Requirement(wanted)
        name = canonicalize_name(requirement.name)
        versions = [each.version for pin in pins if pin.name == name for each in pin.specifier]
        assert versions and all(version in requirement.specifier for version in versions), name


def test_what_the_dependencies_need_is_pinned_too():
    pinned = re.findall(r"^[\w-]+", (ROOT / "packaging" / "constraints.txt").read_text(), re.M)
    for library in metadata.distributions():
        if canonicalize_name(library.name) in pinned:
            for needed in map(Requirement, library.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": ""}):
                    assert canonicalize_name(needed.name) in pinned, library.name


def test_uninstalling_names_each_file_and_removes_only_empty_folders(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "b" / "$1.txt").touch()
    builder = runpy.run_path(str(ROOT / "packaging" / "windows" / "build_installer.py"))
    assert builder["removals"](tmp_path) == [
        r'Delete "$INSTDIR\a\b\$$1.txt"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


@pytest.mark.parametrize(
    ("place", "wanted"),
    [
        ("PySide6/Qt/lib/libQt6WebEngineCore.so.6", True),
        ("PySide6/Qt6Quick.dll", True),
        ("PySide6/QtWebEngineProcess.exe", True),
        ("PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/translations/qtwebengine_locales/en-US.pak", True),
        ("PySide6/Qt/lib/libQt6Charts.so.6", False),
        ("PySide6/Qt6Quick3D.dll", False),
        ("PySide6/Qt/lib/QtGraphs.framework/Versions/A/QtGraphs", False),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/qml/QtQuick/Timeline/qmldir", False),
        ("libstdc++.so.6", False),
        ("PySide6/resources/qtwebengine_resources.debug.pak", False),
        ("icuuc.dll", False),
        ("MSCMS.dll", False),
        ("msvcp140.dll", True),
    ],
)
def test_the_bundle_keeps_what_each_system_needs_and_no_gpl_module(place, wanted):
    assert CONTENTS["is_wanted"](place) == wanted


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_without_a_display_the_command_line_is_suggested():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    ended = subprocess.run(
        [sys.executable, ROOT / "main.py"], env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 2
    assert "no display" in ended.stderr
    assert Path(ended.stderr.split('"')[1]).is_file()


def test_the_frame_shows_before_any_heavy_library_is_loaded():
    script = "import sys, ui.app, ui.shell.window; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"numpy", "pandas", "pyqtgraph", "PySide6.QtWebEngineCore"}.isdisjoint(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="Desktop entries are Linux's.")
def test_the_menu_entry_is_added_and_removed(tmp_path):
    script = ROOT / "packaging" / "linux" / "add-to-menu.sh"
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    subprocess.run([script], env=environment, check=True)
    entry = tmp_path / "applications" / "blanket-desktop.desktop"
    assert f'Exec="{ROOT}/packaging/run.sh" %f' in entry.read_text()
    assert "*.blanket" in (tmp_path / "mime" / "packages" / "blanket-desktop.xml").read_text()
    subprocess.run([script, "--remove"], env=environment, check=True)
    assert not list(tmp_path.rglob("blanket-desktop.*"))
