"""Self-contained HTML pages, from the templates in resources/reports."""

import json
import math
from functools import cache
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..locations import resource

if TYPE_CHECKING:
    from jinja2 import Environment

_UNDEFINED = "–"


def render_page(template: str, **values: Any) -> str:
    """Every value is escaped, unless the template marks it safe."""
    page = _environment().get_template(template).render(**values)
    # A file name that the system could not decode has characters that UTF-8 cannot hold.
    return page.encode(errors="xmlcharrefreplace").decode()


def _decimal(value: float | None, places: int = 2) -> str:
    return _UNDEFINED if value is None or math.isnan(value) else f"{value:z.{places}f}"


def _percent(share: float | None, places: int = 1) -> str:
    return _UNDEFINED if share is None or math.isnan(share) else f"{share:z.{places}%}"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from markupsafe import Markup

    def script_json(value: Any) -> Markup:
        # With no "<" at all, no text can close the script element or open a comment in it.
        text = json.dumps(value, separators=(",", ":"), allow_nan=False)
        return Markup(text.replace("<", "\\u003c"))

    def inlined(*parts: str) -> Markup:
        return Markup(resource(*parts).read_text(encoding="utf-8"))

    environment = Environment(
        loader=FileSystemLoader(resource("reports")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        count="{:,}".format, decimal=_decimal, percent=_percent, script_json=script_json
    )
    environment.globals.update(version=__version__, inlined=inlined)
    return environment
