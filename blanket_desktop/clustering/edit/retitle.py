"""Corrections to generated titles. Each returns the same result if it would change nothing."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import BlanketError
from ...text.scripts import plain, runs
from ..describe.explore import namer_for, offered_titles
from ..describe.themes import has_any
from ..records import Edit
from ..result import Clustering
from ..titles import Title
from .draft import checked_nodes

_OFFERED = 100
_WORDED = ("phrases", "mixed", "answer", "item", "stored")


def choose_title(result: Clustering, node: int, title: Title | str) -> Clustering:
    """Give a cluster one of its `offered_titles`. Unlike a typed one, it is the items' words."""
    (node,) = checked_nodes(result, [node])
    text = title if isinstance(title, str) else title.text
    if text == result.titles[node]:
        return result
    found = next(
        (each for each in offered_titles(result, node, _OFFERED) if each.text == text), None
    )
    if found is None:
        raise BlanketError(f"“{text}” is not on offer for this cluster. Use Rename instead.")
    titles = dict(enumerate(result.names)) | {node: replace(found, chosen=True)}
    return _retitled(result, result.ignored_words, titles, Edit("choose_title"))


def ignore_words(result: Clustering, words: str | Sequence[str]) -> Clustering:
    """Leave these words, in any of their forms, out of every title that the user did not type."""
    if result.dataset.kind == "measurements":
        raise BlanketError("These titles are made of columns, not words. Rename a cluster instead.")
    added = [word for word in _words(words) if word not in result.ignored_words]
    if not added:
        return result
    titles = {
        node: title
        for node, title in enumerate(result.names)
        if title.origin not in _WORDED or not any(has_any(str(part), added) for part in title.parts)
    }
    ignored = (*result.ignored_words, *added)
    return _retitled(result, ignored, titles, Edit("ignore_words", len(added)))


def restore_words(result: Clustering, words: str | Sequence[str]) -> Clustering:
    """Allow ignored words again. Titles that the user did not type or choose are made afresh."""
    allowed = set(_words(words)) & set(result.ignored_words)
    if not allowed:
        return result
    ignored = tuple(word for word in result.ignored_words if word not in allowed)
    titles = {
        node: title for node, title in enumerate(result.names) if title.chosen or result.typed[node]
    }
    return _retitled(result, ignored, titles, Edit("restore_words", len(allowed)))


def ignore_only(result: Clustering, words: str | Sequence[str]) -> Clustering:
    """Ignore these words, and allow any others again."""
    dropped = set(result.ignored_words) - set(_words(words))
    return ignore_words(restore_words(result, sorted(dropped)), words)


def _words(words: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(runs(plain(words if isinstance(words, str) else " ".join(words)))))


def _retitled(
    result: Clustering, ignored: tuple[str, ...], kept: dict[int, Title], edit: Edit
) -> Clustering:
    edited = result.edited(edit, ignored_words=ignored)
    return replace(edited, names=namer_for(edited).titles(result.tree, kept))
