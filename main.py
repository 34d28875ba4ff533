"""Starts the command line if given a subcommand, and the window otherwise."""

import multiprocessing
import sys
from pathlib import Path


def main() -> int:
    # Imported here because every worker process loads this file again.
    from blanket_desktop import cli
    from ui import app

    has_subcommand = len(sys.argv) > 1 and sys.argv[1] in (*cli.COMMANDS, "-h", "--help")
    is_bundled_command = Path(sys.argv[0]).stem == "blanket"
    return cli.main() if has_subcommand or is_bundled_command else app.main()


if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(main())
