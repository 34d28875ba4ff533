"""A table as the user sees it: named columns of text."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Strings


@dataclass(frozen=True, eq=False)
class Table:
    """`source` is the file's name, for messages. Column names are distinct."""

    source: str
    frame: pd.DataFrame
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.frame.columns)

    def texts(self, column: str) -> Strings:
        """Each cell exactly as typed or as Excel shows it; a blank is the empty text."""
        return self.frame[column].to_numpy(dtype=object)

    def numbers(self, column: str) -> Floats:
        """Each cell's number, NaN for a blank; any other text raises an error naming its cell."""
        return pd.to_numeric(self.frame[column]).to_numpy(dtype=np.float64)

    def is_numeric(self, column: str) -> bool:
        """Whether the column is meant to hold numbers, even if a few cells do not."""
        return bool(pd.to_numeric(self.frame[column], errors="coerce").notna().mean() > 0.5)

    def locate(self, row: int, column: str) -> str:
        """The cell's place in the user's file, for messages."""
        return f"{self.source}, line {row + 2}, column “{column}”"
