# PyInstaller's recipe for Linux, Windows and macOS. build_bundle.py runs it, after it has put the
# icon and the assets into the staging folder.
import sys
from pathlib import Path

root = Path(SPECPATH).parent
sys.path[:0] = [str(root), SPECPATH]

from bundle_contents import EXCLUDED_MODULES, own_modules, pruned
from bundle_notices import notices
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from blanket_desktop import __version__

staging = Path(sys.argv[1])
resources = "blanket_desktop/resources"
datas = [
    (root / "resources", resources),
    (root / "docs", "blanket_desktop/docs"),
    (staging / "assets", f"{resources}/assets"),
    *collect_data_files("py3langid"),
    *collect_data_files("chardet"),
]
if sys.platform == "linux":
    datas.append((root / "packaging/linux/blanket-desktop.*", "linux"))
if sys.platform == "win32":
    datas.append((staging / "icon.ico", "."))  # For the installer.

analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    datas=[(str(source), target) for source, target in datas],
    # Commands, algorithms and workers' jobs are imported by name, which PyInstaller cannot follow.
    # Nor can it follow the imports of compiled modules.
    hiddenimports=[
        *own_modules(root),
        *collect_submodules("chardet"),
        *collect_submodules("pyreadstat"),
        *collect_submodules("narwhals"),
    ],
    excludes=EXCLUDED_MODULES,
    # The LGPL asks that gensim can be replaced, so it stays as source files. So does chardet,
    # whose move away from the LGPL is disputed.
    # python-docx finds its templates by a path through its own folders, which must then exist.
    module_collection_mode={"gensim": "py", "chardet": "py", "docx": "py"},
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
binaries, datas = pruned(analysis.binaries, analysis.datas)

notice_file = staging / "THIRD-PARTY-NOTICES.txt"
notice_file.write_text(notices([*analysis.pure, *binaries, *datas]), encoding="utf-8")
datas.append((f"{resources}/{notice_file.name}", str(notice_file), "DATA"))

archive = PYZ(analysis.pure)
icon = next(staging.glob("icon.ic*"), None)
consoles = {"blanket-desktop": False, "blanket": True}
if sys.platform == "linux":
    # Linux has no separate kind of program for a console, so a link saves 25 MB.
    del consoles["blanket"]
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon and str(icon),
        upx=False,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="blanket-desktop", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Blanket Desktop.app",
        icon=str(icon),
        version=__version__,
        bundle_identifier="desktop.blanket.app",
        info_plist={
            # PyInstaller would take these from the last program, which is the command line.
            "CFBundleExecutable": "blanket-desktop",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
        },
    )
