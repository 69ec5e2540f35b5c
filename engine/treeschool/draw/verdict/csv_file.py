"""Rows as a CSV file that is safe to open in a spreadsheet."""

import pandas as pd

from treeschool.data.encode import kind_of
from treeschool.draw import escape

_NUMBER = r"[-+][\d\s.,'%$€£]*(?:[eE][-+]?\d+)?"


def as_csv(frame: pd.DataFrame) -> str:
    """CSV in which no cell runs as a formula. Text that is a signed number is left as it is."""
    columns = []
    for _, cells in frame.items():
        if kind_of(cells) == "category":
            text = cells.astype("str")
            risky = text[text.str.match(r"[^\w]") & ~text.str.fullmatch(_NUMBER)]
            cells = text.mask(text.index.isin(risky.index), risky.map(escape.spreadsheet))
        columns.append(cells)
    header = [escape.spreadsheet(str(name)) for name in frame.columns]
    return pd.concat(columns, axis=1).to_csv(
        index=False, header=header, float_format="%.15g", lineterminator="\n"
    )
