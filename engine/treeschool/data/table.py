"""A table as the reader hands it over."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """Typed cells, and the sentences that say how they were read.

    In `frame`, numbers are numbers, dates are dates, other cells are text and gaps are NA.
    Column names are distinct strings, and the index holds the row labels that pages show.
    """

    frame: pd.DataFrame
    name: str = "table"
    notes: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()  # what a bundled table suggests; empty means the last column
