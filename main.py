"""Starts the command line if given a subcommand, and the window otherwise."""

import multiprocessing
import sys


def main() -> int:
    # Imported here because every worker process loads this file again.
    from blanket_desktop import cli
    from ui import app

    wants_command_line = len(sys.argv) > 1 and sys.argv[1] in (*cli.COMMANDS, "-h", "--help")
    return cli.main() if wants_command_line else app.main()


if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(main())
