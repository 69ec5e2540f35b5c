"""Find the columns that cannot teach a tree anything: constants, IDs, row numbers and free text."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from treeschool.data.encode import kind_of

_FEWEST_ROWS = 10  # in a smaller table, a column of all-different values is no sign of anything
_FEWEST_COUNTED_ROWS = 30  # "hours studied: 1, 2, … 12" is a measurement
_NEARLY_ALL = 0.95
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|key|no|nr|number|#)\.?$|^id[\W_])|[a-z](ID|Id|No)$")
_INDEX_NAME = re.compile(r"(?i)(unnamed: ?\d+|column 1|index|idx|row ?(names?)?|level_0|__index_level_0__)$")


def unusable_columns(frame: pd.DataFrame, candidates: list[str]) -> dict[str, str]:
    """Each of the candidates that should be left out, with the reason."""

    @cache
    def records() -> int:
        # An ID is still an ID when a file holds every record twice.
        return int(pd.util.hash_pandas_object(frame, index=False).nunique())

    reasons = {name: _reason(name, frame[name], records, len(candidates) == 1) for name in candidates}
    return {name: reason for name, reason in reasons.items() if reason}


def _reason(name: str, cells: "pd.Series[Any]", records: Callable[[], int], alone: bool) -> str | None:
    filled = cells.dropna()
    if filled.empty:
        return "it is empty"
    if len(filled) == len(cells) and (filled == filled.iloc[0]).all():
        return "it has the same value in every row"
    kind = kind_of(cells)
    if kind == "category" and len(filled) >= _FEWEST_ROWS:
        return _text_reason(filled, len(filled) / len(cells), records)
    if kind == "number" and len(filled) >= _FEWEST_ROWS:
        return _number_reason(name, filled.to_numpy(np.float64), records, alone)
    return None


def _text_reason(filled: "pd.Series[Any]", share_filled: float, records: Callable[[], int]) -> str | None:
    distinct = filled.nunique()
    if distinct < max(_FEWEST_ROWS, len(filled) / 10):
        return None
    words = filled.head(1000).astype(str).str.count(r"\s+").mean() + 1
    # Rows that are alike because the table has few columns do not make a category an ID.
    many = distinct >= max(50, len(filled) / 4)
    if words >= 4 and (many or distinct >= len(filled) / 2):
        return "it is free text, which a tree cannot group"
    each_row_once = distinct >= _NEARLY_ALL * len(filled)
    if each_row_once or (many and distinct >= _NEARLY_ALL * share_filled * records()):
        return "nearly every row has its own value, as with an ID or a name"
    return None


def _number_reason(name: str, numbers: np.ndarray, records: Callable[[], int], alone: bool) -> str | None:
    if not np.array_equal(numbers, np.floor(numbers)) or np.isinf(numbers).any():
        return None
    if _INDEX_NAME.match(name) and (np.diff(numbers) > 0).all():
        return "it is a saved row index"
    counts_rows = numbers.min() in (0, 1) and len(numbers) / 4 <= numbers.max() <= len(numbers) / _NEARLY_ALL
    if not counts_rows and not _ID_NAME.search(name):
        return None
    distinct = len(pd.unique(numbers))
    if distinct < len(numbers) / 10 or distinct < _NEARLY_ALL * records():
        return None
    if _ID_NAME.search(name):
        return "it is an ID, with its own number in nearly every row"
    return "it numbers the rows" if distinct >= _FEWEST_COUNTED_ROWS and not alone else None
