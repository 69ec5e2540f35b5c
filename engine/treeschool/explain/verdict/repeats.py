"""Tell records that are in a table twice from rows that are alike because there are few columns.

A held-out row whose twin was in training is no test, so the verdict counts each record once.
"""

import numpy as np
import pandas as pd

from treeschool.data.encode import Dataset, Flags, Floats, Indices

_FEWEST_RECORDS = 10
_COMMON = 2.0  # a row with this many look-alikes by chance alone is not suspected


def repeated_records(dataset: Dataset) -> Flags:
    """The rows that are copies of earlier ones."""
    cells = _kinds_of_row(dataset.codes.T)
    records = _kinds_of_row(np.column_stack([cells, dataset.y]))
    counts = np.bincount(records)
    if counts.max() == 1:
        return np.zeros(dataset.n_rows, bool)
    earlier = pd.Series(records).groupby(records).cumcount().to_numpy()
    # A table that was pasted below itself has every count doubled, however few its columns.
    times = int(np.gcd.reduce(counts)) if len(counts) >= _FEWEST_RECORDS else 1
    copies = earlier % times > 0
    rest = np.flatnonzero(~copies)
    suspects = _alike_beyond_chance(dataset.take(rest), cells[rest], records[rest])
    copies[rest] = suspects & (earlier[rest] > 0)
    return np.asarray(copies)


def _kinds_of_row(matrix: np.ndarray) -> Indices:
    """The same number for equal rows."""
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(matrix), index=False))[0]


def _alike_beyond_chance(dataset: Dataset, cells: Indices, records: Indices) -> Flags:
    by_chance = _look_alikes_by_chance(dataset)
    alike, same = np.bincount(cells)[cells] - 1, np.bincount(records)[records] - 1
    rare = by_chance < _COMMON
    expected, found = by_chance[rare].sum(), alike[rare].sum()
    # Columns that go together also make rows alike; but then, unlike copies, their targets differ.
    crowded = rare & (alike > 3)
    targets_differ = same[crowded].sum() < 0.9 * alike[crowded].sum()
    return np.asarray(rare & ~(crowded & targets_differ) & (found > 1.5 * expected + 5 * np.sqrt(expected)))


def _look_alikes_by_chance(dataset: Dataset) -> Floats:
    """How many other rows would share all of a row's cells, if the columns were unrelated."""
    others = max(dataset.n_rows - 1, 1)
    expected = np.full(dataset.n_rows, float(others))
    for codes in dataset.codes:
        expected *= (np.bincount(codes)[codes] - 1) / others
    return expected
