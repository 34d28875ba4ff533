"""What a file is, judged by its content, since extensions are often wrong."""

import re
import zipfile
from enum import Enum
from pathlib import Path
from statistics import median

from ..errors import BlanketError
from . import limits
from .files import checked_size, encoding_of, tidy_text

WORKBOOK_PART = re.compile(r"(\w+/)?workbook\d*\.xml")
_HEAD_BYTES = 1 << 17
_FLOAT = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf)", re.IGNORECASE)
_VECTOR_HEADER = re.compile(rb"\d+ \d+ *\r?\n")
_PICKLE = re.compile(
    rb"\x80[\x02-\x05]|\(dp\d+\n|\}q[\x00\x01]"
    rb"|c[\w.]+\n\w+\n(?:(?:p\d+\n|q[\x00\x01])\(|\([SV].*\nt)"
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FOREIGN = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"\x1f\x8b": "a compressed file, which must be unpacked first",
    b"PAR1\x15": "a Parquet file",
    b"SQLite format": "a database",
    b"\x89HDF": "an HDF5 file",
    b"{\\rtf": "a word processor's document",
    b"\xba\x16O/": "a fastText model, whose .vec file can be read instead",
}


class Format(Enum):
    TEXT = "text table"
    ARFF = "ARFF file"
    XLSX = "Excel workbook"
    XLS = "Excel 97–2003 workbook"
    XLSB = "binary Excel workbook"
    ODS = "OpenDocument spreadsheet"
    HTML = "web page"
    SPSS = "SPSS file"
    SPSS_PORTABLE = "portable SPSS file"
    STATA = "Stata file"
    SAS = "SAS file"
    SAS_TRANSPORT = "SAS transport file"
    NPY = "NumPy array"
    NPZ = "NumPy archive"
    PICKLE = "gensim model or pickled dictionary"
    VECTOR_TEXT = "word2vec or GloVe text"
    VECTOR_BINARY = "word2vec binary"

    @property
    def is_table(self) -> bool:
        vectors = (Format.NPY, Format.NPZ, Format.PICKLE, Format.VECTOR_TEXT, Format.VECTOR_BINARY)
        return self not in vectors


_STARTS = {
    Format.XLS: rb"\xd0\xcf\x11\xe0",
    Format.NPY: rb"\x93NUMPY",
    Format.SPSS: rb"\$FL[23]",
    Format.SPSS_PORTABLE: rb".{0,90}SPSS PORT FILE.{300,500}SPSSPORT",
    Format.STATA: rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
    Format.SAS: rb"\x00{12}\xc2\xea\x81\x60",
    Format.SAS_TRANSPORT: rb"HEADER RECORD\*{7}LIB",
}


def format_of(path: Path, encoding: str | None = None) -> Format:
    checked_size(path, limits.MAX_VECTOR_BYTES)
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if what := next((what for magic, what in _FOREIGN.items() if head.startswith(magic)), None):
        raise _unreadable(path, what)
    if head.startswith(b"PK\x03\x04"):
        return _archive_format(path)
    if found := next(
        (each for each, start in _STARTS.items() if re.match(start, head, re.S)), None
    ):
        return found
    if _PICKLE.match(head) or path.suffix.lower() in (".pkl", ".pickle"):
        return Format.PICKLE
    if _VECTOR_HEADER.match(head) and _is_binary(head):
        return Format.VECTOR_BINARY
    return _text_format(path, head, encoding)


def numeric_tail(tokens: list[str]) -> int:
    """How many of a line's last tokens are numbers; the first token is a key in any case."""
    count = 0
    while count < len(tokens) - 1 and _FLOAT.fullmatch(tokens[-1 - count]):
        count += 1
    return count


def _is_binary(head: bytes) -> bool:
    header, _, rest = head.partition(b"\n")
    vector = rest.partition(b" ")[2][: 4 * int(header.split()[1][:9])]
    first_line = rest.lstrip().partition(b"\n")[0].decode("latin-1").split()
    return numeric_tail(first_line) == 0 and bool(_CONTROL.search(rest) or not vector.isascii())


def _archive_format(path: Path) -> Format:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    if any(map(WORKBOOK_PART.fullmatch, names)):
        return Format.XLSX
    if names and all(name.endswith(".npy") for name in names):
        return Format.NPZ
    if "xl/workbook.bin" in names:
        return Format.XLSB
    if "content.xml" in names:
        return Format.ODS
    if "word/document.xml" in names:
        raise _unreadable(path, "a Word document")
    raise _unreadable(path, "a zip archive, which must be unpacked first")


def _text_format(path: Path, head: bytes, encoding: str | None) -> Format:
    text = tidy_text(head.decode(encoding or encoding_of(head, path.name), "replace")).lstrip()
    lines = [line.strip() for line in text.split("\n", 400)[:400] if line.strip()]
    if len(head) == _HEAD_BYTES and len(lines) > 2:
        lines.pop()
    first = next((line for line in lines if not line.startswith("%")), "")
    if first.lower().startswith(("@relation", "@attribute")) or (
        path.suffix.lower() == ".arff" and not first
    ):
        return Format.ARFF
    if re.match(
        r"(<\?xml[^>]*>\s*)?<(!doctype html|html|table|head|meta|style|body)\b", text, re.I
    ):
        return Format.HTML
    if re.match(r"<\?xml|MIME-Version:", text):
        raise BlanketError(
            f"{path.name} is an XML file or a web archive. "
            "Open it in Excel and save it as an Excel workbook (.xlsx)."
        )
    if re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*[\["]', text):
        raise _unreadable(path, "a JSON file")
    return Format.VECTOR_TEXT if _is_vector_text(lines[:50]) else Format.TEXT


def _is_vector_text(lines: list[str]) -> bool:
    rows = [line.split() for line in lines]
    if not rows:
        return False
    if len(rows[0]) == 2 and all(map(str.isdecimal, rows[0])) and " " in lines[0]:
        # Two whole numbers may also be the first row of a table of two columns.
        return len(rows) == 1 or len(rows[1]) > 2 or not _FLOAT.fullmatch(rows[1][0])
    tails = [numeric_tail(row) for row in rows]
    tabbed = lines[0].count("\t") > 1
    # In "001,Born 1950 1960" the numbers end a text; a real key has no separator inside.
    in_a_text = tails[0] < 8 and re.search(r"\w[,;|]", lines[0])
    if min(tails[0], median(tails)) < 2 or tabbed or in_a_text:
        return False
    keys = [row[0] for row in rows]
    if not all(_FLOAT.fullmatch(key) for key in keys):
        return True
    # Codes such as 250.00 are told from a first dimension by their fewer decimals.
    decimals = [median(len(row[side].partition(".")[2]) for row in rows) for side in (0, -1)]
    return len(set(keys)) == len(keys) and decimals[0] + 2 <= decimals[1]


def _unreadable(path: Path, what: str) -> BlanketError:
    return BlanketError(
        f"{path.name} is {what}. Tables can be read from CSV, text, Excel, OpenDocument, SPSS, "
        "Stata, SAS and ARFF files; vectors from word2vec, GloVe, gensim and NumPy files."
    )
