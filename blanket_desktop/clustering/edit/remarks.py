"""What a reader leaves on a result: stars on items and notes on clusters. Both are edits."""

from ..records import Edit
from ..result import Clustering
from .draft import Numbers, checked_items, checked_nodes


def star(result: Clustering, items: Numbers) -> Clustering:
    """Mark items as quotations for the report."""
    return _with_stars(result, result.starred | {*checked_items(result, items).tolist()})


def unstar(result: Clustering, items: Numbers) -> Clustering:
    return _with_stars(result, result.starred - {*checked_items(result, items).tolist()})


def write_note(result: Clustering, node: int, note: str) -> Clustering:
    """In the place of the cluster's note. A blank one removes it; node 0 is the whole result."""
    (node,) = checked_nodes(result, [node])
    note = note.strip()
    if note == result.notes.get(node, ""):
        return result
    notes = {each: text for each, text in sorted({**result.notes, node: note}.items()) if text}
    edit = Edit("write_note" if note else "remove_note")
    return result.edited(edit, notes=notes)


def _with_stars(result: Clustering, starred: frozenset[int]) -> Clustering:
    gained = len(starred) - len(result.starred)
    if not gained:
        return result
    edit = Edit("star" if gained > 0 else "unstar", abs(gained))
    return result.edited(edit, starred=starred)
