"""Runs each side of a comparison in a process of its own.

A benchmark module has a list `CASES`, a function `report(data)` that prints figures with no peer,
or both. `data` is the folder with the larger data sets, or None.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

OURS = "Blanket"

_ENOUGH_SECONDS = 15


@dataclass(frozen=True)
class Trial:
    """`run` is timed; `quality` then describes what it returned."""

    run: Callable[[], Any]
    quality: Callable[[Any], str] = lambda _: ""


@dataclass(frozen=True)
class Case:
    """`sides` maps OURS and each peer to a function that does the imports and loads the input.

    `required` is the ratio of a peer's time to ours that we aim for.
    """

    name: str
    sides: Mapping[str, Callable[[Path | None], Trial]]
    required: Mapping[str, float]


def measure(trial: Trial, repeats: int) -> dict[str, Any]:
    """The median time of up to `repeats` runs (fewer, if they are slow), and peak memory."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < _ENOUGH_SECONDS:
        answer = None  # The last answer must not count toward this run's memory.
        start = perf_counter()
        answer = trial.run()
        times.append(perf_counter() - start)
    megabytes = peak_megabytes()
    return {"seconds": median(times), "megabytes": megabytes, "quality": trial.quality(answer)}


def peak_megabytes() -> float:
    """Of this process, or of its largest child."""
    import resource

    own = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) * 1024 / 1e6


def print_case(module: str, case: Case, data: Path | None, repeats: int) -> None:
    print(f"\n{case.name}", flush=True)
    ours = None
    for side in case.sides:
        command = [sys.executable, "-m", "benchmarks", module, "--case", case.name, "--side", side]
        command += ["--repeats", str(repeats), *(["--data", os.fspath(data)] if data else [])]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            print(f"  {side:<24} failed: {''.join(done.stderr.splitlines()[-1:])}", flush=True)
            continue
        figures = json.loads(done.stdout.splitlines()[-1])
        ratio = ""
        if side == OURS:
            ours = figures["seconds"]
        elif ours:
            ratio = f"{figures['seconds'] / ours:.2f}x"
            ratio += f" (aim {case.required[side]:g}x)" if side in case.required else ""
        print(
            f"  {side:<24}{figures['seconds']:>8.3f} s{figures['megabytes']:>7.0f} MB"
            f"  {ratio:<19}{figures['quality']}",
            flush=True,
        )
