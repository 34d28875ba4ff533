"""Installs, checks, upgrades and uninstalls, for the user who runs this on Windows."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import winreg
from pathlib import Path

HOME = Path(os.environ["LOCALAPPDATA"], "Programs", "Blanket Desktop")
SHORTCUT = Path(os.environ["APPDATA"], r"Microsoft\Windows\Start Menu\Programs\Blanket Desktop.lnk")
SAMPLES = HOME / "_internal" / "blanket_desktop" / "resources" / "samples"
OPEN_COMMAND = r"Software\Classes\BlanketDesktop.Project\shell\open\command"
UNINSTALL = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\BlanketDesktop"
# Nothing of this Python may help the app.
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "BLANKET"))
} | {"PATH": os.path.expandvars(r"%SystemRoot%\system32")}


def main(installer: Path, scratch: Path) -> None:
    if HOME.exists():
        sys.exit(f"{HOME} exists. This trial is for a computer without Blanket Desktop.")
    ENVIRONMENT["BLANKET_DATA_DIR"] = str(scratch / "data")
    run(installer, "/S")
    installed = files()
    expect(SHORTCUT.is_file(), "The Start menu has its entry.")
    expect(
        registered(r"Software\Classes\.blanket") == "BlanketDesktop.Project"
        and registered(OPEN_COMMAND) == f'"{HOME / "blanket-desktop.exe"}" "%1"',
        "A .blanket file opens in the app.",
    )
    report = run(HOME / "blanket-desktop.exe", "--self-check")
    expect(report.count("text model works") == 2, "Both text models are in the bundle.")
    expect("Missing: FoamTree" in report, "FoamTree is not.")

    run(HOME / "blanket.exe", "diabetes", SAMPLES / "pima_diabetes.arff", "--out", SAMPLES / "mine")
    (HOME / "notes.txt").write_text("My own notes", encoding="utf-8")
    own = {path: path.read_bytes() for path in files() - installed}
    expect(SAMPLES / "mine" / "report.html" in own, "The command line writes its results.")

    with subprocess.Popen(HOME / "blanket-desktop.exe", env=ENVIRONMENT) as window:
        refusal = subprocess.run([installer, "/S"], check=False).returncode
        window.kill()
    time.sleep(5)  # For its workers to end with it.
    expect(refusal == 2 and files() == installed | {*own}, "A running app is left alone.")
    (SAMPLES / "pima_diabetes.arff").write_bytes(b"")
    run(installer, "/S")
    expect(
        files() == installed | {*own} and (SAMPLES / "pima_diabetes.arff").stat().st_size > 0,
        "An upgrade replaces the app's files in place.",
    )
    run(HOME / "blanket.exe", "--version")

    run(HOME / "uninstall.exe", "/S")
    deadline = time.monotonic() + 600  # The uninstaller goes on in a copy of itself.
    while registered(UNINSTALL, "DisplayName") and time.monotonic() < deadline:
        time.sleep(1)
    expect(
        not (SHORTCUT.exists() or registered(OPEN_COMMAND) or registered(UNINSTALL, "DisplayName")),
        "Uninstalling removes the entries.",
    )
    expect({path: path.read_bytes() for path in files()} == own, "Only the user's files are left.")
    shutil.rmtree(HOME)


def run(*command: Path | str) -> str:
    ended = subprocess.run(
        command,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=3600,
        check=False,
    )
    print(">", *command, f"\n{ended.stdout}", flush=True)
    ended.check_returncode()
    return ended.stdout


def expect(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"Not true: {claim}")
    print(claim, flush=True)


def files() -> set[Path]:
    return {path for path in HOME.rglob("*") if path.is_file()}


def registered(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
