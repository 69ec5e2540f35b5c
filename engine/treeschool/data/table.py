"""A table as the reader hands it over."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Style:
    """How numbers and dates are written where a cell could be read two ways. None means not known."""

    decimal: str | None = None  # "." or ","
    day_first: bool | None = None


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
    sheets: tuple[str, ...] = ()  # a workbook's sheets, with the one that was read first
    styles: Mapping[str, Style] = field(default_factory=dict)  # a second file is read in the same way
    as_written: pd.DataFrame | None = None  # a second file's untouched cells, to hand back whole
