"""Texts as their reader saw them, without the markup that web forms leave in a cell."""

import html
import re

# Only HTML's own tags, so that "BP <120 and >80" and "<NAME>" stay.
_INLINE = "a|b|i|u|s|em|strong|span|font|sub|sup|small|big|mark|code|o:p"
_BLOCK = "p|br|div|li|ul|ol|h[1-6]|hr|img|table|tbody|thead|tr|td|th|blockquote|pre|html|head|body"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)"
_UNSEEN = re.compile(r"<!--[^<>]*-->|<(style|script)\b[^<>]*>[^<]*</\1>", re.IGNORECASE)
_TAG = re.compile(
    rf"</?(?:{_INLINE}|(?P<gap>{_BLOCK})){_ATTRIBUTES}>|(?P<end>_x000[ad]_)", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")


def without_markup(text: str) -> str:
    if "<" not in text and "&" not in text and "_x0" not in text:
        return text
    plain = _ENTITY.sub(lambda found: html.unescape(f"&{found[1]}"), text)
    plain = _TAG.sub(lambda found: " " * bool(found.lastgroup), _UNSEEN.sub(" ", plain))
    return text if plain == text else " ".join(plain.split())
