"""The licence notices of everything that is really in the bundle."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from bundle_contents import QT_MODULES, Entry

_LICENCES = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)

_INTRODUCTION = """\
This bundle holds the following work by others.

Qt and PySide6 (LGPL-3.0), gensim (LGPL-2.1) and chardet (whose earlier versions were under the
LGPL-2.1) are unmodified, and are separate files that you may replace. Their source is at
download.qt.io, radimrehurek.com/gensim and github.com/chardet/chardet. Qt WebEngine contains
Chromium, Skia and V8, whose notices are below.

matplotlib contains FreeType, which is used under the FreeType Licence, and the DejaVu fonts.

The text models, all-MiniLM-L6-v2 and paraphrase-multilingual-MiniLM-L12-v2, are by Sentence
Transformers, under Apache-2.0; their weights were converted to a smaller format. The program's
starter is PyInstaller's, whose licence allows it in any program."""


def notices(entries: list[Entry]) -> str:
    sources = {Path(source) for _, source, kind in entries if kind != "SYMLINK" and source}
    python = Path(sys.base_prefix)
    parts = [
        ("Third-party notices", _INTRODUCTION),
        ("Python", _read(*python.glob("LICENSE*.txt"), *python.glob("lib/python3*/LICENSE.txt"))),
        ("Word lists", _read(_LICENCES.parents[1] / "resources" / "words" / "LICENCES.txt")),
        *_python_libraries(sources),
        *_conda_packages(python, sources),
        *_system_libraries(sources),
        *((path.stem, _read(path)) for path in sorted(_LICENCES.iterdir())),
    ]
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text}\n" for title, text in parts)


def _python_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for library in sorted(metadata.distributions(), key=lambda each: each.name.casefold()):
        files = [Path(file.locate()) for file in library.files or ()]
        if sources.isdisjoint(files) or library.name == "blanket-desktop":
            continue
        about = library.metadata
        texts = [file for file in files if _LICENCE_FILE.search(file.name)]
        texts = [file for file in texts if file.suffix not in (".py", ".pyc", ".pyi")]
        bills = [file for file in files if file.name.endswith(".spdx.json")]
        licence = about.get("License-Expression") or about.get("License") or ""
        text = "\n\n".join([_read(*texts) or licence, *_parts_of_qt(bills)])
        yield f"{library.name} {library.version}", text


def _parts_of_qt(bills: list[Path]) -> list[str]:
    """Qt's wheels carry no licence files, but a bill of materials with the copyright lines."""
    parts = set()
    for bill in bills:
        for part in json.loads(_read(bill))["packages"]:
            name, licence = part["name"], part.get("licenseConcluded", "NOASSERTION")
            is_bundled = "3rdparty" in part["SPDXID"] or name in QT_MODULES
            if is_bundled and licence != "NOASSERTION" and "-tools-" not in bill.name:
                parts.add(f"{name}: {licence}\n{part.get('copyrightText', '')}")
    return sorted(parts)


def _conda_packages(python: Path, sources: set[Path]) -> Iterator[tuple[str, str]]:
    """A Python from conda has the libraries that it links in packages of their own."""
    for record in sorted(python.glob("conda-meta/*.json")):
        package = json.loads(_read(record))
        if not sources.isdisjoint(python / name for name in package["files"]):
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            text = _read(*filter(Path.is_file, texts)) or package["license"]
            yield f"{package['name']} {package['version']}", text


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    if sys.platform != "linux" or not shutil.which("dpkg-query"):
        return
    names = [
        f"*/{path.name}"
        for path in sources
        if path.parts[1:2] in (("lib",), ("usr",)) and ".so" in path.name
    ]
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        yield package, _read(*Path("/usr/share/doc", package).glob("copyright"))


def _read(*paths: Path) -> str:
    return "\n\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
