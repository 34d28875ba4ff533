"""What part each token plays: a function word, a negation, or something that is denied."""

import re

import numpy as np

from ..arrays import Bools, Ints
from ..spelling.names import word_set
from .counting import count_table, numbering
from .scripts import is_unspaced
from .tokens import Tokens, function_words, word_list


def word_sets(**listings: str) -> dict[str, frozenset[str]]:
    return {code: word_set(listing) for code, listing in listings.items()}


_NEGATIONS = word_sets(
    en="""no not never without nor neither none non cannot denies denied deny denying except
    excluding isn't wasn't weren't aren't don't doesn't didn't can't couldn't won't wouldn't hasn't
    haven't hadn't shouldn't isnt wasnt werent arent dont doesnt didnt cant couldnt wont wouldnt
    havent absent""",
    pt="não nao sem nunca nem nenhum nenhuma nega negou",
    es="no sin nunca ni ningún ninguna niega",
    fr="pas sans jamais ni aucun aucune nie",
    it="non senza mai né nessun nessuna nega",
    de="nicht kein keine keinen keiner keinem ohne nie niemals verneint",
    nl="niet geen zonder nooit ontkent",
    da="ikke ingen uden aldrig",
    nb="ikke ingen uten aldri",
    sv="inte ingen inga utan aldrig",
    pl="nie bez brak nigdy",
    cs="ne bez není nikdy",
    hr="ne bez nije nema nikad",
    ro="nu fără niciodată",
    ru="не нет без ни никогда отрицает",
    uk="не немає без ні заперечує",
    el="δεν χωρίς όχι",
    tr="değil yok",
    id="tidak bukan tanpa belum",
    ar="لا لم لن ليس ليست بدون دون غير عدم ولا ولم",
    he="לא אין ללא בלי",
    hi="नहीं बिना",
    zh="不 没 没有 无 未",
)
# These deny what follows them, yet are an answer in themselves.
_NOTHING = word_sets(en="nothing", pt="nada", es="nada", fr="rien", de="nichts", ru="ничего")
_FINDINGS = word_sets(
    en="present detected noted observed",
    ru="предъявляет отмечает выявлено обнаружено было беспокоит беспокоят",
)
# After these, a sentence asserts again. "Did not like the food" does not deny the food.
_TURNS = word_sets(
    en="""but with however although though because as so just only more enough very apart which
    when until reports has is was were i they he she we the my our your this about""",
    pt="mas com porém porque e o os as do da dos das ao meu minha",
    es="pero con sino porque y el la los las del al mi",
    fr="mais avec car et le la les l du mon ma",
    it="ma con però perché e il lo la del della",
    de="aber mit sondern weil und der die das den dem mein meine",
    nl="maar met omdat en",
    ru="но а с однако только",
    ar="لكن ولكن بل مع",
    zh="但 但是 而",
)
_AND = dict(
    pair.split(":")
    for pair in """en:and pt:e es:y fr:et it:e de:und nl:en da:og nb:og sv:och fi:ja et:ja pl:i cs:a
    sk:a hr:i sl:in ca:i ro:și hu:és ru:и bg:и sr:и uk:і el:και tr:ve id:dan lt:ir lv:un ar:و fa:و
    hi:और zh:和 ja:と""".split()  # noqa: SIM905
)
_SUPPOSING = "could couldn't couldnt would wouldn't wouldnt i'd cannot can't"
_DENIED_WORDS = 7
_LISTED_WORDS = 10
_ENOUGH_WORDS, _ENOUGH_TOKENS = 4, 0.004
_ENDING = re.compile(
    r"(?<=\w{3})(?:(?<![su])s|ами|ями|ого|его|ому|ыми|ими|[аеиоуыюя][йемхяю]|[аеиоуыьюяй])$"
    r"|^(?:[وب]?ال|لل)(?=\w{3})"
)
_DERIVED = re.compile(r"(?<=\w{3})(?:(?:en)?(?:ing|ed)|ly|er|en|ness|al|ic|e|a|o)$")
_DOUBLED = re.compile(r"([bdgmnpt])\1$")
_IRREGULAR = dict(
    pair.split(":")
    for pair in """fell:fall fallen:fall bitten:bite stung:sting slept:sleep feet:foot teeth:tooth
    children:child women:woman men:man""".split()  # noqa: SIM905
)
_ROOT_LETTERS = 6


class Grammar:
    """`language_of` has an entry per text, a place in `languages`. The rest have one per token."""

    def __init__(self, tokens: Tokens, count: int) -> None:
        self._tokens = tokens
        self.languages, self.language_of = _languages(tokens, count)
        self.text_counts = np.bincount(self.language_of, minlength=len(self.languages))
        self.is_negation = self.marks(_NEGATIONS)
        self.is_function = self.marks(function_words()) | self.is_negation
        self.is_break = tokens.is_break[tokens.word_of]
        self.opens_text = np.diff(tokens.text_of, prepend=-1) > 0
        self.is_denied = self._denied()

    def marks(self, listed: dict[str, frozenset[str]]) -> Bools:
        """Per token, whether it is in the list for its text's language."""
        tokens = self._tokens
        table = np.array([tokens.among(listed.get(code, ())) for code in self.languages])
        return np.asarray(table[self.language_of[tokens.text_of], tokens.word_of])

    def english(self, listing: str) -> Bools:
        return self.marks(word_sets(en=listing))

    def _denied(self) -> Bools:
        place, is_break = np.arange(len(self.is_break)), self.is_break
        ends_text = np.roll(self.opens_text, -1)
        is_last = np.roll(is_break, -1) | ends_text
        denies = (self.is_negation | self.marks(_NOTHING)) & ~is_last & ~self.english("non absent")
        # "Without transport I could not come" is said by someone who had it.
        supposes = np.bincount(self._tokens.text_of, self.english(_SUPPOSING))[self._tokens.text_of]
        denies &= ~(self.english("without") & (supposes > 0))
        cue = _latest(denies)
        # "No fever, cough or chills" runs on past its commas; "No fever, feels well" does not.
        is_comma = self.english(",")
        sentence = np.cumsum(self.opens_text | is_break & ~is_comma)
        closer = len(place) - 1 - _latest(self.english("or nor")[::-1])[::-1]
        is_listed = (closer - place < _LISTED_WORDS) & (np.append(sentence, 0)[closer] == sentence)
        is_listed |= self.english("denies denied")[cue]
        # "Not rushed and kind", unlike "no nausea and vomiting".
        is_of_nouns = self.english("no without denies denied deny denying")[cue]
        turns = self.marks(_TURNS) & ~np.roll(denies, 1) | self.english("more only")
        turns |= self.english("and") & (~is_of_nouns | np.roll(self.is_function, -1))
        # "Not seen by a doctor" does not deny the doctor.
        turns |= self.english("a an to by at in on for from") & ~np.roll(self.is_function, 1)
        ends = self.opens_text & ~denies | turns | is_break & ~(is_comma & is_listed)
        clause = np.cumsum(self.opens_text | is_break)
        denied = (cue > _latest(ends)) & (place > cue) & (place - cue <= _DENIED_WORDS)
        denied &= self._tokens.text_of[cue] == self._tokens.text_of
        # "Fever absent" and "жалоб нет" deny what comes before.
        trailing = self.is_negation & is_last & ~self.english("not")
        # So do "Fever not present" and "жалоб не предъявляет".
        trailing |= self.is_negation & np.roll(self.marks(_FINDINGS) & is_last, -1)
        for step in (1, 2, 3, 4):
            denied |= np.roll(trailing, -step) & (np.roll(clause, -step) == clause)
        return np.asarray(denied & ~self.is_negation)


def conjunction(language: str) -> str:
    """What joins the last two of a list, with its spaces."""
    word = _AND.get(language)
    if word is None:
        return ", "
    return word if is_unspaced(word) else f" {word}" if language == "ar" else f" {word} "


def stem(word: str) -> str:
    """The same for a word's plural, and for most of its cases."""
    word = _IRREGULAR.get(word, word).removesuffix("'s").replace("ё", "е")
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 5 else _ENDING.sub("", word)


def root(word: str, letters: int | None = _ROOT_LETTERS) -> str:
    """The same for most words that would repeat each other in a title: "wait" and "waiting"."""
    return _DOUBLED.sub(r"\1", _DERIVED.sub("", stem(word)))[:letters]


def _latest(marks: Bools) -> Ints:
    """Per place, the last marked one up to it, or -1."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -1))


def _languages(tokens: Tokens, count: int) -> tuple[list[str], Ints]:
    """The fewest languages that explain the function words, and the likeliest for each text.

    One language's function word is another's noun ("die", "pain"), so no list serves all texts.
    """
    codes, numbers = list(function_words()), numbering(tokens.words)
    listed = np.zeros((len(codes), len(tokens.words)), dtype=bool)
    for row, own in zip(listed, function_words().values(), strict=True):
        row[[numbers[word] for word in numbers.keys() & own]] = True
    evidence = np.array([len(word) > 1 or not word.isascii() for word in tokens.words], dtype=bool)
    held = count_table(tokens.text_of, tokens.word_of, (count, len(tokens.words)))
    used = np.flatnonzero(listed.any(axis=0))
    hits = held[:, used] @ (listed[:, used] * np.where(evidence[used], 1, 0.5)).T.astype(np.float32)
    # Terse English has few function words, and "nos" or "no" alone passes for a foreign one.
    is_word = np.array([word.isalpha() and len(word) > 2 for word in tokens.words], np.float32)
    ordinary = held @ (is_word * tokens.among(word_list("ordinary_words")))
    share = ordinary / np.maximum(held @ is_word, 1)
    hits[:, 0] = (hits[:, 0] + 0.7) * share * (share > 0.4) + 0.3 * hits[:, 0]
    is_foreign = np.array([not word.isascii() for word in tokens.words], dtype=bool)
    hits[:, 1:] *= listed[1:] @ (evidence * 1 + is_foreign) > 1
    chosen = [int(hits.sum(axis=0).argmax())]
    while True:
        lead = hits - hits[:, chosen].max(axis=1, keepdims=True)
        gains = (lead * (lead > 0) * (hits >= 2)).sum(axis=0)
        best = int(gains.argmax())
        fresh = listed[best] & evidence & ~listed[chosen].any(axis=0)
        if gains[best] <= _ENOUGH_TOKENS * len(tokens.word_of) or fresh.sum() < _ENOUGH_WORDS:
            break
        chosen.append(best)
    found, votes = [codes[code] for code in chosen], hits[:, chosen]
    if len(found) == 1:
        is_unknown = not votes.any() and is_foreign.any()
        return [""] if is_unknown else found, np.zeros(count, dtype=np.intp)
    # A text with no function word goes with the texts whose other words it shares, if any.
    sure = (votes == votes.max(axis=1, keepdims=True)) & (votes > 0)
    by_word = held.T @ sure.astype(np.float32)
    votes = votes + held @ (by_word / (1 + by_word.sum(axis=1, keepdims=True)))
    votes[:, np.array(chosen) == 0] *= (share > 0.55)[:, None]
    return [*found, ""], np.where(votes.any(axis=1), votes.argmax(axis=1), len(found))
