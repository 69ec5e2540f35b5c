"""Score held-out predictions, with an interval, and say whether they beat guessing by more than luck."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from treeschool.data.encode import Dataset, Floats, Indices
from treeschool.explain.counting import class_counts
from treeschool.learn.model import decide

_LEVEL = 0.975  # of a two-sided 95% interval
_BEATS_LEVEL = 0.99  # stricter, because three models each get a try
_FEWEST_OF_A_CLASS = 5


@dataclass(frozen=True)
class Score:
    value: float
    low: float
    high: float
    beats_guessing: bool = False


@dataclass(frozen=True, eq=False)
class Scoring:
    """The measure for a dataset's tested rows. Arrays have one entry for each of `rows`."""

    dataset: Dataset
    rows: Indices
    units: Indices

    @cached_property
    def y(self) -> Floats:
        return self.dataset.y[self.rows]

    @cached_property
    def _class_sizes(self) -> Indices:
        """Over all rows, with the targets side by side."""
        return np.concatenate([class_counts(self.dataset, place) for place in range(self.y.shape[1])])

    @cached_property
    def is_balanced(self) -> bool:
        """Whether a class is so rare that never predicting it would pass for a good score."""
        if self.dataset.task == "numbers":
            return False
        shares = [np.unique(y, return_counts=True)[1] / len(y) for y in self.dataset.y.T]
        return any(share.max() >= 0.6 and share.min() < 0.4 / len(share) for share in shares)

    @property
    def name(self) -> str:
        if self.dataset.task == "numbers":
            return "R²"
        return "balanced accuracy" if self.is_balanced else "accuracy"

    @cached_property
    def weights(self) -> Floats:
        """Rows × targets, adding up to one. When balanced, every class with enough rows weighs the same."""
        weights = np.ones(self.y.shape)
        if self.is_balanced:
            for place, classes in enumerate(self.y.astype(np.int64).T):
                counts = np.bincount(classes)
                enough = counts >= _FEWEST_OF_A_CLASS
                weights[:, place] = (enough[classes] if enough.sum() > 1 else 1) / counts[classes]
        return np.asarray(weights / weights.sum(axis=0) / self.y.shape[1])

    def answers(self, outputs: Floats) -> Floats:
        """When balanced, a class wins by being more likely than usual, not by being the most likely."""
        counts = np.maximum(self._class_sizes, _FEWEST_OF_A_CLASS) if self.is_balanced else 1
        return decide(self.dataset, outputs / counts)

    @cached_property
    def guess(self) -> Floats:
        """The best single answer for the tested rows, so that no model wins by knowing only their mix."""
        if self.dataset.task == "numbers":
            return np.asarray(self.y.mean(axis=0))
        pairs = zip(self.y.astype(np.int64).T, self.weights.T, strict=True)
        totals = [np.bincount(y, weights).round(9) + np.bincount(y) * 1e-15 for y, weights in pairs]
        return np.array([total.argmax() for total in totals], dtype=float)

    def merits(self, answers: Floats, places: Indices | slice = slice(None)) -> Floats:
        """For each row and target, 1 for a right class, or 1 − squared error over the variance."""
        if self.dataset.task == "classes":
            return np.asarray(answers == self.y[places], dtype=float)
        return np.asarray(1 - ((answers - self.y[places]) / self._spreads) ** 2)

    def score(self, answers: Floats) -> Score:
        merits, by_guessing = self.merits(answers), self.merits(self.guess)
        value = float((self.weights * merits).sum())
        lead, doubt = self.mean_and_error(merits - by_guessing)
        beats = bool(lead > max(self.quantile(_BEATS_LEVEL) * doubt, 1e-9))
        reach = self.quantile(_LEVEL)
        if self.dataset.task == "numbers":  # R² is a ratio, and its denominator varies with the rows too
            error = self.mean_and_error((1 - merits) - (1 - value) * (1 - by_guessing))[1]
            return Score(value, value - reach * error, min(value + reach * error, 1), beats)
        return Score(value, *self._wilson(merits, value, reach), beats)

    def mean_and_error(self, values: Floats, places: Indices | slice = slice(None)) -> tuple[float, float]:
        """The weighted mean of rows × targets, and its standard error with each unit as one observation."""
        weights = self.weights[places] / (self.weights[places].sum() or 1)
        mean = float((weights * values).sum())
        by_unit = np.bincount(self.units[places], (weights * (values - mean)).sum(axis=1))
        return mean, float(np.sqrt((by_unit**2).sum() * self._n_units / max(self._n_units - 1, 1)))

    def quantile(self, level: float) -> float:
        return float(stdtrit(max(self._n_units - 1, 1), level))

    def _wilson(self, merits: Floats, value: float, reach: float) -> tuple[float, float]:
        """An interval that keeps its width at 100%, from the number of rows that the evidence is worth."""
        value = min(value, 1)
        rows = min(1 / (self.weights.sum(axis=1) ** 2).sum(), len(merits))
        error = self.mean_and_error(merits)[1]
        rows = min(rows, value * (1 - value) / error**2) if error > 1e-9 else min(rows, self._n_units)
        pull = reach**2 / rows
        centre, half = value + pull / 2, np.sqrt(pull * (value * (1 - value) + pull / 4))
        return max(float(centre - half) / (1 + pull), 0), min(float(centre + half) / (1 + pull), 1)

    @cached_property
    def _n_units(self) -> int:
        return len(np.unique(self.units))

    @cached_property
    def _spreads(self) -> Floats:
        spreads = self.y.std(axis=0)
        return np.asarray(np.where(spreads > 0, spreads, 1))
