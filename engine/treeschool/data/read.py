"""Read a table from a file or from bytes."""

import io
from os import PathLike
from pathlib import Path

import pandas as pd

from treeschool.data.table import Table
from treeschool.errors import TreeschoolError


def read_table(source: str | PathLike[str] | bytes, *, name: str | None = None) -> Table:
    """Read a CSV file, given by its path or its bytes. Rows are labelled 1, 2, 3…"""
    try:
        content = source if isinstance(source, bytes) else Path(source).read_bytes()
        frame = pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=["", " ", "?", "NA"])
    except (OSError, ValueError) as error:
        raise TreeschoolError("The file cannot be read as a table.") from error
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    return Table(frame, name or ("table" if isinstance(source, bytes) else Path(source).name))
