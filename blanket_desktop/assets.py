"""FoamTree and the text models: the only things that the app ever fetches, each once."""

import base64
import errno
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from .errors import BlanketError
from .locations import data_folder, resource
from .models.own import own_files, own_model
from .models.registry import GRAPH_FILE, MINILM, MODELS, TOKENIZER_FILE, TextModel
from .origin import digest_of
from .progress import Progress, silent

FOAMTREE_PACKAGE = "@carrotsearch/foamtree@3.6.1"
FOAMTREE_SHA512 = (
    "SPIU5CR+y6E/ZXVLTsLHWrjithoNpGpcMqTHAiRaYU/61AIFL6YJQ3yNU+KfN67mP2YnvoELjiHWQzQ+2k2+5w=="
)
FOAMTREE_FILE = "foamtree.js"
FOAMTREE_TERMS = (
    "FoamTree belongs to Carrot Search. Its licence lets you use the free, branded edition, but "
    "not pass it on to others without their written consent (clause 4.b.i)."
)
FOAMTREE_AGREEMENT = (
    f"{FOAMTREE_TERMS} By downloading it you accept that licence. You may not change it, take it "
    "apart or remove its limits. It has no warranty, Polish law applies, and Carrot Search may "
    "name you as a customer unless you tell them not to. This is a summary: the licence comes "
    "with FoamTree, whose page is carrotsearch.com/foamtree."
)

FETCHING = "Fetching"

_NPM_SECONDS = 120
_UNREADABLE = (OSError, EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
_LARGEST_SCRIPT = 10_000_000
_HUB_ANSWERS = {
    **dict.fromkeys((401, 403, 407), "or this network's proxy refused the request"),
    404: "does not have it",
    429: "has had too many requests from this network, so try again in a few minutes",
}

Files = dict[str, bytes]


@dataclass(frozen=True)
class Asset:
    """Something that may not be in the wheel. `without` and `remedy` are whole sentences."""

    name: str
    title: str
    required_files: tuple[str, ...]
    without: str
    remedy: str
    download: Callable[[Path, Callable[[float], None]], Path]
    read_copy: Callable[[Path], Files]

    def folder(self) -> Path | None:
        """The user's copy, else the one that a bundle carries, else None."""
        for folder in (data_folder() / self.name, resource("assets", self.name)):
            if all((folder / name).is_file() for name in self.required_files):
                return folder
        return None

    def obtain(self, progress: Progress = silent, asked: bool = True) -> Path:
        """The folder, fetched first if it is missing; failing that, an error with the remedy."""
        if folder := self.folder():
            return folder
        stage = f"{FETCHING} {self.title} (only this once)"
        try:
            if not may_fetch():
                raise BlanketError("fetching is switched off by BLANKET_OFFLINE")
            if not asked and getattr(sys, "frozen", False):
                raise BlanketError("a bundle fetches nothing unless asked")
            progress(stage, 0.0)
            with tempfile.TemporaryDirectory(prefix="blanket-fetch-") as scratch:
                folder = self.adopt(self.download(Path(scratch), partial(progress, stage)))
        except (BlanketError, OSError) as error:
            cause = str(error).rstrip(".")
            raise BlanketError(f"Could not fetch {self.title}: {cause}. {self.remedy}") from error
        progress(stage, 1.0)
        return folder

    def adopt(self, copy: Path) -> Path:
        """Check a copy that the user has, and put it unchanged into the data folder."""
        folder = data_folder() / self.name
        try:
            for name, content in self.read_copy(copy).items():
                write_whole(folder / name, content)
        except _UNREADABLE as error:
            raise BlanketError(f"“{copy.name}” could not be copied to {folder}: {error}") from error
        return folder


def may_fetch() -> bool:
    return not os.environ.get("BLANKET_OFFLINE")


def can_fetch_foamtree() -> bool:
    return may_fetch() and shutil.which("npm") is not None


def write_whole(target: Path, content: bytes) -> None:
    """The file appears whole or not at all, even if two processes fetch at once."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def model_asset(model: TextModel) -> Asset:
    return ASSETS[model.folder_name] if model.files else _model_asset(model)


def adopt_own_model(folder: Path) -> TextModel:
    """Keeps a copy under the model's checksum, by which projects find it if the folder moves."""
    model = own_model(folder)
    if not model_asset(model).folder():
        model_asset(model).adopt(folder)
    return model


def model_graph(model: TextModel, folder: Path) -> bytes:
    from .models.graph import build_graph

    (weights,) = model.files.keys() - {TOKENIZER_FILE}
    return build_graph(_find(folder, weights), model)


def foamtree_script() -> Path | None:
    """FoamTree's script; never fetches."""
    folder = FOAMTREE.folder()
    return None if folder is None else folder / FOAMTREE_FILE


def _download_foamtree(scratch: Path, _: Callable[[float], None]) -> Path:
    npm = shutil.which("npm")
    if npm is None:
        raise BlanketError("npm, which comes with Node.js, is not installed")
    options = ["--ignore-scripts", "--no-update-notifier", "--fetch-retries=0", "--silent"]
    try:
        subprocess.run(
            [npm, "pack", FOAMTREE_PACKAGE, *options],
            cwd=scratch,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_NPM_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.SubprocessError as error:
        raise BlanketError("npm could not reach its registry") from error
    for tarball in scratch.glob("*.tgz"):
        if hashlib.sha512(tarball.read_bytes()).digest() == base64.b64decode(FOAMTREE_SHA512):
            return tarball
    raise BlanketError("the download does not match its known checksum")


def _read_foamtree(copy: Path) -> Files:
    """The script and its licence, from the script itself, its folder or the makers' archive."""
    found = _foamtree_candidates(copy)
    scripts = [name for name in found if name.endswith(".js")]
    scripts = [name for name in scripts if b"CarrotSearchFoamTree" in found[name]]
    if not scripts:
        raise BlanketError(
            f"“{copy.name}” does not hold FoamTree. Choose foamtree.js, or the archive that "
            "Carrot Search offers at carrotsearch.com/foamtree."
        )
    # The library is far longer than the helpers and demos that mention it.
    files = {FOAMTREE_FILE: max((found[name] for name in scripts), key=len)}
    licences = sorted((name for name in found if not name.endswith(".js")), key=len)
    return {"LICENSE.txt": found[licences[0]]} | files if licences else files


def _foamtree_candidates(copy: Path) -> Files:
    def wanted(path: str, size: int) -> bool:
        name = PurePosixPath(path).name.lower()
        is_script = name.endswith(("foamtree.js", "foamtree.min.js"))
        return (is_script or name.endswith("license.txt")) and size <= _LARGEST_SCRIPT

    if copy.is_dir() or copy.suffix == ".js":
        paths = copy.iterdir() if copy.is_dir() else [copy, *copy.parent.glob("LICENSE.txt")]
        return {
            path.name: path.read_bytes()
            for path in paths
            if path.is_file() and (path == copy or wanted(path.name, path.stat().st_size))
        }
    if zipfile.is_zipfile(copy):
        with zipfile.ZipFile(copy) as zipped:
            entries = [item for item in zipped.infolist() if wanted(item.filename, item.file_size)]
            return {entry.filename: zipped.read(entry) for entry in entries}
    if tarfile.is_tarfile(copy):
        with tarfile.open(copy) as tarred:
            return {
                member.name: stream.read()
                for member in tarred
                if wanted(member.name, member.size) and (stream := tarred.extractfile(member))
            }
    return {}


def _download_model(model: TextModel, scratch: Path, report: Callable[[float], None]) -> Path:
    if not model.files:
        raise BlanketError("it came from a folder, and is not on this computer")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    arrived = 0.0

    class Meter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal arrived
            arrived += n or 0
            report(min(arrived / 1e6 / model.megabytes, 0.99))

    source: dict[str, Any] = {"repo_id": model.repository, "revision": model.revision}
    try:
        # Offline, this fails at once, where a download would go on trying for half a minute.
        get_hf_file_metadata(hf_hub_url(filename=TOKENIZER_FILE, **source), token=False)
        for name in model.files:
            hf_hub_download(
                filename=name, local_dir=scratch, token=False, tqdm_class=Meter, **source
            )
    except Exception as error:  # The client passes on its HTTP library's own error types.
        raise BlanketError(_hub_failure(error)) from error
    return scratch


def _hub_failure(error: BaseException | None) -> str:
    while error is not None:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            return "the disk is full"
        if status := getattr(getattr(error, "response", None), "status_code", None):
            said = _HUB_ANSWERS.get(status, "has a fault, so try again later")
            return f"huggingface.co {said} (HTTP {status})"
        error = error.__cause__
    return "huggingface.co could not be reached"


def _read_model(model: TextModel, copy: Path) -> Files:
    """Only the pinned files will do: saved projects hold vectors made by exactly this model."""
    if not model.files:
        return own_files(copy, model)
    if zipfile.is_zipfile(copy):
        with tempfile.TemporaryDirectory(prefix="blanket-add-on-") as scratch:
            return _read_model(model, _unpacked(model, copy, Path(scratch)))
    copy = copy.parent if copy.is_file() else copy
    for name, checksum in model.files.items():
        if digest_of(_find(copy, name)) != checksum:
            raise BlanketError(
                f"“{PurePosixPath(name).name}” is damaged, or is not from {model.repository} "
                f"at revision {model.revision[:7]}."
            )
    kept = [name for name in _kept_files(model) if name != GRAPH_FILE]
    files = {name: _find(copy, name).read_bytes() for name in kept}
    return {GRAPH_FILE: model_graph(model, copy)} | files


def _unpacked(model: TextModel, add_on: Path, scratch: Path) -> Path:
    with zipfile.ZipFile(add_on) as zipped:
        entries = {PurePosixPath(entry.filename).name: entry for entry in zipped.infolist()}
        for name in (PurePosixPath(name).name for name in model.files):
            if name not in entries or entries[name].file_size > model.megabytes * 2e6:
                raise BlanketError(f"“{add_on.name}” does not hold the {model.label} text model.")
            with zipped.open(entries[name]) as packed, (scratch / name).open("wb") as file:
                shutil.copyfileobj(packed, file)
    return scratch


def _kept_files(model: TextModel) -> tuple[str, ...]:
    """MiniLM's weights are small, and kept so that its folder can be taken to another computer."""
    return tuple(model.files) if model.name == MINILM.name else (TOKENIZER_FILE, GRAPH_FILE)


def _find(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / PurePosixPath(name).name):
        if path.is_file():
            return path
    raise BlanketError(f"The folder “{folder.name}” has no {name}.")


def _model_asset(model: TextModel) -> Asset:
    remedy = (
        f"To add it, fetch it or choose a copy of {model.repository} under Help > Add-ons, or run "
        f"“blanket setup --embedding {model.name}”."
    )
    if not model.files:
        remedy = (
            f"To add it, choose the folder “{model.repository}” under Help > Add-ons, or run "
            "“blanket setup --embedding FOLDER”."
        )
    return Asset(
        name=model.folder_name,
        title=f"the {model.label} text model",
        required_files=_kept_files(model),
        without="Without it, texts are clustered less accurately.",
        remedy=remedy,
        download=partial(_download_model, model),
        read_copy=partial(_read_model, model),
    )


FOAMTREE = Asset(
    name="foamtree",
    title="FoamTree",
    required_files=(FOAMTREE_FILE,),
    without="Without it, the built-in treemap is used.",
    remedy=(
        "To add it, download it from carrotsearch.com/foamtree and choose it under Help > Add-ons, "
        "or run “blanket setup --foamtree FILE”."
    ),
    download=_download_foamtree,
    read_copy=_read_foamtree,
)

ASSETS = {asset.name: asset for asset in (FOAMTREE, *map(_model_asset, MODELS.values()))}
TEXT_MODEL = model_asset(MINILM)
