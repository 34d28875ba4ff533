"""Splitting texts of any script into words and pieces."""

import re
import unicodedata

# Chinese, Japanese, Thai, Lao, Myanmar and Khmer put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Python's \w leaves out the vowel signs of Indian scripts, Hebrew and Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LETTER = re.compile(r"[^\W\d_]")
_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
# Word processors replace these as one types.
_TYPED = str.maketrans("‘’“”–—", "''\"\"--")
_PIECE = 4


def plain(text: str) -> str:
    """The text without differences of letter case, spacing or Unicode spelling."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPED)
    return " ".join(text.lower().split())


def is_latin(text: str) -> bool:
    """Whether Latin letters carry the text. One Chinese character says as much as three do."""
    if text.isascii():
        return True
    others = len(_LETTER.findall(text)) + 2 * len(_IS_UNSPACED.findall(text))
    return 3 * len(_LATIN_LETTER.findall(text)) >= 2 * others


def words(text: str) -> list[str]:
    """The words of a lower-case text, however short; pairs of characters where none are marked."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    found: list[str] = []
    for word in _WORD.findall(text):
        found += _windows(word, 2) if is_unspaced(word) else [word]
    return found


def runs(text: str) -> list[str]:
    """The words, and whole stretches where none are marked."""
    return _WORD.findall(text)


def pieces(text: str) -> list[str]:
    """Words and their parts, so that the inflected forms of a word have much in common."""
    found: list[str] = []
    for word in words(text):
        found += [word, *word] if is_unspaced(word) else [word, *_windows(f"<{word}>", _PIECE)]
    return found


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def _windows(word: str, width: int) -> list[str]:
    return [word[start : start + width] for start in range(max(1, len(word) - width + 1))]
