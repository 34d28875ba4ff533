"""What a run and the edits after it did, as values."""

from dataclasses import dataclass
from typing import Literal

from ..messages import counted

Action = Literal[
    "rename",
    "merge",
    "split",
    "move_items",
    "move_to_new_cluster",
    "move_clusters",
    "accept",
    "dismiss",
    "regroup",
    "add_breakdown",
    "remove_breakdown",
    "star",
    "unstar",
    "write_note",
    "remove_note",
    "choose_title",
    "ignore_words",
    "restore_words",
    "set_aside",
    "bring_back",
]

# The command, its past tense, what it counts, and any ending.
_WORDS: dict[Action, tuple[str, str, str, str]] = {
    "rename": ("Rename", "Renamed", "cluster", ""),
    "merge": ("Merge", "Merged", "cluster", ""),
    "split": ("Split", "Split", "cluster", ""),
    "move_items": ("Move", "Moved", "item", ""),
    "move_to_new_cluster": ("Move", "Moved", "item", " to a new cluster"),
    "move_clusters": ("Move", "Moved", "cluster", ""),
    "accept": ("Accept", "Accepted", "suggestion", ""),
    "dismiss": ("Dismiss", "Dismissed", "suggestion", ""),
    "regroup": ("Regroup", "Regrouped", "item", ""),
    "add_breakdown": ("Add", "Added", "breakdown", " to the report"),
    "remove_breakdown": ("Remove", "Removed", "breakdown", " from the report"),
    "star": ("Star", "Starred", "item", ""),
    "unstar": ("Unstar", "Unstarred", "item", ""),
    "write_note": ("Write", "Wrote", "note", ""),
    "remove_note": ("Remove", "Removed", "note", ""),
    "choose_title": ("Choose", "Chose", "title", ""),
    "ignore_words": ("Ignore", "Ignored", "word", " in titles"),
    "restore_words": ("Allow", "Allowed", "word", " in titles"),
    "set_aside": ("Set", "Set", "item", " aside"),
    "bring_back": ("Bring", "Brought", "item", " back"),
}


@dataclass(frozen=True)
class Edit:
    action: Action
    count: int = 1

    @property
    def is_correction(self) -> bool:
        """Whether it changes the clusters or their names, as a star or a note does not."""
        remarks = (
            "star",
            "unstar",
            "write_note",
            "remove_note",
            "add_breakdown",
            "remove_breakdown",
        )
        return self.action not in (*remarks, "regroup")

    @property
    def label(self) -> str:
        """For a menu: "Move item", or "Move 3 items"."""
        verb, _, noun, ending = _WORDS[self.action]
        return f"{verb} {noun if self.count == 1 else counted(self.count, noun)}{ending}"

    @property
    def done(self) -> str:
        """Such as "Moved 1 item"."""
        _, verb, noun, ending = _WORDS[self.action]
        if self.action == "choose_title":
            return "Chose the title"
        return f"{verb} {counted(self.count, noun)}{ending}"


@dataclass(frozen=True)
class RunRecord:
    """What the settings alone do not tell. `filled_blanks` counts cells of clustered rows.

    `top_algorithm` is the one that Auto chose for the top level, if not the same as below it.
    """

    smoothed: bool = False
    filled_blanks: int = 0
    top_algorithm: str = ""
