"""The files that were opened or saved last, each with the tab that used it."""

import json
from pathlib import Path

from ..preferences import preferences

_MOST = 10


def recent_files() -> dict[Path, str]:
    """Newest first."""
    saved = json.loads(str(preferences().value("recent", "{}")))
    return {Path(path): tab for path, tab in saved.items()}


def add_recent(path: Path, tab: str) -> None:
    path = path.absolute()
    older = [(each, name) for each, name in recent_files().items() if each != path]
    newest = [(path, tab), *older][:_MOST]
    preferences().setValue("recent", json.dumps({str(each): name for each, name in newest}))


def clear_recent() -> None:
    preferences().remove("recent")
