"""How a table lies in its file: what the user asked for, and what was found."""

from dataclasses import dataclass
from typing import Literal

from ...errors import BlanketError
from ...messages import quoted

SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "space": " ",
    "code": "code",
    "none": "none",
}
"""By name. "code" splits a line at its first gap only, and "none" keeps the line whole."""


@dataclass(frozen=True)
class Layout:
    """None stands for "find out", or for "does not apply".

    `header` is the line or row that holds the column names, counted from 1, or 0 if none does.
    `encoding` is a Python codec's name. `hidden_rows` says what to do with those of a workbook,
    and `skip_lines` lists further lines or rows to leave out. `repeats` says whether a REDCap
    record's several rows become one.
    """

    sheet: str | None = None
    separator: str | None = None
    header: int | None = None
    decimal: str | None = None
    encoding: str | None = None
    hidden_rows: Literal["keep", "skip"] | None = None
    skip_lines: tuple[int, ...] = ()
    repeats: Literal["merge", "keep"] | None = None

    def __post_init__(self) -> None:
        if self.separator is not None:
            separator = (SEPARATORS | {"\\t": "\t"}).get(self.separator.lower(), self.separator)
            if separator in ('"', "\n") or (len(separator) != 1 and separator not in SEPARATORS):
                raise BlanketError(
                    f"The separator must be one character or one of: {', '.join(SEPARATORS)}."
                )
            object.__setattr__(self, "separator", separator)
        if self.decimal not in (None, ".", ","):
            raise BlanketError("The decimal mark must be “.” or “,”.")
        if self.header is not None and self.header < 0:
            raise BlanketError("The header line is counted from 1; give 0 if there is none.")
        if self.hidden_rows not in (None, "keep", "skip"):
            raise BlanketError("Choose “keep” or “skip” for hidden rows.", option="hidden_rows")
        if self.repeats not in (None, "merge", "keep"):
            raise BlanketError("Choose “merge” or “keep” for repeated rows.", option="repeats")
        try:
            "a".encode(self.encoding or "ascii")
        except (LookupError, ValueError) as error:
            raise BlanketError(
                f"There is no encoding {quoted(self.encoding)}. Common ones are utf-8, cp1252, "
                "mac_roman and cp850.",
                option="encoding",
            ) from error
