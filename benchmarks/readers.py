"""Reading files, against the libraries' own calls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from blanket_desktop.locations import resource

from .data import cached_file, texts_file
from .harness import OURS, Case, Trial

MILLION = 1_000_000


def word2vec_file() -> Path:
    def write(path: Path) -> None:
        vectors = np.random.default_rng(0).standard_normal((100_000, 100), dtype=np.float32)
        with path.open("w", encoding="utf-8") as file:
            file.write("100000 100\n")
            for row, vector in enumerate(vectors):
                file.write(f"word{row} {' '.join(map(str, vector))}\n")

    return cached_file("word2vec.txt", write)


def measurements_file(rows: int, suffix: str = "csv") -> Path:
    """Pima's rows drawn at random, with an ID, and with noise on the two fractions."""

    def write(path: Path) -> None:
        import pandas as pd

        from blanket_desktop.data.opening import open_table

        pima = open_table(resource("samples", "pima_diabetes.arff"))
        random = np.random.default_rng(0)
        drawn = random.integers(len(pima), size=rows)
        frame = pd.DataFrame({name: pima.texts(name)[drawn] for name in pima.grid.columns})
        frame = frame.astype(dict.fromkeys(pima.grid.columns[:-1], float)).convert_dtypes()
        for name in ("mass", "pedi"):
            frame[name] = (frame[name] + random.random(rows) / 10).round(4)
        frame.insert(0, "id", range(1, rows + 1))
        (frame.to_csv if suffix == "csv" else frame.to_excel)(path, index=False)

    return cached_file(f"measurements-{rows}.{suffix}", write)


def rows_read(result: object) -> str:
    return f"{len(result):,} rows"


def our_vectors(_: Path | None) -> Trial:
    from blanket_desktop.clustering.items.load import load_dataset

    return Trial(partial(load_dataset, word2vec_file()), rows_read)


def gensim_vectors(_: Path | None) -> Trial:
    from gensim.models import KeyedVectors

    return Trial(partial(KeyedVectors.load_word2vec_format, str(word2vec_file())), rows_read)


def table_case(name: str, file: Callable[[], Path], reader: str, required: float) -> Case:
    def ours(_: Path | None) -> Trial:
        import pandas  # noqa: F401  (neither side's time includes this import)

        from blanket_desktop.readers.tables.read import read_grid

        return Trial(partial(read_grid, file()), rows_read)

    def theirs(_: Path | None) -> Trial:
        import pandas as pd

        return Trial(partial(getattr(pd, reader), file(), dtype=str), rows_read)

    return Case(name, {OURS: ours, "pandas": theirs}, {"pandas": required})


CASES = [
    Case(
        "Read word2vec text, 100,000 x 100",
        {OURS: our_vectors, "gensim": gensim_vectors},
        {"gensim": 5},
    ),
    table_case("Read CSV, 1,000,000 texts", partial(texts_file, MILLION), "read_csv", 0.67),
    table_case(
        "Read CSV, 1,000,000 x 10 measurements",
        partial(measurements_file, MILLION),
        "read_csv",
        0.67,
    ),
    table_case(
        "Read Excel, 20,000 x 10 measurements",
        partial(measurements_file, 20_000, "xlsx"),
        "read_excel",
        0.67,
    ),
]
