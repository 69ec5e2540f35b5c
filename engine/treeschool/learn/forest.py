"""Breiman's random forest: a bootstrap for each tree, m columns for each node, and a vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeschool.data.encode import Dataset, Flags, Floats, Indices
from treeschool.errors import TreeschoolError
from treeschool.learn.ensemble import Ballot, Ensemble, Grove
from treeschool.learn.grower import Grower, Shape
from treeschool.learn.kernels.records import Rules
from treeschool.learn.model import Progress, decide, score
from treeschool.learn.parallel import fit_members
from treeschool.learn.prune import cut_back
from treeschool.learn.sample import Counts, Sample, member_seeds
from treeschool.learn.settings import TreeSettings, check_choice, check_count, count_of
from treeschool.learn.tree import Tree


@dataclass(frozen=True)
class ForestSettings:
    """`tree=None` grows full trees on √M columns a node for classes, and M/3 for numbers."""

    n_estimators: int = 100
    tree: TreeSettings | None = None
    bootstrap: bool = True
    max_samples: int | float | None = None
    voting: str = "hard"

    def __post_init__(self) -> None:
        check_count("n_estimators", self.n_estimators)
        check_choice("voting", self.voting, ("hard", "soft"))
        if not isinstance(self.bootstrap, bool | np.bool_):
            raise TreeschoolError(f"bootstrap must be True or False, not {self.bootstrap!r}.")
        if self.max_samples is not None and not self.bootstrap:
            raise TreeschoolError("max_samples needs bootstrap=True.")

    def tree_for(self, dataset: Dataset) -> TreeSettings:
        return self.tree or TreeSettings(max_features="sqrt" if dataset.task == "classes" else "third")

    def counts(self, sample: Sample, seed: int) -> Counts:
        """How often one tree draws each row."""
        if not self.bootstrap:
            return (sample.draws > 0).astype(np.uint32)
        if self.max_samples is None:
            return sample.bootstrap_counts(seed)
        return sample.bootstrap_counts(
            seed, count_of("max_samples", self.max_samples, len(sample.rows), round_up=False)
        )


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """Each training row, judged by the trees that did not draw it."""

    n_votes: Indices
    outputs: Floats  # NaN for a row that every tree drew
    score: float  # over the rows that have a vote; NaN if none has


@dataclass(frozen=True, eq=False)
class Forest(Ensemble):
    sample: Sample
    settings: ForestSettings
    seed: int
    grove: Grove
    n_jobs: int | None = None

    @cached_property
    def rules(self) -> Rules:
        return self.settings.tree_for(self.dataset).rules(self.dataset, in_forest=True)

    def counts(self, index: int) -> Counts:
        """How often a tree drew each row. It is replayed from the seed, not stored."""
        return self.settings.counts(self.sample, self._seeds[index, 0])

    def left_out(self, index: int) -> Flags:
        """For each row, whether it is out of this tree's bag."""
        return np.asarray((self.counts(index) == 0) & (self.sample.draws > 0))

    def tree(self, index: int) -> Tree:
        sample = self.sample.repeated(self.counts(index))
        return Tree(self.grove.shape(index), sample, self.rules, int(self._seeds[index, 1]))

    def trees(self) -> Iterator[Tree]:
        return map(self.tree, range(self.n_members))

    @cached_property
    def ballot(self) -> Ballot:
        dataset = self.dataset
        as_votes = dataset.task == "classes" and self.settings.voting == "hard"
        if len(dataset.targets) == 1 and not self.rules.many_way and (as_votes or dataset.task == "numbers"):
            answers = self.grove.leaf_answers
        else:  # more than a leaf has room for
            answers = np.concatenate([tree.node_outputs for tree in self.trees()])
            if as_votes:
                answers = decide(dataset, answers) + dataset.class_starts[:-1]
        return Ballot(answers, np.ones(self.n_members), as_votes, np.zeros(dataset.class_starts[-1]))

    def outputs_from(self, totals: Floats, n_asked: Floats | int) -> Floats:
        return totals / n_asked

    def staged_out_of_bag(self) -> Iterator[OutOfBag]:
        """The out-of-bag result after one tree, after two, and so on."""
        return (self._judged(totals, n_votes) for totals, n_votes in self._out_of_bag_totals())

    @cached_property
    def out_of_bag(self) -> OutOfBag:
        *_, (totals, n_votes) = self._out_of_bag_totals()
        return self._judged(totals, n_votes)

    def _out_of_bag_totals(self) -> Iterator[tuple[Floats, Indices]]:
        X = self.dataset.matrix()
        totals, n_votes = self.blank_totals(len(X)), np.zeros(len(X), np.int64)
        for index in range(self.n_members):
            left_out = self.left_out(index)
            self.add_member(index, X, totals, asked=left_out)
            n_votes += left_out
            yield totals, n_votes

    def _judged(self, totals: Floats, n_votes: Indices) -> OutOfBag:
        voted = n_votes > 0
        outputs = totals / np.where(voted, n_votes, np.nan)[:, None]
        result = score(
            self.dataset, self.dataset.y[voted], outputs[voted], self.sample.draws[voted].astype(float)
        )
        return OutOfBag(n_votes.copy(), outputs, result)

    @cached_property
    def _seeds(self) -> Indices:
        return member_seeds(self.seed, self.n_members)


def fit_forest(
    data: Dataset | Sample,
    settings: ForestSettings | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Forest:
    """Tree i depends on `seed` and i alone: not on the threads, nor on how many trees follow."""
    sample, settings = Sample.given(data), settings or ForestSettings()
    shapes = fit_members(_grow_batch, sample, settings, settings.n_estimators, seed, n_jobs, progress)
    return Forest(sample, settings, seed, Grove.of(shapes), n_jobs)


def _grow_batch(sample: Sample, settings: ForestSettings, seeds: Indices) -> list[Shape]:
    tree_settings = settings.tree_for(sample.dataset)
    rules = tree_settings.rules(sample.dataset, in_forest=True)
    grower, shapes = Grower(sample.dataset, rules), []
    for row_seed, column_seed in seeds.tolist():
        bag = sample.repeated(settings.counts(sample, row_seed))
        tree = Tree(grower.grow(bag, column_seed), bag, rules, column_seed)
        shapes.append(cut_back(tree, tree_settings).shape)
    return shapes
