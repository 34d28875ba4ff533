import io
import zipfile
from pathlib import Path

import numpy as np
import pytest

from blanket_desktop.errors import BlanketError
from blanket_desktop.readers import limits
from blanket_desktop.readers.tables.read import read_grid


def npy_header(shape):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f4", "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


REFUSED = {
    "rows": (lambda: b"x\n" * (limits.MAX_ROWS + 2_000), "5,000,000 rows"),
    "line": (lambda: b"word " * 2_000_000, "bytes in one line"),
    "text": (lambda: "key,text\n1,a\n2," + "word " * 40_000 + "\n", r"line 3.*100,000 characters"),
    "columns": (lambda: ("1," * 70_000 + "\n") * 2, "65,536 columns"),
    "npy header": (lambda: npy_header((10**9, 1000)) + bytes(64), "cut off"),
    "text header": (lambda: "2000000000 2\na 1 2\n", "cut off"),
    "dimensions": (lambda: "1 2000000000\na 1 2\n", "65,536 dimensions"),
    "binary header": (lambda: b"2000000000 300\na " + bytes(1200), "cut off"),
    "pickle index": (lambda: b"\x80\x02]r\xff\xff\xff\x7f.", "no vectors"),
    "pdf": (lambda: b"%PDF-1.7", "a PDF document"),
    "web page": (lambda: "<html><table></table></html>", "a web page without a table"),
    "xml": (lambda: '<?xml version="1.0"?><Workbook/>', "save it as an Excel workbook"),
    "spans": (lambda: "<table><tr>" + "<td colspan=999>" * 70, "65,536 columns"),
    "json": (lambda: '[{"key": 1}]', "a JSON file"),
    "noise": (lambda: bytes(range(256)) * 4, "not a kind of file"),
    "workbook": (lambda: b"PK\x03\x04" + bytes(40), "damaged or cut off"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_the_file_and_the_cause(read, write, content, cause):
    with pytest.raises(BlanketError, match=rf"^data\.csv.*{cause}"):
        read(write(content()))


def test_file_size(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_BYTES", limits.MEGABYTE)
    with pytest.raises(BlanketError, match="takes 2 MB; the limit is 1 MB"):
        read_grid(write("a,b\n" * 500_000))


def test_unpacked_size(workbook, monkeypatch):
    path = workbook(Data=[["a"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(3 * limits.MEGABYTE))
    monkeypatch.setattr(limits, "MAX_UNPACKED_WORKBOOK_BYTES", limits.MEGABYTE)
    with pytest.raises(BlanketError, match="unpacks to 3 MB"):
        read_grid(path)


def test_missing_locked_and_wrong_files(tmp_path, awkward, write, monkeypatch):
    with pytest.raises(BlanketError, match="no file"):
        read_grid(tmp_path / "absent.csv")
    with pytest.raises(BlanketError, match="folder"):
        read_grid(tmp_path)
    with pytest.raises(BlanketError, match="NumPy array, not a table"):
        read_grid(awkward / "pickles" / "dict_in_npy.npy")
    path = write("a,b\n1,2\n")

    def locked(*arguments):
        raise PermissionError

    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(BlanketError, match="locked"):
        read_grid(path)
