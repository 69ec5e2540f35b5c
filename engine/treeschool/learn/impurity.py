"""How mixed a group is, from its class counts. The last axis holds the classes."""

import numpy as np
from numpy.typing import ArrayLike

from treeschool.data.encode import Floats


def shares_of(counts: ArrayLike) -> Floats:
    """Counts as fractions of their sum; all zero for an empty group."""
    amounts = np.asarray(counts, dtype=np.float64)
    total = amounts.sum(axis=-1, keepdims=True)
    return np.asarray(amounts / np.where(total > 0, total, 1))


def entropy_of(counts: ArrayLike) -> Floats:
    """Entropy in bits."""
    shares = shares_of(counts)
    return np.asarray(0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def gini_of(counts: ArrayLike) -> Floats:
    """The chance that two rows drawn with replacement differ in class."""
    shares = shares_of(counts)
    return np.asarray((shares * (1 - shares)).sum(axis=-1))
