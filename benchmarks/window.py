"""How quickly the real window answers, and the memory of all its processes together.

`python -m benchmarks.window texts:20000 diabetes:768` makes only those visits. With `--saved`, a
visit to the Clustering tab starts from the project that its last visit left; with
`--until-map` it ends once that is saved.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from blanket_desktop import assets

VISITS = (
    "texts:200",
    "icd9:17553",
    "texts:20000",
    "texts:1000000",
    "vectors:1000000",
    "coding:20000",
    "coding:1000000",
    "diabetes:768",
    "diabetes:200000",
)


def report(data: Path | None, visits: Sequence[str] = VISITS, *options: str) -> None:
    for visit in visits:
        actions, memory = _measure(visit, options)
        print(f"\nThe window, {visit:<28}{'ms':>9}{'stall':>7}{'peak MB':>9}")
        for each in actions:
            during = [used for when, used in memory if each["began"] <= when <= each["ended"]]
            figures = f"{1000 * each['seconds']:>9,.0f}{1000 * each['stall']:>7,.0f}"
            print(f"  {each['name']:<38}{figures}{max(during, default=0):>9,.0f}", flush=True)


def _measure(visit: str, options: Sequence[str]) -> tuple[list[dict], list[tuple[float, float]]]:
    command = [sys.executable, "-m", "benchmarks.window_visit", *visit.split(":"), *options]
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", *command]
    with tempfile.TemporaryDirectory() as folder:
        for asset in assets.ASSETS.values():
            if found := asset.folder():
                shutil.copytree(found, Path(folder, asset.name))
        settings = {**os.environ, "BLANKET_DATA_DIR": folder, "BLANKET_OFFLINE": "1"}
        memory = []
        with psutil.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as window:
            while window.poll() is None:
                memory.append((time.time(), _memory_in_use(window)))
                time.sleep(0.3)
            lines = window.stdout.readlines()
    if window.returncode:
        raise subprocess.CalledProcessError(window.returncode, command, "".join(lines))
    return [json.loads(line) for line in lines if line.startswith("{")], memory


def _memory_in_use(window: psutil.Process) -> float:
    """Of all the window's processes, in MB; shared pages count once where the system tells."""
    total = 0
    for process in (window, *window.children(recursive=True)):
        with suppress(psutil.Error):
            usage = process.memory_full_info()
            total += getattr(usage, "pss", usage.rss)
    return total / 1e6


if __name__ == "__main__":
    flags = [each for each in sys.argv[1:] if each.startswith("--")]
    report(None, [each for each in sys.argv[1:] if each not in flags] or VISITS, *flags)
