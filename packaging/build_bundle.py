"""Builds the double-click bundle and its archive."""

import argparse
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from blanket_desktop import __version__, cli
from blanket_desktop.assets import FOAMTREE, FOAMTREE_TERMS, model_asset
from blanket_desktop.errors import BlanketError
from blanket_desktop.locations import resource
from blanket_desktop.models.registry import MINILM, MULTILINGUAL
from blanket_desktop.text.sentences import SentenceModel

HERE = Path(__file__).resolve().parent
MOST_UNPACKED_MB, MOST_PACKED_MB = 900, 500

_KEEP_IT = (
    f"This bundle contains FoamTree: do not pass it on. {FOAMTREE_TERMS} "
    "A bundle built with --without-foamtree may be shared."
)
_SHARE_IT = (
    "This bundle has no FoamTree, so it may be passed on. It draws with the built-in treemap, and "
    "takes your own copy of FoamTree under Help > Add-ons."
)
_HOW_TO_START = {
    "linux": "Double-click blanket-desktop. add-to-menu.sh puts it in your application menu.\n"
    "The command line is ./blanket --help",
    "win32": "Double-click blanket-desktop.exe. The command line is blanket.exe --help",
    "darwin": "Double-click Blanket Desktop. The command line is\n"
    '"Blanket Desktop.app/Contents/MacOS/blanket" --help',
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--without-foamtree", action="store_true", help="make a bundle that may be passed on"
    )
    parser.add_argument("--out", type=Path, default=HERE.parent / "dist", help="default: dist/")
    arguments = parser.parse_args()
    shareable = arguments.without_foamtree
    terms = _SHARE_IT if shareable else _KEEP_IT
    name = f"blanket-desktop-{__version__}-{platform.system()}-{platform.machine()}".lower()
    folder = arguments.out.resolve() / (name if shareable else f"{name}-with-foamtree")
    work = HERE.parent / "build" / f"bundle-{sys.platform}"
    try:
        _stage(work / "staging", shareable)
    except BlanketError as error:
        print(error, file=sys.stderr)
        return 2
    _freeze(work, folder)
    if sys.platform == "linux":
        _strip(folder)
    _add_papers(work / "staging", folder, terms)
    archive = _pack(folder)

    files = (path for path in folder.rglob("*") if not path.is_symlink() and path.is_file())
    unpacked, packed = (
        sum(path.stat().st_size for path in files) / 1e6,
        archive.stat().st_size / 1e6,
    )
    print(f"{folder}: {unpacked:.0f} MB\n{archive}: {packed:.0f} MB\n{terms}")
    if unpacked > MOST_UNPACKED_MB or packed > MOST_PACKED_MB:
        print(f"Too large: the limits are {MOST_UNPACKED_MB} and {MOST_PACKED_MB} MB.")
        return 1
    return 0


def _stage(staging: Path, shareable: bool) -> None:
    shutil.rmtree(staging, ignore_errors=True)
    for model in (MINILM, MULTILINGUAL):
        SentenceModel(model).load()  # Its graph is made now, since a bundle's folder is read-only.
        shutil.copytree(model_asset(model).obtain(), staging / "assets" / model.folder_name)
    if not shareable:
        cli.main(["setup"])  # It shows FoamTree's terms first.
        if not (folder := FOAMTREE.folder()):
            raise BlanketError("FoamTree is not installed. Build with --without-foamtree.")
        shutil.copytree(folder, staging / "assets" / FOAMTREE.name)
    if suffix := {"win32": "ico", "darwin": "icns"}.get(sys.platform):
        draw_icon(staging / f"icon.{suffix}")


def draw_icon(path: Path) -> None:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(resource("icons", "blanket.svg")))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        raise BlanketError(f"The icon could not be written to {path}.")


def _freeze(work: Path, folder: Path) -> None:
    places = ["--workpath", work, "--distpath", work / "frozen"]
    recipe = [HERE / "blanket.spec", "--", work / "staging"]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN"]
    subprocess.run([*command, *places, *recipe], check=True)
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "darwin":
        folder.mkdir(parents=True)
        shutil.move(work / "frozen" / "Blanket Desktop.app", folder)
    else:
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(work / "frozen" / "blanket-desktop", folder)


def _strip(folder: Path) -> None:
    """Debugging symbols take 60 MB. A library that was patched to find others would not survive."""
    for library in folder.rglob("*.so*"):
        if library.is_file() and not library.is_symlink() and library.parent.suffix != ".libs":
            content = library.read_bytes()
            if content.startswith(b"\x7fELF") and b"$ORIGIN" not in content:
                subprocess.run(["strip", "--strip-debug", library], check=True)


def _add_papers(staging: Path, folder: Path, terms: str) -> None:
    shutil.copy(staging / "THIRD-PARTY-NOTICES.txt", folder)
    shutil.copy(HERE.parent / "LICENSE", folder / "LICENSE.txt")
    if sys.platform == "linux":
        shutil.copy(HERE / "linux" / "add-to-menu.sh", folder)
        (folder / "blanket").symlink_to("blanket-desktop")
    readme = f"Blanket Desktop {__version__}\n\n{_HOW_TO_START[sys.platform]}\n\n{terms}\n"
    (folder / "README.txt").write_text(readme, encoding="utf-8")


def _pack(folder: Path) -> Path:
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))
    # Unlike Python's zip, tar keeps the symbolic links that both other systems need.
    archive = folder.with_name(f"{folder.name}.tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=6) as packed:
        packed.add(folder, folder.name)
    return archive


if __name__ == "__main__":
    sys.exit(main())
