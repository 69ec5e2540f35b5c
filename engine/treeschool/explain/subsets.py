"""Fewer rows than the table has, for work that must answer a click or fit in a picture."""

import numpy as np

from treeschool.data.encode import Dataset, Indices


def random_rows(n_rows: int, most: int, first: int = 0) -> Indices:
    """Up to `most` places in order: the `first` ones, and the rest drawn at random but always the same."""
    if n_rows <= most:
        return np.arange(n_rows)
    drawn = first + np.random.default_rng(0).choice(n_rows - first, most - first, replace=False)
    return np.concatenate([np.arange(first), np.sort(drawn)])


def at_most(dataset: Dataset, most: int, first: int = 0) -> Dataset:
    return dataset if dataset.n_rows <= most else dataset.take(random_rows(dataset.n_rows, most, first))


def spaced_rows(n_rows: int, most: int) -> Indices:
    """Up to `most` places, evenly spaced from the first to the last."""
    return np.linspace(0, n_rows - 1, min(n_rows, most)).round().astype(np.int64)
