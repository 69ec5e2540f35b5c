"""Boosting round by round, with what a lesson shows of each round."""

import math
from dataclasses import dataclass

import numpy as np

from treeschool.data.encode import Dataset, Floats, Indices
from treeschool.explain.many_trees.focus import Focus
from treeschool.explain.nodes import TreeView
from treeschool.explain.subsets import spaced_rows
from treeschool.explain.votes import staged_scores
from treeschool.learn.adaboost import AdaBoostRound, fit_adaboost
from treeschool.learn.boosting import BoostSettings
from treeschool.learn.gradient import fit_gradient_boosting

_MOST_STUMP_BRANCHES = 6


@dataclass(frozen=True, eq=False)
class Reweighting:
    """One round of AdaBoost."""

    played: AdaBoostRound
    view: TreeView
    n_right: int  # training rows that the weighted vote of the rounds so far gets right

    @property
    def n_wrong(self) -> int:
        return int(self.played.wrong.sum())

    @property
    def factor(self) -> float:
        """What a missed row's weight is multiplied by, before the weights are scaled to add up to 1."""
        return math.exp(self.played.alpha)

    @property
    def next_wrong_share(self) -> float:
        """What the missed rows weigh together in the next round."""
        return float(self.played.next_weights @ self.played.wrong)


@dataclass(frozen=True, eq=False)
class AdaBoostStory:
    dataset: Dataset
    rounds: tuple[Reweighting, ...]

    @property
    def peak_weights(self) -> Floats:
        """The most that each row ever weighs."""
        played = [this.played for this in self.rounds]
        return np.asarray(np.max([played[0].weights, *(this.next_weights for this in played)], axis=0))

    def telling_rows(self, most: int) -> Indices:
        """Rows to follow through all rounds: half of them the heaviest, and the rest from light to heavy."""
        order = np.argsort(-self.peak_weights, kind="stable")
        heaviest, others = order[: most // 2], order[most // 2 :]
        return np.sort(np.concatenate([heaviest, others[spaced_rows(len(others), most - most // 2)]]))

    def plane(self) -> tuple[int, int] | None:
        """The two numeric columns that the rounds gain most from, if they use two."""
        gains = np.sum([this.view.tree.column_decreases() for this in self.rounds], axis=0)
        gains[[column.kind != "number" for column in self.dataset.columns]] = 0
        used = [place for place in np.argsort(-gains, kind="stable")[:2].tolist() if gains[place] > 0]
        return (min(used), max(used)) if len(used) == 2 else None


@dataclass(frozen=True, eq=False)
class Correction:
    """One round of gradient boosting. Round 0 is the first guess, and has no tree."""

    residuals: Floats  # before this round, on the rows that are drawn
    tree_fit: Floats | None  # the new tree's mean residual at each probe
    sum_so_far: Floats  # at each probe, after this round: a number, or a chance
    error: float  # the mean squared residual on all training rows, after this round
    stop: str


def suits_id3_stumps(dataset: Dataset) -> bool:
    """Whether a branch for each category makes a difference, and still leaves a small tree."""
    sizes = [len(column.values) for column in dataset.columns if column.kind == "category"]
    return bool(sizes) and max(sizes) <= _MOST_STUMP_BRANCHES


def adaboost_story(dataset: Dataset, settings: BoostSettings) -> AdaBoostStory:
    model = fit_adaboost(dataset, settings)
    scores = staged_scores(model, dataset.matrix(), dataset.y)
    rounds = (
        Reweighting(played, TreeView(played.tree), round(score * dataset.n_rows))
        for played, score in zip(model.rounds(), scores.tolist(), strict=True)
    )
    return AdaBoostStory(dataset, tuple(rounds))


def gradient_story(focus: Focus, settings: BoostSettings) -> tuple[Correction, ...]:
    model = fit_gradient_boosting(focus.dataset, settings)
    X, y = focus.dataset.matrix(), focus.dataset.y[:, 0]
    guess = np.full(len(focus.probes), y.mean())
    story = [Correction((y - y.mean())[focus.rows], None, guess, float(y.var()), "")]
    stages = zip(model.rounds(), model.staged_outputs(focus.probes), model.staged_outputs(X), strict=True)
    for played, at_probes, at_rows in stages:
        tree_fit, error = played.trees[0].outputs(focus.probes)[:, 0], np.mean((y - at_rows[:, -1]) ** 2)
        story.append(
            Correction(played.residuals[focus.rows, 0], tree_fit, at_probes[:, -1], float(error), played.stop)
        )
    return tuple(story)
