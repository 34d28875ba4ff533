import base64
import hashlib
import io
import subprocess
import tarfile
import zipfile
from types import SimpleNamespace

import huggingface_hub
import pytest

from blanket_desktop import assets, cli
from blanket_desktop.assets import FOAMTREE, TEXT_MODEL
from blanket_desktop.errors import BlanketError
from blanket_desktop.models.registry import MINILM

SCRIPT = b"function CarrotSearchFoamTree() { /* a stand-in for the library */ }"
MODEL = dict(zip(MINILM.files, (b"tokens", b"weights"), strict=True))


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """An empty data folder, no npm, and a tiny model in place of the real one."""
    monkeypatch.setenv("BLANKET_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("BLANKET_OFFLINE", raising=False)
    monkeypatch.setattr(assets.shutil, "which", lambda name: None)
    for name, content in MODEL.items():
        monkeypatch.setitem(MINILM.files, name, hashlib.sha256(content).hexdigest())
    monkeypatch.setattr(assets, "model_graph", lambda *_: b"graph")
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    asked = []

    def download(*, repo_id, filename, revision, local_dir, token, tqdm_class):
        asked.append((filename, revision, token))
        (local_dir / filename).parent.mkdir(exist_ok=True)
        (local_dir / filename).write_bytes(MODEL[filename])
        with tqdm_class(total=MINILM.megabytes * 1e6) as meter:
            meter.update(MINILM.megabytes * 1e6 / 4)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    return asked


def tarball():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in {
            "package/foamtree.js": SCRIPT,
            "package/LICENSE.txt": b"terms",
        }.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def test_the_model_is_fetched_visibly_once_at_its_revision_and_without_a_token(downloads):
    stages = []
    assert TEXT_MODEL.folder() is None
    for _ in range(2):
        folder = TEXT_MODEL.obtain(lambda stage, done: stages.append(done))
    assert (folder / "onnx/model_quantized.onnx").read_bytes() == b"weights"
    assert downloads == [(name, MINILM.revision, False) for name in MODEL]
    assert stages == [0, 0.25, 0.5, 1]


def test_offline_nothing_is_asked_and_the_message_has_the_remedy(monkeypatch, downloads):
    monkeypatch.setenv("BLANKET_OFFLINE", "1")
    with pytest.raises(BlanketError, match="blanket setup"):
        TEXT_MODEL.obtain()
    assert downloads == []


def test_a_bundle_fetches_only_when_asked(monkeypatch, downloads):
    monkeypatch.setattr("sys.frozen", True, raising=False)
    with pytest.raises(BlanketError, match="unless asked"):
        TEXT_MODEL.obtain(asked=False)
    assert downloads == [] and TEXT_MODEL.obtain()


def test_without_a_network_no_download_is_begun(monkeypatch, downloads):
    def unreachable(*_, **__):
        raise RuntimeError("no route")

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", unreachable)
    with pytest.raises(BlanketError, match="could not be reached"):
        TEXT_MODEL.obtain()
    assert downloads == []


@pytest.mark.parametrize(("status", "cause"), [(403, "refused"), (429, "try again in a few")])
def test_an_answer_from_the_hub_is_not_called_unreachable(monkeypatch, status, cause):
    def refuse(*_, **__):
        error = OSError("refused")
        error.response = SimpleNamespace(status_code=status)
        raise RuntimeError("no file") from error

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(BlanketError, match=f"{cause}.*HTTP {status}"):
        TEXT_MODEL.obtain()


def test_a_different_model_is_refused_whole(tmp_path):
    (tmp_path / "tokenizer.json").write_bytes(b"tokens")
    (tmp_path / "model_quantized.onnx").write_bytes(b"other weights")
    with pytest.raises(BlanketError, match=r"model_quantized\.onnx"):
        TEXT_MODEL.adopt(tmp_path)
    assert not (tmp_path / "data").exists()
    (tmp_path / "model_quantized.onnx").write_bytes(b"weights")
    assert TEXT_MODEL.adopt(tmp_path) == TEXT_MODEL.folder()


def test_a_model_is_taken_from_an_add_on_file_or_from_one_of_its_files(tmp_path, capsys, downloads):
    add_on = tmp_path / "add-on.zip"
    with zipfile.ZipFile(add_on, "w") as archive:
        archive.writestr("model/tokenizer.json", b"tokens")
    assert cli.main(["setup", "--text-model", str(add_on)]) == 2
    assert "“add-on.zip” does not hold" in capsys.readouterr().err
    with zipfile.ZipFile(add_on, "a") as archive:
        archive.writestr("model/onnx/model_quantized.onnx", b"weights")
    assert cli.main(["setup", "--text-model", str(add_on)]) == 0
    moved = TEXT_MODEL.folder().rename(tmp_path / "copy")
    folder = TEXT_MODEL.adopt(moved / "tokenizer.json")
    assert (folder / "onnx/model_quantized.onnx").read_bytes() == b"weights"
    assert downloads == []


@pytest.mark.parametrize(("typed", "fetches"), [("y\n", 1), ("\n", 0), ("", 0), (None, 1)])
def test_foamtrees_terms_come_before_its_download(monkeypatch, capsys, typed, fetches):
    shown = []
    keyboard = SimpleNamespace(isatty=lambda: typed is not None, readline=lambda: typed)
    monkeypatch.setattr("sys.stdin", keyboard)
    monkeypatch.setattr(assets.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: shown.append(capsys.readouterr().out))
    cli.main(["setup"])
    assert [assets.FOAMTREE_AGREEMENT in each for each in shown] == [True] * fetches
    assert TEXT_MODEL.folder() is not None


def test_foamtree_from_npm_must_match_its_checksum(monkeypatch):
    packed = tarball()
    monkeypatch.setattr(assets.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", lambda _, cwd, **__: (cwd / "a.tgz").write_bytes(packed))
    with pytest.raises(BlanketError, match="checksum"):
        FOAMTREE.obtain()
    assert assets.foamtree_script() is None

    checksum = base64.b64encode(hashlib.sha512(packed).digest())
    monkeypatch.setattr(assets, "FOAMTREE_SHA512", checksum)
    assert (FOAMTREE.obtain() / "LICENSE.txt").read_bytes() == b"terms"
    assert assets.foamtree_script().read_bytes() == SCRIPT


@pytest.mark.parametrize("name", ["renamed (1).js", "foamtree.tgz", "foamtree.zip"])
def test_a_copy_of_foamtree_is_adopted_unchanged(tmp_path, name, downloads):
    copy = tmp_path / name
    copy.write_bytes(tarball() if name.endswith("tgz") else SCRIPT)
    if name.endswith("zip"):
        with zipfile.ZipFile(copy, "w") as archive:
            archive.writestr("demos/demo.foamtree.js", "new CarrotSearchFoamTree()")
            archive.writestr("3.6/carrotsearch.foamtree.js", SCRIPT)
    assert cli.main(["setup", "--foamtree", str(copy)]) == 0
    assert assets.foamtree_script().read_bytes() == SCRIPT
    assert downloads == []


@pytest.mark.parametrize("content", [b"", b"alert(1)", tarball()[:60], None])
@pytest.mark.parametrize("name", ["a.js", "a.tgz"])
def test_anything_else_is_refused_by_name(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(BlanketError, match=name):
        FOAMTREE.adopt(tmp_path / name)
    assert assets.foamtree_script() is None


def test_setup_fetches_what_it_can_and_names_what_is_missing(capsys):
    assert cli.main(["setup"]) == 2
    assert "npm" in capsys.readouterr().err
    assert TEXT_MODEL.folder() is not None
