"""FoamTree and the text model: the only things that the app ever fetches, each once."""

import base64
import hashlib
import os
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from .errors import BlanketError
from .locations import data_folder, resource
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

MODEL_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MODEL_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
MODEL_SHA256 = {
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    MODEL_FILE: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}

_NPM_SECONDS = 120
_LARGEST_SCRIPT = 10_000_000

Files = dict[str, bytes]


@dataclass(frozen=True)
class Asset:
    """Something that may not be in the wheel. `without` and `remedy` are whole sentences."""

    name: str
    title: str
    required_files: tuple[str, ...]
    without: str
    remedy: str
    download: Callable[[Path], Path]
    read_copy: Callable[[Path], Files]

    def folder(self) -> Path | None:
        """The user's copy, else the one that a bundle carries, else None."""
        for folder in (data_folder() / self.name, resource("assets", self.name)):
            if all((folder / name).is_file() for name in self.required_files):
                return folder
        return None

    def obtain(self, progress: Progress = silent) -> Path:
        """The folder, fetched first if it is missing; failing that, an error with the remedy."""
        if folder := self.folder():
            return folder
        stage = f"Fetching {self.title} (only this once)"
        try:
            if not may_fetch():
                raise BlanketError("fetching is switched off by BLANKET_OFFLINE")
            progress(stage, 0.0)
            with tempfile.TemporaryDirectory(prefix="blanket-fetch-") as scratch:
                folder = self.adopt(self.download(Path(scratch)))
        except (BlanketError, OSError) as error:
            cause = str(error).rstrip(".")
            raise BlanketError(
                f"Could not fetch {self.title}: {cause}. {self.without} {self.remedy}"
            ) from error
        progress(stage, 1.0)
        return folder

    def adopt(self, copy: Path) -> Path:
        """Check a copy that the user has, and put it unchanged into the data folder."""
        folder = data_folder() / self.name
        try:
            for name, content in self.read_copy(copy).items():
                target = folder / name
                target.parent.mkdir(parents=True, exist_ok=True)
                # A file appears whole or not at all, even if two processes fetch at once.
                partial = target.with_name(f"{target.name}.{os.getpid()}.part")
                partial.write_bytes(content)
                partial.replace(target)
        except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile) as error:
            raise BlanketError(f"“{copy.name}” could not be copied to {folder}: {error}") from error
        return folder


def may_fetch() -> bool:
    return not os.environ.get("BLANKET_OFFLINE")


def text_model_folder() -> Path | None:
    """The folder that holds `MODEL_FILE` and `TOKENIZER_FILE`; never fetches."""
    return TEXT_MODEL.folder()


def foamtree_script() -> Path | None:
    """FoamTree's script; never fetches."""
    folder = FOAMTREE.folder()
    return None if folder is None else folder / FOAMTREE_FILE


def _download_foamtree(scratch: Path) -> Path:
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


def _download_model(scratch: Path) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        # Offline, this fails at once, where a download would go on trying for half a minute.
        address = hf_hub_url(MODEL_REPOSITORY, TOKENIZER_FILE, revision=MODEL_REVISION)
        get_hf_file_metadata(address, token=False)
        for name in MODEL_SHA256:
            hf_hub_download(
                MODEL_REPOSITORY, name, revision=MODEL_REVISION, local_dir=scratch, token=False
            )
    except Exception as error:  # The client passes on its HTTP library's own error types.
        raise BlanketError("huggingface.co could not be reached") from error
    return scratch


def _read_model(copy: Path) -> Files:
    """Only the pinned files will do: saved projects hold vectors made by exactly this model."""
    files = {}
    for name, checksum in MODEL_SHA256.items():
        places = (copy / name, copy / PurePosixPath(name).name)
        path = next((place for place in places if place.is_file()), None)
        if path is None:
            raise BlanketError(f"The folder “{copy.name}” has no {name}.")
        files[name] = path.read_bytes()
        if hashlib.sha256(files[name]).hexdigest() != checksum:
            raise BlanketError(
                f"“{path.name}” is damaged, or is not from {MODEL_REPOSITORY} at revision "
                f"{MODEL_REVISION[:7]}."
            )
    return files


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

TEXT_MODEL = Asset(
    name="text-model",
    title="the text model",
    required_files=tuple(MODEL_SHA256),
    without="Without it, texts are clustered with Word2Vec, which is less accurate.",
    remedy=(
        "To add it, run “blanket setup” when online, or choose a copy of "
        f"{MODEL_REPOSITORY} under Help > Add-ons."
    ),
    download=_download_model,
    read_copy=_read_model,
)

ASSETS = {asset.name: asset for asset in (FOAMTREE, TEXT_MODEL)}
