"""Turn typed columns into the small integers that the kernels read, and back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treeschool.errors import TreeschoolError

Task = Literal["classes", "numbers"]
Kind = Literal["number", "date", "category"]
Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

MISSING_LABEL = "(missing)"
_EPOCH = np.datetime64(0, "us")
_MICROSECOND = np.timedelta64(1, "us")


@dataclass(frozen=True, eq=False)
class Column:
    """A column's distinct values in sorted order. A cell's code is its place among them.

    A missing cell has the code `len(values)`. Dates are held as microseconds since 1970.
    """

    name: str
    kind: Kind
    values: NDArray[Any]

    @cached_property
    def _code_of(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.values.tolist())}

    def label(self, code: int) -> str:
        """A category as text."""
        return MISSING_LABEL if code == len(self.values) else str(self.values[code])

    def as_floats(self, cells: "pd.Series[Any]") -> Floats:
        """New cells as a tree reads them: numbers as they are, categories as codes.

        A category that training never saw gets the code after the missing one.
        """
        if self.kind != "category":
            return _ordered_floats(cells, self.kind, self.name)
        places, distinct = pd.factorize(cells.array)
        unseen = len(self.values) + 1
        # A later file may hold as numbers the cells that training held as text.
        codes = [self._code_of.get(v, self._code_of.get(_spelling(v), unseen)) for v in distinct.tolist()]
        return np.array([*codes, len(self.values)], dtype=np.float64)[places]

    def as_cells(self, floats: Floats) -> NDArray[Any]:
        """The way back from `as_floats`. A category that training never saw comes back missing."""
        if self.kind == "category":
            return np.array([*self.values.tolist(), None, None], dtype=object)[floats.astype(np.int64)]
        return floats.astype("datetime64[us]") if self.kind == "date" else floats


@dataclass(frozen=True, eq=False)
class Target:
    """A column to predict. `classes` is sorted, in the type it came in, and empty for numbers."""

    name: str
    classes: NDArray[Any]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(_spelling(value) for value in self.classes.tolist())


@dataclass(frozen=True, eq=False)
class Dataset:
    """Training rows as codes. Ranks keep every distinction between numbers, so splits stay exact."""

    columns: tuple[Column, ...]
    codes: NDArray[np.uint32]  # columns × rows
    values: Floats  # the distinct values of every ordered column, end to end
    value_starts: NDArray[np.int64]  # where each column's values begin
    targets: tuple[Target, ...]
    y: Floats  # rows × targets: numbers, or places in `Target.classes`
    task: Task
    row_labels: "pd.Index[Any]"

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def class_starts(self) -> NDArray[np.int64]:
        """Where each target begins in a row of class counts, and where the last ends.

        A numeric target takes one place, for its mean.
        """
        return np.cumsum([0, *(max(len(target.classes), 1) for target in self.targets)])

    @cached_property
    def has_gaps(self) -> tuple[bool, ...]:
        return tuple(
            bool(codes.max() == len(c.values)) for codes, c in zip(self.codes, self.columns, strict=True)
        )

    def matrix(self, rows: Indices | None = None, only: Iterable[int] | None = None) -> Floats:
        """Training rows as the rows × columns of floats that models predict from.

        With `only`, the other columns are left at zero.
        """
        matrix = np.zeros((self.n_rows if rows is None else len(rows), len(self.columns)))
        for place in range(len(self.columns)) if only is None else only:
            column, codes = (
                self.columns[place],
                self.codes[place] if rows is None else self.codes[place, rows],
            )
            matrix[:, place] = codes if column.kind == "category" else np.append(column.values, np.nan)[codes]
        return matrix

    def matrix_of(self, new: pd.DataFrame) -> Floats:
        """New rows in the same form. Columns are matched by name, and others are ignored."""
        places = {str(name): place for place, name in enumerate(new.columns)}
        absent = [name for name in self.names if name not in places]
        if absent:
            raise TreeschoolError(f"The new rows lack columns that the model uses: {_listed(absent)}.")
        _refuse_repeated_names(new)
        wanted = [places[name] for name in self.names]
        if wanted != list(range(new.shape[1])):
            new = new.take(wanted, axis=1)
        if all(column.kind == "number" for column in self.columns) and _all_plain_numbers(new):
            return np.array(new.to_numpy(np.float64), order="C")
        matrix = np.empty(new.shape)
        for place, (_, cells) in enumerate(new.items()):
            matrix[:, place] = self.columns[place].as_floats(cells)
        return matrix

    def take(self, rows: Indices) -> "Dataset":
        """Some of the rows, with the same codes and classes: a training fold, say."""
        codes = np.ascontiguousarray(self.codes[:, rows])
        return replace(self, codes=codes, y=self.y[rows], row_labels=self.row_labels[rows])

    def column_place(self, name: str) -> int:
        if name not in self.names:
            raise TreeschoolError(f"There is no column “{name}”; the columns are {_listed(self.names)}.")
        return self.names.index(name)

    def with_numbers(self, y: Floats, name: str) -> "Dataset":
        """The same rows with another target, such as a boosting round's residuals."""
        return replace(
            self,
            targets=(Target(name, np.empty(0)),),
            y=np.ascontiguousarray(y).reshape(-1, 1),
            task="numbers",
        )


def encode(X: pd.DataFrame, y: pd.DataFrame, task: Task) -> Dataset:
    """Encode the columns `X` and the targets `y`, which has no gaps."""
    if len(X) != len(y):
        raise TreeschoolError(f"X has {len(X)} rows but y has {len(y)}.")
    if 0 in X.shape:
        raise TreeschoolError(f"There is nothing to learn from in {len(X)} rows and {X.shape[1]} columns.")
    _refuse_repeated_names(X)
    codes = np.empty(X.shape[::-1], dtype=np.uint32)
    pool = np.empty(X.size)  # only the part that gets written takes memory
    starts = [0]
    columns = []
    for place, (name, cells) in enumerate(X.items()):
        kind = kind_of(cells)
        if kind == "category":
            values, codes[place] = _sorted_codes(cells)
            starts.append(starts[-1])
        else:
            distinct, codes[place] = _ranks(_ordered_floats(cells, kind, str(name)))
            values = pool[starts[-1] : starts[-1] + len(distinct)]
            values[:] = distinct
            starts.append(starts[-1] + len(distinct))
        columns.append(Column(str(name), kind, values))
    targets, answers = zip(*(_target(str(name), cells, task) for name, cells in y.items()), strict=True)
    return Dataset(
        tuple(columns),
        codes,
        pool[: starts[-1]],
        np.array(starts),
        targets,
        np.column_stack(answers),
        task,
        X.index,
    )


def kind_of(cells: "pd.Series[Any]") -> Kind:
    """How a tree treats a column: it cuts numbers and dates, and groups anything else."""
    if cells.dtype.kind in "iuf":
        return "number"
    if cells.dtype.kind == "M":
        return "date"
    if cells.dtype == object:
        held = pd.api.types.infer_dtype(cells, skipna=True)
        if held in ("integer", "floating", "mixed-integer-float", "decimal"):
            return "number"
        if held in ("date", "datetime", "datetime64"):
            return "date"
    return "category"


def as_date(microseconds: float) -> pd.Timestamp:
    """The date that a date column's value or threshold stands for."""
    return pd.Timestamp(int(microseconds), unit="us")


def _ordered_floats(cells: "pd.Series[Any]", kind: Kind, name: str) -> Floats:
    try:
        if kind == "date":
            dates = pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
            return np.asarray((dates - _EPOCH) / _MICROSECOND)
        if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
            return cells.to_numpy(np.float64)
        return pd.to_numeric(cells).to_numpy(np.float64, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise TreeschoolError(f"Column “{name}” must hold {kind}s, but some of its cells do not.") from error


def _ranks(numbers: Floats) -> tuple[Floats, Indices]:
    distinct, ranks = np.unique(numbers, return_inverse=True)  # NaN sorts last, so it gets the missing code
    return distinct[~np.isnan(distinct)], ranks


def _sorted_codes(cells: "pd.Series[Any]") -> tuple[NDArray[Any], Indices]:
    places, found = pd.factorize(cells.array)
    distinct = np.asarray(found)
    try:
        order = np.argsort(distinct)
    except TypeError:  # text and numbers in one column have no order but that of their spelling
        order = np.argsort(distinct.astype(str))
    return distinct[order], np.append(np.argsort(order), len(order))[places]


def _target(name: str, cells: "pd.Series[Any]", task: Task) -> tuple[Target, Floats]:
    if cells.isna().any():
        raise TreeschoolError(f"The target “{name}” contains NaN or missing cells; leave those rows out.")
    if task == "classes":
        classes, codes = _sorted_codes(cells)
        return Target(name, classes), codes.astype(np.float64)
    numbers = _ordered_floats(cells, "number", name)
    if not (np.abs(numbers) <= 1e100).all():
        raise TreeschoolError(f"The target “{name}” contains infinity or a number beyond 1e100.")
    return Target(name, np.empty(0)), numbers


def _spelling(value: object) -> str:
    """A whole number that a gap elsewhere in its column turned into a float keeps its plain spelling."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _all_plain_numbers(frame: pd.DataFrame) -> bool:
    return all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(frame.dtypes.tolist()))


def _refuse_repeated_names(frame: pd.DataFrame) -> None:
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise TreeschoolError(f"Column names must be distinct, but these repeat: {_listed(list(repeated))}.")


def _listed(names: Sequence[object]) -> str:
    return ", ".join(f"“{name}”" for name in names)
