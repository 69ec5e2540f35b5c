"""Error on rows that a model never saw, on one scale for classes and for numbers."""

from dataclasses import dataclass

import numpy as np

from treeschool.data.encode import Dataset, Floats, Indices
from treeschool.explain.counting import class_counts
from treeschool.learn.model import decide


@dataclass(frozen=True)
class MeanError:
    value: float  # NaN when no row could be judged
    standard_error: float

    @classmethod
    def of(cls, errors: Floats) -> "MeanError":
        if len(errors) < 2:
            return cls(float(errors[0]) if len(errors) else np.nan, np.inf)
        # A few rows that are all right have no spread, yet prove little: allow for one row going wrong.
        standard_error = max(float(errors.std(ddof=1) / np.sqrt(len(errors))), 1 / len(errors))
        return cls(float(errors.mean()), standard_error)

    def is_clearly_below(self, other: float) -> bool:
        """Whether the gap is more than two standard errors."""
        return self.value + 2 * self.standard_error < other


def row_errors(dataset: Dataset, rows: Indices, outputs: Floats) -> Floats:
    """For each row, 1 for a wrong class, or the squared error over the target's variance.

    The mean over all rows is 1 − accuracy, or 1 − R². Several targets are averaged.
    """
    if dataset.task == "classes":
        return np.asarray((decide(dataset, outputs) != dataset.y[rows]).mean(axis=1))
    variances = dataset.y.var(axis=0)
    return np.asarray(((outputs - dataset.y[rows]) ** 2 / np.where(variances > 0, variances, 1)).mean(axis=1))


def right_shares(dataset: Dataset, y: Floats, outputs: Floats) -> Floats:
    """… × rows × targets: the share that the outputs give to the true class."""
    return outputs[..., np.arange(len(y))[:, None], y.astype(np.int64) + dataset.class_starts[:-1]]


def guessing_error(dataset: Dataset) -> float:
    """The error of always answering with the commonest class, or with the mean."""
    if dataset.task == "numbers":
        return 1.0
    right = [class_counts(dataset, target).max() for target in range(len(dataset.targets))]
    return 1 - float(np.mean(right)) / dataset.n_rows


def error_name(dataset: Dataset) -> str:
    return "share of rows wrong" if dataset.task == "classes" else "1 − R²"
