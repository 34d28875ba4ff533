"""`python -m blanket_desktop` is the `blanket` command."""

from .cli import main

raise SystemExit(main())
