"""Find columns that restate the target.

Predicting the target well is not enough. A leak also works backwards: the target predicts the column.
"""

import numpy as np
import pandas as pd

from treeschool.data.encode import Column, Dataset, Floats, Indices

_FEWEST_ROWS = 30  # in a smaller table a column can match the target by luck, or by design
_MISSES = 0.06  # of those that guessing makes
_SAME_ORDER = 0.999
_SAME_GROUPS = 0.97  # the share of a column's variance that the classes account for


def restating_columns(dataset: Dataset) -> list[str]:
    if dataset.n_rows < _FEWEST_ROWS:
        return []
    restates = _restates_classes if dataset.task == "classes" else _restates_numbers
    return [
        column.name
        for column, codes in zip(dataset.columns, dataset.codes, strict=True)
        if any(restates(column, codes.astype(np.int64), y) for y in dataset.y.T)
    ]


def _restates_classes(column: Column, codes: Indices, y: Floats) -> bool:
    classes = y.astype(np.int64)
    if _one_to_one(codes, classes) or _one_to_one(codes == len(column.values), classes):
        return True  # a recoded target, or a column such as "reason for leaving" that only one class fills in
    if column.kind != "number":
        return False
    numbers = np.append(column.values, np.nan)[codes]
    if _one_to_one(numbers == 0, classes):
        return True
    if not np.isfinite(numbers).all() or np.abs(numbers).max() > 1e100:
        return False
    means = np.bincount(classes, numbers) / np.maximum(np.bincount(classes), 1)
    few_classes = len(means) <= len(classes) / 10
    return bool(few_classes and np.var(numbers - means[classes]) < (1 - _SAME_GROUPS) * np.var(numbers))


def _restates_numbers(column: Column, codes: Indices, y: Floats) -> bool:
    if column.kind == "category":
        return _one_to_one(codes, pd.factorize(y)[0])
    filled = codes < len(column.values)
    if filled.sum() < max(_FEWEST_ROWS, len(y) / 2) or np.ptp(codes[filled]) == 0 or np.ptp(y[filled]) == 0:
        return False
    ranks = pd.DataFrame({"column": codes[filled], "target": y[filled]}).rank().to_numpy()
    return bool(abs(np.corrcoef(ranks.T)[0, 1]) >= _SAME_ORDER)


def _one_to_one(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether each side all but settles the other. Values that occur only once prove nothing."""
    sides = [pd.factorize(side)[0] for side in (one, other)]
    sizes = [int(side.max()) + 1 for side in sides]
    if min(sizes) < 2 or max(sizes) > min(len(one) / 3, 2 * min(sizes) + 2):
        return False
    pairs = pd.Series(sides[0] * sizes[1] + sides[1]).value_counts()
    for given, predicted in zip(np.divmod(pairs.index.to_numpy(), sizes[1]), sides[::-1], strict=True):
        misses = len(one) - pairs.groupby(given).max().sum()
        if misses > _MISSES * (len(one) - np.bincount(predicted).max()):
            return False
    return True
