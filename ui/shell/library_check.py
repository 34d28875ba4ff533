"""The part of the self-check that tries the readers and text models which no example needs."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyreadstat

from blanket_desktop.assets import model_asset
from blanket_desktop.data.opening import open_table
from blanket_desktop.errors import BlanketError
from blanket_desktop.models.registry import MODELS
from blanket_desktop.text.languages import detect_languages
from blanket_desktop.text.sentences import SentenceModel

_ENGLISH = ("The nurses were very kind to me.", "I could not find anywhere to park the car.")
_REWORDED = "The staff on the ward were friendly."
_RUSSIAN = ("Медсёстры были очень добры ко мне.", "Я не смог найти место для своей машины.")


def check_libraries(folder: Path) -> Iterator[str]:
    yield _check_readers(folder)
    if not detect_languages(_RUSSIAN).are_foreign or detect_languages(_ENGLISH).are_foreign:
        raise BlanketError("The language of a text was not recognised.")
    for model in MODELS.values():
        if model_asset(model).folder():
            alike = _REWORDED if model.english_only else _RUSSIAN[0]
            asked, near, far = SentenceModel(model).embed([alike, *_ENGLISH])
            if not asked @ near > asked @ far:
                raise BlanketError(f"The {model.label} text model gives wrong answers.")
            yield f"The {model.label} text model works."
    import blanket_desktop.models.graph  # noqa: F401

    yield "Further text models can be added."


def _check_readers(folder: Path) -> str:
    frame = pd.DataFrame({"comment": _RUSSIAN * 4, "age": range(40, 48)})
    pyreadstat.write_sav(frame, folder / "table.sav")
    pyreadstat.write_dta(frame, folder / "table.dta")
    frame.to_excel(folder / "table.xlsx", index=False, engine="xlsxwriter")
    frame.to_csv(folder / "table.csv", index=False, encoding="cp1251")
    for path in folder.glob("table.*"):
        table = open_table(path)
        if list(table.texts("comment")) != list(frame["comment"]):
            raise BlanketError(f"A {path.suffix} file was read wrongly.")
    return "SPSS, Stata, Excel and CSV files can be read."
