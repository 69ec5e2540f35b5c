"""Results kept between reruns, within one budget of bytes for the whole server."""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet, WeakValueDictionary

import numpy as np
import pandas as pd
import streamlit as st

from pages.shared.jobs import turn_for
from treeschool.data.problem import Problem

BUDGET_BYTES = 768 * 2**20
_ENTRY_BYTES = 4096  # charged for each entry, so that many tiny results are bounded too
_SAMPLE = 50

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class _Entry:
    value: Any
    size: int
    about_problem: bool


class _Store:
    """One owner's results, the least recently used first."""

    def __init__(self) -> None:
        self.entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self.size = 0
        self.computing: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        with _lock:
            _stores.add(self)

    def get(self, key: Hashable) -> _Entry | None:
        with _lock:
            if key in self.entries:
                self.entries.move_to_end(key)
            return self.entries.get(key)

    def put(self, key: Hashable, entry: _Entry) -> None:
        with _lock:
            self.entries[key] = entry
            self.size += entry.size
            # Whoever holds most gives way, so one visitor's forests cannot push out a class's lessons.
            while sum(store.size for store in _stores) > BUDGET_BYTES:
                largest = max(_stores, key=lambda store: store.size)
                largest.drop(next(iter(largest.entries)))

    def drop(self, key: Hashable) -> None:
        self.size -= self.entries.pop(key).size


_lock = threading.Lock()
_stores: WeakSet[_Store] = WeakSet()  # a visitor's store goes when their session does
_shared = _Store()
_public_problems: WeakSet[Problem] = WeakSet()


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Keep a function's results, which callers must not change. Its arguments must be hashable.

    A result is shared between visitors only if its arguments are bundled problems and plain settings.
    Any other stays in the visitor's session. Work on a large problem waits for its turn.
    """
    name = (
        function.__code__.co_filename,
        function.__code__.co_firstlineno,
    )  # each run of a page defines it anew

    @wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> R:
        given = [*args, *kwargs.values()]
        problems = [value for value in given if isinstance(value, Problem)]
        store = _shared if all(_is_public(value, bool(problems)) for value in given) else _private_store()
        key = (name, tuple(kwargs), *map(_key_of, given))
        if (entry := store.get(key)) is None:
            with _lock:
                one_at_a_time = store.computing.setdefault(key, threading.Lock())
            # When a class follows one link, the first visitor computes and the rest wait for that result.
            with turn_for(*problems), one_at_a_time:
                if (entry := store.get(key)) is None:
                    value = function(*args, **kwargs)
                    entry = _Entry(value, _ENTRY_BYTES + _added_bytes([key, value], problems), bool(problems))
                    store.put(key, entry)
        result: R = entry.value
        return result

    return remembering


def share(problem: Problem) -> None:
    """Mark a problem as holding nothing of any visitor's."""
    _public_problems.add(problem)


def forget_private_problems() -> None:
    """Drop the visitor's results about earlier tables, which would keep those tables in memory."""
    store = _private_store()
    with _lock:
        for key in [key for key, entry in store.entries.items() if entry.about_problem]:
            store.drop(key)


def _private_store() -> _Store:
    if "results" not in st.session_state:
        st.session_state["results"] = _Store()
    store: _Store = st.session_state["results"]
    return store


def _is_public(value: object, beside_problem: bool) -> bool:
    if isinstance(value, Problem):
        return value in _public_problems
    if isinstance(value, tuple | frozenset):
        return all(_is_public(item, beside_problem) for item in value)
    if is_dataclass(value):  # settings, such as TreeSettings
        return all(_is_public(getattr(value, field.name), beside_problem) for field in fields(value))
    if isinstance(value, str):  # on its own, text could be a pasted table
        return beside_problem
    return value is None or isinstance(value, int | float | np.number)


def _key_of(value: object) -> Hashable:
    if isinstance(value, Problem):
        return value.fingerprint, value.name, value.notes, tuple(value.excluded.items())
    return type(value), value  # max_features=1 and max_features=1.0 are equal, yet mean different things


def _added_bytes(value: object, problems: Iterable[Problem]) -> int:
    """What keeping `value` costs. The problems that it refers to are in memory anyway."""
    held = [part for problem in problems for part in (problem, *vars(problem).values())]
    held += [array for part in held for array in getattr(part, "__dict__", {}).values()]
    return _bytes_of(value, {id(part) for part in held})


def _bytes_of(value: Any, seen: set[int]) -> int:
    if id(value) in seen or isinstance(value, type) or callable(value):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series | pd.Index):
        return int(np.sum(value.memory_usage(deep=True)))
    if isinstance(value, dict):
        parts = value.values()
    elif isinstance(value, list | tuple | set | frozenset):
        parts = value  # type: ignore[assignment]
    else:
        parts = getattr(value, "__dict__", {}).values()
    sample = [_bytes_of(part, seen) for part in list(islice(parts, _SAMPLE))]
    return sys.getsizeof(value) + sum(sample) * len(parts) // max(len(sample), 1)
