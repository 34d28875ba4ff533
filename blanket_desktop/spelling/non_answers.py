"""Free texts that decline to answer, in the major languages.

"Nothing", "None" and "No" are answers to "What could we do better?", so they are not here.
"""

import re
import unicodedata
from functools import cache

import numpy as np

from ..arrays import Bools, Strings
from .answers import is_blank

_LONGEST = 160
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f'’`´]")
# Without accents, apostrophes and punctuation. A reason may follow these.
_DECLINING = (
    r"(i )?((did ?no?t|do ?no?t|can ?no?t|unable to|declined? to|refused? to|chose not to"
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
    r"n ?[ack]|d ?k|x{1,5}|blank|skip(ped)?|unanswered|not (sure|stated|provided)|unsure|no idea"
    r"|no (answer|response|reply|opinion)( given| provided)?|(i )?do ?no?t know|dunno|idk"
    r"|(as|see|same as) (above|before|previous)( answers?| comments?)?|ditto",
    r"nao sei|sem resposta|nada a (declarar|acrescentar|comentar)|no (lo )?se|ns ?nc|ns ?nr"
    r"|no sabe( no (contesta|responde))?|sin respuesta|nada que (anadir|agregar|comentar)",
    r"(je )?(ne )?sais pas|nsp|(sans|pas de) (reponse|avis)|non concernee?|rien a (ajouter|dire)",
    r"k ?a|(ich )?weiss (es |ich )?nicht|keine (antwort|ahnung)|entfallt"
    r"|trifft nicht zu|siehe oben",
    r"non (lo )?so|nessuna risposta|n ?v ?t|niet van toepassing|(ik )?weet (ik |het )?niet",
    r"ingen kommentar(er)?|inga kommentarer|(ved|vet) (ikke|inte|ej)|ei kommentteja|en osaa sanoa",
    r"bez komentarza|brak (odpowiedzi|komentarza|zdania)|nie (dotyczy|wiem)",
    r"yorum (yok|yapmak istemiyorum)|cevap yok|bilmiyorum|fikrim yok|tidak (ada komentar|tahu)",
    r"не знаю|нет ответа|не ?применимо|н д|без коментарів|немає відповіді",
    r"لا (يوجد )?تعليق|بدون تعليق|لا ينطبق|لا اعرف|لا ادري|لم يجب|لا اجابة|कोई टिप्पणी नहीं|पता नहीं",
    r"无可奉告|不予置评|不适用|不適用|未回答|未填写|不知道|不清楚|(无|没有|暂无)评论|无回答",
    r"ノーコメント|無回答|該当なし|わからない|分からない|무응답|해당 ?없음|모름|모르겠습니다",
)


def _bare(text: str) -> str:
    return _ACCENTS.sub("", text if text.isascii() else unicodedata.normalize("NFKD", text))


_PATTERN = re.compile(
    _bare(f"(({'|'.join(_DECLINING)})( ({_REASON})( .*)?)?|{'|'.join(_WHOLE)})")
    + "( thanks| thank you| sorry| really)?"
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~\s\u00a1-\u00bf\u2010-\u2027\u3000-\u3003،؟।]+")


def declining(texts: Strings) -> Bools:
    return np.fromiter(map(cache(_declines), texts.tolist()), bool, len(texts))


def _declines(text: str) -> bool:
    """Such as "N/A", "No comment", "-" or "Did not answer because…". An empty text is not one."""
    if len(text) > _LONGEST or not text.strip():
        return False
    said = _PUNCTUATION.sub(" ", _bare(text.casefold())).strip()
    return not said or is_blank(text) or _PATTERN.fullmatch(said) is not None
