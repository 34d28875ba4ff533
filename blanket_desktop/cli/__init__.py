"""The `blanket` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import BlanketError

COMMANDS = ("setup", "cluster", "compare", "code", "assign", "report", "diabetes", "risk")

_USER_ERROR, _INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the console cannot show must not fail a finished job.
        sys.stdout.reconfigure(errors="replace")
    # Collecting the libraries' objects on the way out would be a tenth of a small command's time.
    atexit.register(gc.freeze)
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
        print(end="", flush=True)
    except BlanketError as problem:
        print(f"blanket: {problem}", file=sys.stderr)
        return _USER_ERROR
    except MemoryError:
        print("blanket: Out of memory. Close other programs, or use fewer rows.", file=sys.stderr)
        return _USER_ERROR
    except BrokenPipeError:
        # The reader, such as `head`, has gone; the files were written before the summary.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="blanket",
        description="Cluster a table into a named tree, code its rows, or evaluate diabetes "
        "prediction, offline. For the window, run blanket-desktop.",
    )
    parser.add_argument("--version", action="version", version=f"Blanket Desktop {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        summary = (module.__doc__ or "").splitlines()[0]
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
