"""Cells and free texts that decline to answer, in the major languages.

"Nothing", "None" and "No" are answers to "What could we do better?", so they are not here.
"""

import re
from functools import cache

import numpy as np

from ..arrays import Bools, Strings
from .answers import answer_key, is_blank, unaccented

_LONGEST = 160
_APOSTROPHES = re.compile("['’`´]")
# Without accents, apostrophes and punctuation. A reason may follow these.
_DECLINING = (
    r"(i )?((did ?no?t|do ?no?t|cant|can ?not|unable to|declined? to|refused? to|chose not to"
    r"|do ?no?t (wish|want) to|(d |id |would )?(prefer|rather) not( to)?) (answer|comment|say)"
    r"|did ?no?t respond)( (this|the) question)?",
    r"(i have )?(no (further |other |more |additional )?comments?"
    r"|nothing( more| else)? to (add|say))( to (make|add))?|not (applicable|answered)",
    r"nao (respondeu|respondido|se aplica)|sem comentarios?|prefiro nao (responder|dizer)",
    r"no (contesta|contesto|responde|respondio|aplica|procede)|sin comentarios?"
    r"|prefiero no (responder|contestar|decirlo)",
    r"(sans|pas de|aucun) commentaires?|sans objet|non applicable|na pas repondu",
    r"kein kommentar|keine (angaben?|anmerkungen|kommentare)|nicht (zutreffend|beantwortet)",
    r"nessun commento|non (applicabile|ha risposto)|geen (commentaar|opmerkingen?|mening)",
    r"без комментариев|нет комментариев|комментариев нет|не ответила?|затрудняюсь( ответить)?",
)
_REASON = r"because|as|since|due to|porque|pois|parce que|car|weil|perche|omdat|потому что|так как"
_WHOLE = (
    r"n ?k|d ?k|skipped|unanswered|not (sure|stated|provided)|unsure|no idea"
    r"|no (answer|response|reply|opinion)( given| provided)?|(i )?do ?no?t know|dunno|idk",
    r"nao sei|sem resposta|nada a (declarar|acrescentar|comentar)|no (lo )?se|ns ?nc|ns ?nr"
    r"|no sabe( no (contesta|responde))?|sin respuesta|nada que (anadir|agregar|comentar)",
    r"(je )?(ne )?sais pas|nsp|(sans|pas de) (reponse|avis)|non concernee?|rien a (ajouter|dire)",
    r"k a|(ich )?weiss (es |ich )?nicht|keine (antwort|ahnung)|entfallt",
    r"non (lo )?so|nessuna risposta|n ?v ?t|niet van toepassing|(ik )?weet (ik |het )?niet",
    r"ingen kommentar(er)?|inga kommentarer|(ved|vet) (ikke|inte|ej)|ei kommentteja|en osaa sanoa",
    r"bez komentarza|brak (odpowiedzi|komentarza|zdania)|nie (dotyczy|wiem)",
    r"yorum (yok|yapmak istemiyorum)|cevap yok|bilmiyorum|fikrim yok|tidak (ada komentar|tahu)",
    r"не знаю|нет ответа|не ?применимо|н д|без коментарів|немає відповіді",
    r"لا (يوجد )?تعليق|بدون تعليق|لا ينطبق|لا اعرف|لا ادري|لم يجب|لا اجابة|कोई टिप्पणी नहीं|पता नहीं",
    r"无可奉告|不予置评|不适用|不適用|未回答|未填写|不知道|不清楚|(无|没有|暂无)评论|无回答",
    r"ノーコメント|無回答|該当なし|わからない|分からない|무응답|해당 ?없음|모름|모르겠습니다",
)
# Among categories, these may be answers.
_ONLY_IN_PROSE = (
    r"n ?[ac]|ka|x{1,5}|blank|skip|ditto|siehe oben|trifft nicht zu"
    r"|(as|see|same as) (above|before|previous)( answers?| comments?)?"
)
# Among free texts, these are texts like any other. The last are REDCap's and Castor's codes.
_ONLY_IN_CELLS = (
    r"unk(nown)?|n ?d|refused?|declined?( to state)?|(i )?do ?no?t know (or )?(not sure|refused"
    r"|no \w+|not \w+|n ?a|unsure|prefer.*|cant \w+)|(id |i would |i )?(prefer|rather) not to \w+"
    r"|not (available|asked|known|recorded|measured|done|tested)|no (data|result|sample)|pending"
    r"|does ?no?t apply|ha?emoly[sz]ed|insufficient( sample)?|qns|missing (not \w+|data|value)"
    r"|unbekannt|verweigert|fehlt|nicht (bekannt|bestimmt|erhoben|gemessen)|inconnue?|refus"
    r"|non renseignee?|ne sait pas|ne se prononce pas|desconocido|sin datos?|ignorado|onbekend"
    r"|nao (sabe|informado)|nask|asku|navu|user missing \d+"
)
_ONLY_AMONG_NUMBERS = re.compile(
    r"none|tnp|ni|n\. ?[bdr]|ka|[-_*]+|xx+|cancell?ed|clotted"
    r"|(test )?not (performed|collected|calculated|reported)|lipa?emic|invalid|rejected|error"
)
_BEYOND_A_LIMIT = re.compile(
    r"([<>≤≥] ?|(below|above) )?([lu]?l?o[dq]|[bm]?dl|blo?q|bql|bld|alq)|not detect(ed|able)"
    r"|undetect(ed|able)|non-?detect(ed|able)?"
    r"|(below|above) (the )?(\w+ )?(limit|range|detection).*",
    re.IGNORECASE,
)
_STATAS_CODE = re.compile(r"\.[a-zA-Z]")


def _bare(text: str) -> str:
    return unaccented(_APOSTROPHES.sub("", text))


_SHARED = _bare(f"({'|'.join(_DECLINING)})( ({_REASON})( .*)?)?|{'|'.join(_WHOLE)}")
_IN_PROSE = re.compile(f"({_SHARED}|{_ONLY_IN_PROSE})( thanks| thank you| sorry| really)?")
_IN_CELLS = re.compile(f"{_SHARED}|{_ONLY_IN_CELLS}")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~\s\u00a1-\u00bf\u2010-\u2027\u3000-\u3003،؟।]+")


def is_non_answer(text: str) -> bool:
    """Such as "refused" or "Don't know", among categories or numbers."""
    if len(text) >= 40 or text[:1].isdigit():
        return False
    return bool(_STATAS_CODE.fullmatch(text) or _IN_CELLS.fullmatch(bare_words(text)))


def is_beyond_a_limit(text: str) -> bool:
    """A laboratory's "<LOD" or "BLQ": a very low or high result, and no missing one."""
    return bool(_BEYOND_A_LIMIT.fullmatch(text))


def may_be_undetected(text: str) -> bool:
    """Trials write ND for "not done", and some laboratories for "not detected"."""
    return bare_words(text) in ("nd", "n d")


def lacks_number(text: str) -> bool:
    """Whether the cell is a blank when it stands among numbers."""
    return (
        is_blank(text)
        or is_non_answer(text)
        or bool(_ONLY_AMONG_NUMBERS.fullmatch(answer_key(text)))
    )


def declining(texts: Strings) -> Bools:
    return np.fromiter(map(cache(_declines), texts.tolist()), bool, len(texts))


def _declines(text: str) -> bool:
    """Such as "N/A", "No comment", "-" or "Did not answer because…". An empty text is not one."""
    if len(text) > _LONGEST or not text.strip():
        return False
    said = bare_words(text)
    return not said or is_blank(text) or _IN_PROSE.fullmatch(said) is not None


def bare_words(text: str) -> str:
    """In lower case, without accents, apostrophes and punctuation."""
    return _PUNCTUATION.sub(" ", _bare(text.casefold())).strip()
