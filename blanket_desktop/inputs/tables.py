"""Any table file to a `Table`."""

from pathlib import Path

from .table import Table


def read_table(path: str | Path, sheet: str | None = None) -> Table:
    import arff
    import pandas as pd

    path = Path(path)
    if path.suffix == ".arff":
        data = arff.loads(path.read_text())
        frame = pd.DataFrame(data["data"], columns=[name for name, _ in data["attributes"]])
        return Table(path.name, frame.astype(str))
    return Table(path.name, pd.read_csv(path, dtype=str, na_filter=False))
