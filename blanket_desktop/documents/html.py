"""Self-contained HTML pages, from the templates in resources/reports."""

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..locations import resource
from ..messages import writable
from .blocks import Document, Interactive, spans
from .fitting import FigureRow, fitted

if TYPE_CHECKING:
    from jinja2 import Environment


def html_page(
    document: Document, for_print: bool = False, template: str = "document.html", **values: Any
) -> str:
    """`for_print` leaves out what only a screen would show, with all the data behind it."""
    blocks = [
        each.still if for_print and isinstance(each, Interactive) else each
        for each in document.blocks
    ]
    return render_page(template, document=document, blocks=fitted(blocks), row=FigureRow, **values)


def render_page(template: str, **values: Any) -> str:
    """Every value is escaped, unless the template marks it safe."""
    page = _environment().get_template(template).render(**values)
    # A file name that the system could not decode has characters that UTF-8 cannot hold.
    return page.encode(errors="xmlcharrefreplace").decode()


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

    def drawing(svg: bytes) -> Markup:
        # A page needs no prologue or namespaces, and the same ids would recur in each figure.
        _, _, rest = svg.decode().partition("<svg ")
        opening, _, rest = rest.partition(">")
        box = re.findall(r'viewBox="[^"]*"', opening)[0]
        return Markup(f"<svg {box}>" + re.sub(r'<g id="[^"]*"', "<g", rest))

    environment = Environment(
        loader=FileSystemLoader(resource("reports")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        drawing=drawing, script_json=script_json, spans=spans, writable=writable
    )
    environment.globals.update(version=__version__, inlined=inlined)
    return environment
