"""The order of answers on a scale, such as "Disagree", "Neutral", "Agree"."""

import re
from collections.abc import Sequence

from .answers import answer_key, unaccented
from .names import word_set

# Each scale runs upward, and "=" joins the wordings of one step.
_SCALES = [
    {
        wording: step
        for step, wordings in enumerate(scale.split(", "))
        for wording in wordings.split("=")
    }
    for scale in (
        "never=none of the time=not at all, almost never=hardly ever, rarely=seldom=a little of "
        "the time=not often, occasionally, sometimes=some of the time=several days, about half the "
        "time=more than half the days, often=frequently=usually=fairly often, most of the time="
        "very often=almost always=nearly every day, always=all of the time=all the time",
        "never, yearly=once a year, a few times a year, less than monthly=less than once a month="
        "less often, monthly=once a month=monthly or less, a few times a month=several times a "
        "month, less than once a week, weekly=once a week, several times a week=a few times a "
        "week, most days=daily or almost daily, daily=every day=once a day, several times a day",
        "nie=niemals=jamais=nunca=mai=nooit, fast nie=presque jamais=casi nunca=quase nunca=quasi "
        "mai, selten=rarement=rara vez=raramente=pocas veces=zelden, manchmal=gelegentlich=parfois="
        "quelquefois=a veces=algunas veces=as vezes=a volte=qualche volta=soms, oft=haufig=souvent="
        "a menudo=frecuentemente=frequentemente=spesso=vaak, sehr oft=meistens=fast immer=tres "
        "souvent=casi siempre=quase sempre=quasi sempre=meestal, immer=toujours=siempre=sempre="
        "altijd",
        "gar nicht=uberhaupt nicht=pas du tout=nada=per niente, wenig=kaum=un peu=poco=pouco, "
        "etwas=massig=moyennement=algo, ziemlich=assez=bastante=abbastanza, sehr=beaucoup=mucho="
        "muito=molto",
        "-=–=neg=negative=nil=0, trace=+/-=±, +=1+, ++=2+, +++=3+, ++++=4+",
        "0, i, ia, ib, ii, iia, iib, iii, iiia, iiib, iiic, iv, v",
        "none=absent=no=normal, minimal=very mild, mild=slight, moderate, moderately severe, "
        "severe, very severe=extreme=critical",
        "none, very low, low, normal=medium=moderate=middle=average=intermediate, high, very high",
        "not at all, a little=a little bit=slightly, somewhat=moderately, quite a bit=a lot=very, "
        "very much=extremely=a great deal=completely",
        "definitely not, probably not, might or might not=maybe=possibly, probably=probably yes, "
        "definitely=definitely yes",
        "1 star, 2 stars, 3 stars, 4 stars, 5 stars",
        "underweight, normal=healthy weight=normal weight, overweight, obese",
        "no, yes to some extent=yes sometimes, yes definitely=yes always=yes completely",
    )
]
_AGAINST = word_set(
    "disagree dissatisfied unsatisfied unlikely poor bad difficult hard unhappy worse unimportant "
    "unhelpful uncomfortable negative oppose terrible unzufrieden schlecht unwichtig desaccord "
    "insatisfait mauvais desacuerdo insatisfecho malo mala discordo insatisfeito ruim disaccordo "
    "insoddisfatto oneens ontevreden slecht"
)
_FOR = word_set(
    "agree satisfied likely good easy happy better important helpful comfortable positive "
    "support confident useful excellent zu zufrieden gut wichtig accord satisfait bon bonne "
    "acuerdo satisfecho bueno buena concordo satisfeito bom accordo soddisfatto eens tevreden goed"
)
_OPPOSITES = ("un", "in", "dis")
_CODE = re.compile(r"^\d+ ?[-–=:,.)] (?=\D)| ?\(\d+\)$")
_FILLERS = re.compile(r"\b(d'|(i|ich|stimme|trifft|de|en|in|mee) )|\(e\)|/a\b")
_MIDDLE = re.compile(
    r"neutra+l|neutr[eo]|(neither|weder|teils|ni|nem|ne|noch)\b.*|undecided|fair|ok(ay)?|average"
    r"|(about the )?same|no change|mixed|unentschieden|mittel(massig)?|moyen|regular|indiferente"
    r"|nao concordo nem discordo"
)
_STRENGTHS = {
    wording: strength
    for strength, wordings in {
        -4: "not at all|uberhaupt nicht|gar nicht|pas du tout|nada|per niente",
        -2: "not|nicht|pas|no|non|niet",
        -1.5: "not very|not so|wenig|weniger|peu|poco|pouco",
        -1: "eher nicht|plutot pas",
        0.5: "slightly|a little",
        1: "somewhat|fairly|moderately|tend to|mildly|partly|eher|plutot|algo|parcialmente",
        1.5: "quite|mostly|ziemlich|assez|abbastanza",
        2: "",
        2.5: "very|much|strongly|sehr|tres|muy|muito|molto|zeer",
        3: "extremely|completely|totally|definitely|voll|voll und ganz|vollig|tout a fait|"
        "totalmente|completamente|helemaal",
    }.items()
    for wording in wordings.split("|")
}
_NUMBERED = re.compile(
    r"(?:(<|under|below|less than|up to)|over|above|more than)?[\[(>≥≤=$€£ ]*"
    r"(-?\d[\d,]*(?:\.\d+)?)(k?)(?![\d.,])(.+)?"
)


def scale_order(levels: Sequence[str]) -> list[str] | None:
    """The levels from low to high, if there are three or more and all lie on one scale."""
    if not 2 < len(levels) <= 30:
        return None
    keys = [answer_key(level) for level in levels]
    worded = [unaccented(_CODE.sub("", key)).replace(",", "") for key in keys]
    # Any quality can be graded: "not at all concerned", "slightly concerned", "unconcerned".
    quality = min(
        (key.rpartition(" ")[2] for key in worded if not _MIDDLE.fullmatch(key)),
        key=len,
        default="",
    )
    candidates: list[Sequence[float | None]] = [
        _numbered_places(keys),
        [_titre(key) for key in keys],
        [_leaning(key) for key in worded],
        [_leaning(key, quality) for key in worded],
        *([scale.get(key) for key in worded] for scale in _SCALES),
    ]
    for places in candidates:
        known = [place for place in places if place is not None]
        if len(set(known)) == len(levels):
            return [level for _, level in sorted(zip(known, levels, strict=True))]
    return None


def _titre(key: str) -> float | None:
    parts = re.fullmatch(r"([<>]?) ?1:(\d+)", key)
    return int(parts[2]) + {"<": -0.5, ">": 0.5, "": 0}[parts[1]] if parts else None


def _leaning(key: str, quality: str = "") -> float | None:
    if _MIDDLE.fullmatch(key):
        return 0.0
    words = _FILLERS.sub("", key).split()
    poles = _AGAINST | _FOR | {start + quality for start in ("", *_OPPOSITES) if quality}
    pole = next((word for word in words if word in poles), None)
    strength = _STRENGTHS.get(" ".join(word for word in words if word != pole))
    if pole is None or strength is None:
        return None
    strength += 2 * (pole in ("excellent", "terrible"))
    return -strength if pole in _AGAINST or pole not in {quality, *_FOR} else strength


def _numbered_places(keys: Sequence[str]) -> list[float | None]:
    """Bands such as <18, 18-24 and 65+. A number before a name, as in "2 - Asian", is a code."""
    found = [_NUMBERED.fullmatch(key) for key in keys]
    bands = sum(bool(each and re.match(r" ?(-|–|to) ?[$€£]?\d", each[4] or "")) for each in found)
    worded = [_leaning(re.sub(r"^[\W\d]+", "", key)) for key in keys]
    if bands < max(1, len(keys) - 3) and len(keys) - worded.count(None) < 2:
        return []
    return [
        each and float(each[2].replace(",", "")) * (1000 if each[3] else 1) - 0.01 * bool(each[1])
        for each in found
    ]
