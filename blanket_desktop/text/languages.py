"""Which languages a set of texts is in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from .scripts import is_latin, words
from .tokens import word_list

ENGLISH = "en"

_SAMPLE = 600
_READ_CHARACTERS = 300
_SURE, _LIKELY = 0.5, 0.2
# The multilingual model reads English less well, which a few other texts do not make up for.
_WORTH_SWITCHING = 0.05
_ONE_LANGUAGE = 0.85
# Latin names and codes are at home in English texts. The others are taken for their near kin.
_SAME = {
    **dict.fromkeys(("la", "zxx"), ""),
    **dict.fromkeys(("ary", "arz"), "ar"),
    **dict.fromkeys(("wuu", "yue"), "zh"),
    **dict.fromkeys(("bs", "sr"), "hr"),
    "pcm": ENGLISH,
    "ms": "id",
    "nn": "no",
    "gl": "pt",
    "ext": "es",
    "an": "es",
}


@dataclass(frozen=True)
class Languages:
    """`shares` has ISO 639 codes, commonest first, with the share of the texts plainly in each."""

    shares: tuple[tuple[str, float], ...]

    @property
    def codes(self) -> tuple[str, ...]:
        """Those that make up a fair part of the texts."""
        known = sum(share for _, share in self.shares)
        fair = tuple(code for code, share in self.shares if share >= 0.03 * known)
        return fair if self.are_foreign else (ENGLISH,)

    @property
    def foreign_share(self) -> float:
        return sum(share for code, share in self.shares if code != ENGLISH)

    @property
    def are_foreign(self) -> bool:
        return self.foreign_share >= _WORTH_SWITCHING

    @property
    def are_one(self) -> bool:
        return self.shares[0][1] >= _ONE_LANGUAGE * sum(share for _, share in self.shares)


_ONLY_ENGLISH = Languages(((ENGLISH, 1.0),))


def detect_languages(texts: Sequence[str]) -> Languages:
    """From an even sample of distinct, plain texts.

    Terse terms and Latin names get weak votes for all sorts of languages. So a weak vote counts
    only for a language that many texts vote for, and never against English words.
    """
    step = max(1.0, len(texts) / _SAMPLE)
    sample = [texts[int(at * step)][:_READ_CHARACTERS] for at in range(min(len(texts), _SAMPLE))]
    doubtful = [not _has_english_words(text) for text in sample]
    if sum(doubtful) < _WORTH_SWITCHING * len(sample) and all(map(is_latin, sample)):
        return _ONLY_ENGLISH
    votes = [_vote(text, is_doubtful) for text, is_doubtful in zip(sample, doubtful, strict=True)]
    support = Counter(vote.code for vote in votes if vote.is_doubtful and vote.chance > _LIKELY)
    backed = {code for code in support if support[code] >= max(3, _WORTH_SWITCHING * len(votes))}
    scripts = Counter(vote.code for vote in votes if not vote.is_latin and vote.code != ENGLISH)
    found: Counter[str] = Counter()
    for code, chance, is_doubtful, in_latin, is_long in votes:
        if not in_latin:
            found[code if chance > _SURE and code else _commonest(scripts)] += 1
        elif code and (
            (chance > _SURE and (is_doubtful or is_long))
            or (code in backed and (is_doubtful or chance > _LIKELY))
        ):
            found[code] += 1
        elif not is_doubtful:
            found[ENGLISH] += 1
    # One text may be a borrowed term.
    if not found or (found[ENGLISH] > 1 and found.total() - found[ENGLISH] == 1):
        return _ONLY_ENGLISH
    return Languages(tuple((code, count / len(votes)) for code, count in found.most_common()))


class _Vote(NamedTuple):
    code: str
    chance: float
    is_doubtful: bool
    is_latin: bool
    is_long: bool


def _vote(text: str, is_doubtful: bool) -> _Vote:
    code, chance = _identifier().classify(text)
    return _Vote(_SAME.get(code, code), chance, is_doubtful, is_latin(text), len(words(text)) > 3)


def _commonest(codes: Counter[str]) -> str:
    return max(filter(None, codes), key=codes.__getitem__, default="und")


def _has_english_words(text: str) -> bool:
    """Whether they make up a third of it. Short words are alike in many languages."""
    found = [word for word in words(text) if word.isalpha()]
    english = [word for word in found if len(word) > 3 and word in word_list("ordinary_words")]
    return is_latin(text) and 3 * sum(map(len, english)) >= sum(map(len, found))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
