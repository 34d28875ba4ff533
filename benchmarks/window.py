"""How quickly the real window answers, and the memory of all its processes together.

`python -m benchmarks.window ITEMS...` measures only those sizes; `--until-map` stops early.
`--findings` times filters, colours, stars, breakdowns and Table 1 on generated patients instead.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from blanket_desktop import assets

SIZES = (200, 17_553, 200_000, 1_000_000)


def report(data: Path | None, sizes: tuple[int, ...] = SIZES, *options: str) -> None:
    measured = [_measure(size, options) for size in sizes]
    print("\nThe window")
    print(" " * 44 + "".join(f"{size:>12,}" for size in sizes))
    for name in dict.fromkeys(name for figures in measured for name in figures):
        cells = (f"{figures[name]:,.0f}" if name in figures else "–" for figures in measured)
        print(f"  {name:<42}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def _measure(size: int, options: tuple[str, ...]) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.window_visit", str(size), *options]
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", *command]
    with tempfile.TemporaryDirectory() as folder:
        for asset in assets.ASSETS.values():
            if found := asset.folder():
                shutil.copytree(found, Path(folder, asset.name))
        settings = {**os.environ, "BLANKET_DATA_DIR": folder, "BLANKET_OFFLINE": "1"}
        subprocess.run(command, env=settings, check=True)
        return json.loads(Path(folder, "figures.json").read_text())


if __name__ == "__main__":
    given = sys.argv[1:]
    flags = [each for each in given if not each.isdigit()]
    report(None, tuple(int(each) for each in given if each.isdigit()) or SIZES, *flags)
