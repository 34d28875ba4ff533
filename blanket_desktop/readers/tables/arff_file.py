"""WEKA's ARFF files, through liac-arff. What only WEKA accepts is respelled for it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import arff
import numpy as np

from ...errors import BlanketError
from ...messages import Notice, places, quoted
from ...spelling.numbers import is_number
from .. import limits
from ..cells import Cells, Declared, Kind, strings
from .body import checked
from .grid import Grid, distinct_names
from .layout import Layout

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = rf"""(?:{_QUOTED}|[^\s,'"{{}}]++)"""
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_GAP = re.compile(rf"({_VALUE})[\s,]*")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]++\{[\d.]+\}$")
# WEKA drops a backslash that escapes nothing; liac-arff would stop at it.
_NEEDLESS_ESCAPE = re.compile(r"""(\\[ntr\\'"%0-7]|\\u[0-9a-fA-F]{4})|\\(.)""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_VALUE})\s*(?:\{{((?:{_VALUE}|[\s,])++)\}}$|(\w+))", re.I)
_KINDS: dict[str, Kind] = {"numeric": "number", "real": "number", "integer": "number"}
_KINDS |= {"": "category", "string": "text", "date": "date"}
_CAUSES = {
    arff.BadDataFormat: "the row does not have one value for each attribute.",
    arff.BadNominalValue: "a value is not one of those that its attribute declares.",
    arff.BadAttributeName: "another attribute has the same name.",
}


def parse_arff(text: str, source: str, layout: Layout) -> Grid:
    file = _Respelled(text.split("\n"), source)
    try:
        parsed = arff.load(file.lines(), return_type=arff.DENSE_GEN)
        rows = list(parsed["data"])
    except (arff.ArffException, ValueError) as error:
        cause = _CAUSES.get(type(error), "this line is not valid ARFF. Check its quotes.")
        raise file.error(cause) from error
    names, content = distinct_names(name for name, _ in parsed["attributes"]), {}
    for place, (name, kind) in enumerate(zip(names, file.kinds, strict=True)):
        values = parsed["attributes"][place][1] if kind == "category" else ()
        levels = tuple((value.strip(),) * 2 for value in values if value)
        texts = strings((row[place] or "").strip() for row in rows)
        if kind in ("text", "date"):
            texts[np.isin(file.rows, file.sparse) & (texts == "0")] = ""
        content[name] = Cells(texts, declared=Declared(kind, levels=levels))
        if kind == "number" and (odd := {t for t in set(texts) if t and not is_number(t)}):
            file.line, cell = next(p for p in zip(file.rows, texts, strict=True) if p[1] in odd)
            raise file.error(f"{quoted(cell)} is not a number, as {quoted(name)} requires.")
    if file.kinds[-1] == "category":
        content[names[-1]].declared = replace(content[names[-1]].declared, purpose="target")
    found = Layout(
        separator=",", decimal=".", encoding=layout.encoding, skip_lines=layout.skip_lines
    )
    grid = checked(Grid(source, content, np.array(file.rows), (), found))
    text = (
        f"Instance weights are not used ({places('line', file.weighted)}); every row counts once."
    )
    return grid.noting(Notice(text, private=False)) if file.weighted else grid


class _Respelled:
    """Numbers and dates are declared as strings, so that none is rounded and keys stay as typed."""

    def __init__(self, lines: list[str], source: str) -> None:
        self._lines, self._source, self.line = lines, source, 0
        self.kinds: list[Kind] = []
        self.rows: list[int] = []
        self.sparse: list[int] = []
        self.weighted: list[int] = []

    def error(self, cause: str) -> BlanketError:
        return BlanketError(f"{self._source}, line {self.line}: {cause}")

    def lines(self) -> Iterator[str]:
        yield "@relation table"
        in_data = False
        for line in self._lines:
            self.line += 1
            line = (_COMMENT.sub(r"\1", line) if "%" in line else line).strip()
            line = _NEEDLESS_ESCAPE.sub(r"\1\2", line) if "\\" in line else line
            if line and in_data:
                yield self._row(line)
            elif line and not line.lower().startswith("@relation"):
                in_data = line.lower().startswith("@data")
                yield line if in_data else self._attribute(line)
        if not in_data:
            raise self.error("the file ends before its @data line, so it seems cut off.")

    def _attribute(self, line: str) -> str:
        name, levels, kind = found.groups("") if (found := _ATTRIBUTE.match(line)) else "???"
        if kind.lower() == "relational":
            raise self.error("relational attributes are not supported. Flatten them in WEKA.")
        if kind.lower() not in _KINDS:
            raise self.error("expected @data, or @attribute with a name and a type such as real.")
        self.kinds.append(_KINDS[kind.lower()])
        return f"@attribute {name} " + (f"{{{_with_commas(levels)}}}" if levels else "string")

    def _row(self, line: str) -> str:
        self.rows.append(self.line)
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            self.weighted.append(self.line)
            line = line[: weight.start()]
        if not line.startswith("{"):
            return _with_commas(line) if re.search(r"\s|,$", line) else line
        self.sparse.append(self.line)
        cells = len(self.kinds) * (len(self.rows) + len(self._lines) - self.line)
        limits.check_count(self._source, cells, limits.MAX_PADDED_CELLS, "cells in sparse rows")
        return line


def _with_commas(values: str) -> str:
    return _GAP.sub(r"\1,", values).strip(", \t")
