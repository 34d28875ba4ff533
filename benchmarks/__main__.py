"""Time Blanket Desktop beside its peers (`pip install ".[peers]"`), and score its quality."""

import argparse
import json
from importlib import import_module
from pathlib import Path

from .harness import measure, print_case

MODULES = (
    "peers",
    "readers",
    "diabetes",
    "risk",
    "quality",
    "titles",
    "subgroups",
    "coding",
    "commands",
    "scale",
    "texts",
    "project",
    "findings",
    "window",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("modules", nargs="*", default=MODULES, help=f"any of {', '.join(MODULES)}")
    parser.add_argument("--data", type=Path, help="a folder of further data sets")
    parser.add_argument("--case", default="", help="only the cases whose name holds this text")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--side", help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    for name in arguments.modules:
        module = import_module(f"benchmarks.{name}")
        cases = {case.name: case for case in getattr(module, "CASES", [])}
        if arguments.side:
            trial = cases[arguments.case].sides[arguments.side](arguments.data)
            print(json.dumps(measure(trial, arguments.repeats)))
            return
        for case in cases.values():
            if arguments.case.lower() in case.name.lower():
                print_case(name, case, arguments.data, arguments.repeats)
        if hasattr(module, "report") and not arguments.case:
            module.report(arguments.data)


if __name__ == "__main__":
    main()
