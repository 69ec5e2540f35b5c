"""How many bytes a result holds."""

import sys
from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from treeschool.data.problem import Problem

_SAMPLE = 50  # a longer collection is judged by this many of its items


def bytes_of(value: object, beside: Iterable[Problem] = ()) -> int:
    """What keeping `value` costs, leaving out the problems `beside` it, which are in memory anyway."""
    held = [part for problem in beside for part in (problem, *vars(problem).values())]
    held += [array for part in held for array in list(getattr(part, "__dict__", {}).values())]
    return _bytes_of(value, {id(part) for part in held})


def _bytes_of(value: Any, seen: set[int]) -> int:
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        # A slice keeps its whole array alive.
        return _bytes_of(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index):
        return int(np.sum(value.memory_usage(deep=True)))
    parts: Collection[Any]
    if isinstance(value, dict):
        parts = value.values()
    elif isinstance(value, list | tuple | set | frozenset):
        parts = value
    else:
        parts = getattr(value, "__dict__", {}).values()
    # Copied in one step, because another visitor's thread may be adding to it.
    sample = [_bytes_of(part, seen) for part in list(islice(parts, _SAMPLE))]
    return sys.getsizeof(value) + sum(sample) * len(parts) // max(len(sample), 1)
