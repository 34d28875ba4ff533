"""Opening a user's file, so that whatever goes wrong ends in a `BlanketError`."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..errors import BlanketError
from ..messages import Notice, quoted
from . import limits

_CHUNK_BYTES = 1 << 20
# What spreadsheets and editors write. Rarer code pages would win on files with few accents.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("gb18030", "big5", "cp932", "cp949"),
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Parsers raise every kind of exception on damaged bytes, so all of them are translated."""
    try:
        yield
    except BlanketError:
        raise
    except FileNotFoundError as error:
        raise BlanketError(f"There is no file {path}. Check its name and folder.") from error
    except PermissionError as error:
        raise BlanketError(
            f"{path.name} is locked or you may not read it. Close it in any other program, "
            "such as Excel, and check its permissions."
        ) from error
    except MemoryError as error:
        raise BlanketError(
            f"{path.name} needs more memory than is free. Use a part of it."
        ) from error
    except BaseException as error:
        # calamine's panics are no Exception, but neither are Ctrl+C and Cancel.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise BlanketError(
            f"{path.name} is damaged or cut off ({quoted(error, 90)}). Save or copy it again."
        ) from error


def checked_size(path: Path, limit: int) -> int:
    size = path.stat().st_size
    if not path.is_file():
        raise BlanketError(f"{path} is a folder or a device. Choose a file.")
    if size == 0:
        raise BlanketError(f"{path.name} is empty.")
    limits.check_size(path.name, size, limit)
    return size


def count_lines(path: Path) -> int:
    """At least the number of lines; a file past the limits is refused without being held."""
    lines = unbroken = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            breaks = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == 10)) or chunk.count(
                b"\r"
            )
            lines += breaks
            unbroken = 0 if breaks else unbroken + len(chunk)
            limits.check_count(path.name, lines - 1_000, limits.MAX_ROWS, "rows")
            limits.check_count(path.name, unbroken, limits.MAX_LINE_BYTES, "bytes in one line")
    return lines + 1


def encoding_of(data: bytes, source: str) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    if encoding is None:
        raise BlanketError(
            f"{source} is not a kind of file that can be read, or is damaged. "
            "Save the data as CSV or as an Excel workbook (.xlsx)."
        )
    return encoding


def read_text(path: Path, encoding: str | None = None) -> tuple[str, tuple[Notice, ...]]:
    """The tidy text, and a notice if its code page had to be guessed."""
    checked_size(path, limits.MAX_TABLE_BYTES)
    count_lines(path)
    data = path.read_bytes()
    used = encoding or encoding_of(data, path.name)
    try:
        text = tidy_text(data.decode(used))
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        message = f"{path.name}, line {line} is not written in {used}. Name the file's encoding."
        raise BlanketError(message, option="encoding") from error
    is_sure = encoding or used.lower().startswith(("ascii", "utf"))
    if is_sure or not (odd := re.search(r"[^\0-\x7f]", text)):
        return text, ()
    around = text[max(odd.start() - 20, 0) : odd.end() + 500]
    words = [word for word in re.split(r'[ \t\n,;|"]', around) if not word.isascii()]
    word = next((word for word in words if len(word) > 2), words[0])
    guess = f"Guessed the encoding {used}, in which a word reads {quoted(word)}. If that is wrong, "
    return text, (Notice(guess + "name another, such as mac_roman or cp850.", "encoding"),)


def tidy_text(text: str) -> str:
    """One spelling for line ends, accents and spaces, without the control codes of exports."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for padding in "\0\ufeff\x1a":
        if padding in text:
            text = text.replace(padding, "")
    return unicodedata.normalize("NFC", text.replace("\xa0", " "))


def check_unpacked_size(archive: zipfile.ZipFile, source: str, limit: int) -> None:
    """zipfile never unpacks more than a member declares, so the declared sizes can be trusted."""
    limits.check_size(
        source, sum(part.file_size for part in archive.infolist()), limit, "unpacks to"
    )
