"""Which rows are hidden from a model so that they can test it: at random, by time or by group."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from treeschool.data.encode import Dataset, Indices, kind_of
from treeschool.data.problem import find_columns
from treeschool.data.table import Table
from treeschool.data.wording import quoted
from treeschool.errors import TreeschoolError
from treeschool.learn.validate import deal_folds

_FEWEST_GROUPS = 3
_FIRST_TESTED = 0.4  # by time, the earliest rows only ever train


@dataclass(frozen=True, eq=False)
class Split:
    """A column that says which rows must not be on both sides of a test. It need not be a predictor."""

    by: Literal["time", "group"]
    cells: "pd.Series[Any]"

    @classmethod
    def of(cls, table: Table, by: Literal["time", "group"], column: str) -> "Split":
        cells = table.frame[find_columns(table.frame.columns, [column])[0]]
        if by == "time" and kind_of(cells) == "category":
            raise TreeschoolError(f"{quoted(cells.name)} holds no dates or numbers, so it cannot order rows.")
        return cls(by, cells)

    @property
    def column(self) -> str:
        return str(self.cells.name)


@dataclass(frozen=True, eq=False)
class Fold:
    train: Indices
    test: Indices


def units_of(dataset: Dataset, split: Split | None) -> Indices:
    """A number for each row, shared by rows that are not independent of each other."""
    if split is None or split.by == "time":
        return np.arange(dataset.n_rows)
    return pd.factorize(split.cells.loc[dataset.row_labels], use_na_sentinel=False)[0]


def make_folds(dataset: Dataset, split: Split | None, count: int, seed: int) -> list[Fold]:
    """No row is tested twice. By time, the folds are in order and each trains on all earlier rows."""
    if split and split.by == "time":
        return _by_time(split, split.cells.loc[dataset.row_labels].rank(method="min").to_numpy(float), count)
    if split:
        tests = _by_group(split, units_of(dataset, split), count, seed)
    else:
        tests = deal_folds(dataset, count, seed)
    return [Fold(np.setdiff1d(np.arange(dataset.n_rows), test, assume_unique=True), test) for test in tests]


def _by_time(split: Split, ranks: np.ndarray, count: int) -> list[Fold]:
    known = ranks[~np.isnan(ranks)]
    if len(np.unique(known)) < 2:
        raise TreeschoolError(f"{quoted(split.column)} needs at least two different values to order rows.")
    starts = np.quantile(known, np.linspace(_FIRST_TESTED, 1, count, endpoint=False), method="higher")
    starts = np.unique(np.maximum(starts, np.unique(known)[1]))
    return [
        Fold(np.flatnonzero(ranks < start), np.flatnonzero((ranks >= start) & (ranks < end)))
        for start, end in zip(starts, [*starts[1:], np.inf], strict=True)
    ]


def _by_group(split: Split, groups: Indices, count: int, seed: int) -> list[Indices]:
    sizes = np.bincount(groups)
    if len(sizes) < _FEWEST_GROUPS:
        raise TreeschoolError(f"{quoted(split.column)} needs at least {_FEWEST_GROUPS} groups to hold out.")
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold_of = np.empty(len(sizes), np.int64)
    fold_of[shuffled[np.argsort(-sizes[shuffled], kind="stable")]] = np.arange(len(sizes)) % count
    return [np.flatnonzero(fold_of[groups] == fold) for fold in range(min(count, len(sizes)))]
