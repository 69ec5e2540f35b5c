"""Which columns a model leans on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from treeschool.data.encode import Dataset, Floats
from treeschool.errors import TreeschoolError
from treeschool.explain.error_rates import right_shares
from treeschool.explain.subsets import random_rows
from treeschool.learn.adaboost import AdaBoost
from treeschool.learn.ensemble import Ensemble
from treeschool.learn.forest import Forest
from treeschool.learn.impurity import shares_of
from treeschool.learn.model import Model, Progress, Repredictor, score
from treeschool.learn.settings import check_count
from treeschool.learn.tree import Tree

# Judges outputs against the truth: (y, outputs). Higher is better.
Scorer = Callable[[Floats, Floats], float]


@dataclass(frozen=True, eq=False)
class Importance:
    """One value for each column, in table order, and for each repeat of a shuffle."""

    columns: tuple[str, ...]
    repeats: Floats  # columns × repeats
    n_rows: int  # how many rows it was measured on

    @property
    def scores(self) -> Floats:
        return np.asarray(self.repeats.mean(axis=1))

    @property
    def spreads(self) -> Floats:
        return np.asarray(self.repeats.std(axis=1))

    def ranked(self) -> list[tuple[str, float]]:
        scores = self.scores
        return [(self.columns[place], float(scores[place])) for place in np.argsort(-scores, kind="stable")]


def impurity_importance(model: Tree | Ensemble) -> Importance:
    """Each column's share of the impurity removed in training. It favours columns with many values."""
    trees = [model] if isinstance(model, Tree) else model.trees()
    decreases = np.array([tree.column_decreases() for tree in trees])
    if isinstance(model, Forest):
        decreases = shares_of(decreases)
    elif isinstance(model, AdaBoost):
        decreases = shares_of(decreases) * model.alphas[:, None]
    return Importance(model.dataset.names, shares_of(decreases.sum(axis=0))[:, None], len(model.sample.rows))


def permutation_importance(
    model: Model,
    X: Floats,
    y: Floats,
    repeats: int = 5,
    seed: int = 0,
    scorer: Scorer | None = None,
    progress: Progress | None = None,
) -> Importance:
    """How far the score on these unseen rows falls when one column is shuffled."""
    scorer = scorer or partial(score, model.dataset)
    return _shuffle_each(model.dataset, model.repredictor(X), X, y, repeats, seed, scorer, progress)


def out_of_bag_importance(
    forest: Forest, repeats: int = 3, seed: int = 0, max_rows: int = 10_000, progress: Progress | None = None
) -> Importance:
    """Permutation importance with no rows set aside: each row is judged by the trees that never drew it.

    For classes it is Breiman's measure, the fall in the share of right votes: on a small or easy table
    the majority changes too seldom to rank columns. For numbers it is the fall in R².
    A table with more than `max_rows` rows is sampled; `Importance.n_rows` says how many were used.
    """
    dataset, rows = forest.dataset, forest.sample.rows
    rows = rows[random_rows(len(rows), max_rows, seed=seed)]
    asked = np.array([forest.left_out(tree)[rows] for tree in range(forest.n_members)])
    has_vote = asked.any(axis=0)
    if not has_vote.any():
        raise TreeschoolError("Every tree drew every row, so no row is out of the bag; grow more trees.")
    rows, asked = rows[has_vote], asked[:, has_vote]
    X, scorer = dataset.matrix(rows), partial(_right_votes if dataset.task == "classes" else score, dataset)
    return _shuffle_each(
        dataset, forest.repredictor(X, asked), X, dataset.y[rows], repeats, seed, scorer, progress
    )


def _right_votes(dataset: Dataset, y: Floats, shares: Floats) -> float:
    return float(right_shares(dataset, y, shares).mean())


def _shuffle_each(
    dataset: Dataset,
    repredict: Repredictor,
    X: Floats,
    y: Floats,
    repeats: int,
    seed: int,
    scorer: Scorer,
    progress: Progress | None,
) -> Importance:
    check_count("n_repeats", repeats)
    random = np.random.default_rng(seed)
    orders = [random.permutation(len(X)) for _ in range(repeats)]
    unshuffled, changed = scorer(y, repredict(0, X)), X.copy()
    drops = np.empty((X.shape[1], repeats))
    for column in range(X.shape[1]):
        for repeat, order in enumerate(orders):
            changed[:, column] = X[order, column]
            drops[column, repeat] = unshuffled - scorer(y, repredict(column, changed))
        changed[:, column] = X[:, column]
        if progress:
            progress((column + 1) / X.shape[1])
    return Importance(dataset.names, drops, len(X))
