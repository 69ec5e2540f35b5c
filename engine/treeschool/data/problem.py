"""What to predict from what: a table with its targets chosen and its unusable columns set aside."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from treeschool.data.encode import Dataset, Task, encode, kind_of
from treeschool.data.limits import MAX_CLASSES
from treeschool.data.screening import unusable_columns
from treeschool.data.table import Table
from treeschool.data.wording import counted, named, quoted
from treeschool.errors import TreeschoolError

_MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a target. `X` and `y` share the table's row labels."""

    name: str
    X: pd.DataFrame
    y: pd.DataFrame  # one column for each target
    task: Task
    excluded: Mapping[str, str] = field(default_factory=dict)  # column → why it is left out
    notes: tuple[str, ...] = ()

    @cached_property
    def dataset(self) -> Dataset:
        """The same rows as the codes that the learners read."""
        return encode(self.X, self.y, self.task)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the cells, row labels, column names and task: equal problems have equal ones."""
        digest = hashlib.sha256(self.task.encode())
        for frame in (self.X, self.y):
            digest.update(repr([(name, str(dtype)) for name, dtype in frame.dtypes.items()]).encode())
            digest.update(pd.util.hash_pandas_object(frame).to_numpy().tobytes())
        return digest.hexdigest()

    def why_left_out(self, column: str) -> str:
        return f"Left out {quoted(column)}: {self.excluded[column]}."


def pose(
    table: Table,
    targets: Sequence[str] = (),
    task: Task | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> Problem:
    """Choose what to predict, and from which columns.

    Names match in any letter case. `keep` puts back columns that would be left out; `drop` leaves out more.
    """
    frame = table.frame
    chosen = find_columns(frame.columns, targets or table.targets or frame.columns[-1:])
    kept, dropped = find_columns(frame.columns, keep), find_columns(frame.columns, drop)
    notes = []
    answered = frame[chosen].notna().all(axis=1)
    if not answered.any():
        raise TreeschoolError(f"No row has a value for {named(chosen)}, so there is nothing to learn.")
    if not answered.all():
        frame = frame[answered]
        notes.append(f"Left out {counted(len(answered) - len(frame), 'row')} with no {named(chosen)}.")

    task = task or _guess_task(frame[chosen])
    y = pd.DataFrame({name: _checked_target(name, frame[name], task) for name in chosen})
    others = [name for name in frame.columns if name not in chosen]
    unusable = unusable_columns(frame, others)
    excluded = {name: reason for name, reason in unusable.items() if name not in kept}
    excluded |= {name: "you left it out" for name in dropped if name in others}
    used = [name for name in others if name not in excluded]
    if not used:
        reasons = "; ".join(f"{quoted(name)}: {reason}" for name, reason in list(excluded.items())[:3])
        raise TreeschoolError(
            f"No column is left to predict {named(chosen)} from ({reasons or 'the table has no other'})."
        )
    return Problem(table.name, frame[used], y, task, excluded, tuple(notes))


def find_columns(columns: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """The table's own spelling of each wanted name. An exact match wins over one in another letter case."""
    names = list(columns)
    found = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        alike = [name] if name in names else [n for n in names if n.casefold() == name.strip().casefold()]
        if not alike:
            raise TreeschoolError(f"There is no column {quoted(name)}; the table has {named(names, 25)}.")
        if len(alike) > 1:
            raise TreeschoolError(f"{quoted(name)} could mean {named(alike)}; type it in the same case.")
        found.append(alike[0])
    return list(dict.fromkeys(found))


def _guess_task(y: pd.DataFrame) -> Task:
    if all(_looks_like_classes(cells) for _, cells in y.items()):
        return "classes"
    text = [name for name, cells in y.items() if kind_of(cells) == "category"]
    if text:
        raise TreeschoolError(
            f"Several targets must be all classes or all numbers, but only {named(text)} holds classes."
        )
    return "numbers"


def _looks_like_classes(cells: "pd.Series[Any]") -> bool:
    if kind_of(cells) != "number":
        return True
    distinct = cells.unique()
    few = len(distinct) <= max(2, min(_MOST_NUMBERED_CLASSES, len(cells) / 4))
    return few and _all_whole(np.asarray(distinct, dtype=np.float64))


def _all_whole(numbers: np.ndarray) -> bool:
    return bool((np.abs(numbers) < 2**53).all() and (numbers == np.floor(numbers)).all())


def _checked_target(name: str, cells: "pd.Series[Any]", task: Task) -> "pd.Series[Any]":
    kind, distinct = kind_of(cells), cells.nunique()
    if kind == "date":
        raise TreeschoolError(f"{quoted(name)} holds dates; choose a target of classes or numbers.")
    if distinct == 1:
        raise TreeschoolError(
            f"{quoted(name)} is {quoted(cells.iloc[0])} in every row, so there is nothing to learn; "
            "choose another target."
        )
    if task == "numbers":
        if kind != "number":
            raise TreeschoolError(f"{quoted(name)} holds text, so it cannot be predicted as a number.")
        if np.isinf(cells.to_numpy(np.float64)).any():
            raise TreeschoolError(f"{quoted(name)} contains infinity, which has no mean.")
        return cells
    if distinct > MAX_CLASSES:
        raise TreeschoolError(
            f"{quoted(name)} has {distinct:,} classes, more than the limit of {MAX_CLASSES:,}; "
            "choose another target."
        )
    # A gap turns a column of 0 and 1 into 0.0 and 1.0; the classes get their own spelling back.
    return cells.astype(np.int64) if cells.dtype.kind == "f" and _all_whole(cells.to_numpy()) else cells
