"""Splitting text into rows of cells without letting a stray quote swallow the rows after it."""

import csv
import re
from dataclasses import dataclass, field

_NEVER = "\0"


@dataclass
class Records:
    """Rows that are not blank, their first lines, and the lines on which something was odd."""

    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    stray_quotes: list[int] = field(default_factory=list)
    spanning: dict[int, int] = field(default_factory=dict)

    def add(self, row: list[str], line: int) -> None:
        if row and (row[0].strip() or "".join(row).strip()):
            self.rows.append(row)
            self.lines.append(line)


def split_records(lines: list[str], separator: str, spaced: bool = False) -> Records:
    """Cells keep their surrounding spaces, unless a space follows every separator (`spaced`)."""
    records = Records()
    if separator == "code":
        for number, line in enumerate(lines, 1):
            records.add([*line.split(None, 1), "", ""][:2], number)
        return records
    if separator == " ":
        lines, spaced = [line.replace("\t", " ").strip() for line in lines], True
    delimiter = _NEVER if separator == "none" else separator
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=spaced, strict=True)
        try:
            for row in reader:
                records.add(row, done + 1)
                end = start + reader.line_num
                if end > done + 1:
                    records.spanning[done + 1] = end
                done = end
        except csv.Error:
            row = split_line(lines[done], delimiter)
            done += 1
            records.add(row, done)
            if any(cell.lstrip().startswith('"') for cell in row):
                records.stray_quotes.append(done)
    return records


def split_line(line: str, delimiter: str) -> list[str]:
    """Quotes count only where they enclose a whole cell; any others are part of its text."""
    mark = re.escape(delimiter)
    cell = rf' *"((?:[^"]|""|"(?! *(?:{mark}|$)))*+)" *(?:{mark}|$)|([^{mark}]*)(?:{mark}|$)'
    cells = []
    for match in re.finditer(cell, line):
        cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
        if not match[0].endswith(delimiter):
            break
    return cells


def rejoined(row: list[str], separator: str) -> list[str]:
    """The row as if a separator followed by a space were punctuation, as in "Cholera, other"."""
    cells = row[:1]
    for cell in row[1:]:
        if cell.startswith(" ") and cell.strip():
            cells[-1] += separator + cell
        else:
            cells.append(cell)
    return cells
