"""WEKA's ARFF files. liac-arff parses them once they are respelled in the subset that it knows."""

import re
from collections.abc import Iterator

import arff
import numpy as np

from ...arrays import Strings
from ...errors import BlanketError
from ...messages import Notice, listed, places, quoted
from ...spelling.numbers import is_number
from .. import limits
from ..cells import Cells, Declared, Kind, strings
from .body import check_text_lengths, no_rows
from .grid import Grid, distinct_names
from .layout import Layout

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+""")
_NOT_PLAIN = re.compile(r"""[\s'"%{}]|,,|,$""")
# WEKA drops a backslash that escapes nothing; liac-arff would stop at it.
_NEEDLESS_ESCAPE = re.compile(r"""(\\[ntr\\'"%0-7]|\\u[0-9a-fA-F]{4})|\\(.)""")
_KINDS: dict[str, Kind] = {"numeric": "number", "real": "number", "integer": "number"}
_KINDS |= {"string": "text", "date": "date"}


def parse_arff(text: str, source: str) -> Grid:
    respelled = _Respelled(text.split("\n"), source)
    try:
        rows = list(arff.load(respelled.lines(), return_type=arff.DENSE_GEN)["data"])
    except (arff.ArffException, ValueError) as error:
        raise respelled.error("this line is not valid ARFF. Check its quotes.") from error
    if not rows:
        raise no_rows(source)
    names = distinct_names(respelled.names)
    content = {
        name: Cells(_cells(cells), declared=Declared(kind, levels=tuple((v, v) for v in levels)))
        for name, kind, levels, cells in zip(
            names, respelled.kinds, respelled.levels, zip(*rows, strict=True), strict=True
        )
    }
    table = Grid(source, content, np.array(respelled.row_lines), (), Layout(None, ",", None, "."))
    check_text_lengths(table)
    for name, levels in zip(names, respelled.levels, strict=True):
        _check_values(table, name, levels)
    if respelled.weighted:
        where = places("line", respelled.weighted)
        return table.noting(
            Notice(f"Instance weights are not used ({where}); every row counts once.")
        )
    return table


def _cells(cells: tuple[str | None, ...]) -> Strings:
    return strings("" if cell is None else cell.strip() for cell in cells)


def _check_values(table: Grid, name: str, levels: list[str]) -> None:
    if levels and (unknown := set(table.texts(name)) - {"", *levels}):
        row = next(row for row, text in enumerate(table.texts(name)) if text in unknown)
        raise BlanketError(
            f"{table.locate(row, name)}: {quoted(table.texts(name)[row])} is not one of the "
            f"declared values, {listed(levels)}."
        )


class _Respelled:
    """Every attribute is declared a string, so no number is rounded and keys stay as typed."""

    def __init__(self, lines: list[str], source: str) -> None:
        self._lines, self._source, self._line = lines, source, 0
        self._sparse_defaults: list[str] = []
        self.names: list[str] = []
        self.kinds: list[Kind] = []
        self.levels: list[list[str]] = []
        self.row_lines: list[int] = []
        self.weighted: list[int] = []

    def error(self, cause: str) -> BlanketError:
        return BlanketError(f"{self._source}, line {self._line}: {cause}")

    def lines(self) -> Iterator[str]:
        yield "@relation table"
        in_data = False
        for line in map(str.strip, self._lines):
            self._line += 1
            if in_data and line and not _NOT_PLAIN.search(line):
                yield self._counted(line, line.count(",") + 1)
            elif not (tokens := [t for t in _TOKEN.findall(line) if not t.startswith("%")]):
                continue
            elif in_data:
                cells = self._row(tokens)
                yield self._counted(_NEEDLESS_ESCAPE.sub(r"\1\2", ",".join(cells)), len(cells))
            elif tokens[0].lower() == "@attribute":
                self._declare(tokens[1:])
                yield f"@attribute a{len(self.names)} string"
            elif tokens[0].lower() == "@data" and self.names:
                in_data = True
                yield "@data"
            elif tokens[0].lower() != "@relation":
                raise self.error("expected @relation, @attribute or @data.")
        if not in_data:
            raise self.error("the file ends before its @data line, so it seems cut off.")

    def _declare(self, tokens: list[str]) -> None:
        kind = re.split(r"\W", "".join(tokens[1:2]).lower())[0]
        nominal = tokens[1:2] == ["{"] and tokens[-1] == "}"
        if kind == "relational":
            raise self.error("relational attributes are not supported. Flatten them in WEKA.")
        if not nominal and kind not in _KINDS:
            raise self.error("an attribute needs a name and a type, such as numeric or {no,yes}.")
        levels = tokens[2:-1] if nominal else []
        self.names.append(_unquoted(tokens[0]))
        self.kinds.append("category" if nominal else _KINDS[kind])
        self.levels.append([_unquoted(level).strip() for level in levels])
        self._sparse_defaults.append(
            levels[0] if levels else "0" if self.kinds[-1] == "number" else "?"
        )
        limits.check_count(self._source, len(self.names), limits.MAX_COLUMNS, "columns")

    def _row(self, tokens: list[str]) -> list[str]:
        if len(tokens) > 3 and tokens[-3::2] == ["{", "}"] and is_number(tokens[-2]):
            self.weighted.append(self._line)
            tokens = tokens[:-3]
        if tokens[0] != "{":
            return tokens
        cells = self._sparse_defaults.copy()
        total = len(cells) * (len(self.row_lines) + len(self._lines) - self._line)
        limits.check_count(self._source, total, limits.MAX_PADDED_CELLS, "cells in sparse rows")
        indices, values = tokens[1:-1:2], tokens[2:-1:2]
        known = all(index.isdecimal() and int(index) < len(cells) for index in indices)
        if tokens[-1] != "}" or len(indices) != len(values) or not known:
            raise self.error("a sparse row needs pairs of an attribute's number and its value.")
        for index, value in zip(indices, values, strict=True):
            cells[int(index)] = value
        return cells

    def _counted(self, line: str, values: int) -> str:
        if values != len(self.names):
            raise self.error(f"the row has {values} values for {len(self.names)} attributes.")
        self.row_lines.append(self._line)
        return line


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), token[1:-1])
