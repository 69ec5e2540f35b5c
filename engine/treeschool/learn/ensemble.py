"""Many trees in one array, and what forests and boosters share: adding up what the trees say."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treeschool.data.encode import Flags, Floats, Indices
from treeschool.learn.committee import Committee
from treeschool.learn.grower import Shape
from treeschool.learn.kernels.records import NODE, Array
from treeschool.learn.kernels.walk import ABSTAIN, find_entries, find_stops, poll
from treeschool.learn.model import Repredictor, decide
from treeschool.learn.parallel import count_workers, on_threads
from treeschool.learn.tree import Tree

_FROM_ROOTS = np.empty((0, 0), np.int32)
_WALKS_FOR_THREADS = 30_000  # rows × trees
_CELLS_PER_JOB = 1 << 16


@dataclass(frozen=True, eq=False)
class Grove:
    """Trees laid end to end, so that one call can ask them all."""

    nodes: Array
    routes: Array
    starts: Indices  # for each tree and then the end: first node, first route, first total that it adds to

    @classmethod
    def of(cls, shapes: Iterable[Shape], expected: int, trees_per_round: int = 1) -> "Grove":
        """Trees are copied in as they come, so a forest is never held twice."""
        nodes, routes, starts = np.empty(0, np.int64), np.empty(0, np.int32), [(0, 0, 0)]
        for count, shape in enumerate(shapes, start=1):
            n_nodes, n_routes, _ = starts[-1]
            room = max(expected / count, 1) * 1.25
            nodes = _written(nodes, 2 * n_nodes, shape.nodes.view(np.int64), room)  # records copy slowly
            routes = _written(routes, n_routes, shape.routes, room)
            starts.append((n_nodes + len(shape.nodes), n_routes + len(shape.routes), count % trees_per_round))
        return cls(nodes[: 2 * starts[-1][0]].view(NODE), routes[: starts[-1][1]], np.array(starts))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def shape(self, tree: int) -> Shape:
        (first_node, first_route, _), (end_node, end_route, _) = self.starts[tree : tree + 2]
        return Shape(self.nodes[first_node:end_node], self.routes[first_route:end_route])

    @property
    def leaf_answers(self) -> Floats:
        return np.asarray(self.nodes["value"][:, None])


def _written(buffer: Array, start: int, part: Array, room: float) -> Array:
    """The buffer with `part` at `start`, enlarged `room` times if need be. Unwritten room takes no memory."""
    end = start + len(part)
    if end > len(buffer):
        full, buffer = buffer[:start], np.empty(int(end * room), buffer.dtype)
        buffer[:start] = full
    buffer[start:end] = part
    return buffer


class Ballot(NamedTuple):
    """How an ensemble's trees are added up; see `kernels.walk.poll`."""

    answers: Floats
    says: Floats
    as_votes: bool
    start: Floats  # the totals before any tree has spoken


class Ensemble(Committee):
    """A committee of our own trees."""

    grove: Grove
    n_jobs: int | None

    @property
    @abstractmethod
    def ballot(self) -> Ballot: ...

    @abstractmethod
    def trees(self) -> Iterator[Tree]:
        """Every tree with the sample that it learned from."""

    @property
    def trees_per_member(self) -> int:
        return 1

    @property
    def n_members(self) -> int:
        return len(self.grove) // self.trees_per_member

    def totals(self, X: Floats, entries: Indices = _FROM_ROOTS, majority: float = math.inf) -> Floats:
        X, totals, n_trees = self._checked(X), self.blank_totals(len(X)), len(self.grove)
        n_workers = count_workers(self.n_jobs) if len(X) * n_trees >= _WALKS_FOR_THREADS else 1
        # Every tree reads a job's rows, so those should stay in the cache, unless the tree is the larger.
        size = max(_CELLS_PER_JOB // X.shape[1], len(self.grove.nodes) // n_trees // 4, 1)
        n_jobs = n_workers * math.ceil(len(X) / size / n_workers)

        def add_rows(job: int) -> None:
            rows = slice(len(X) * job // n_jobs, len(X) * (job + 1) // n_jobs)
            self._poll(slice(None), X[rows], np.ascontiguousarray(entries[:, rows]), totals[rows], majority)

        list(on_threads(add_rows, range(n_jobs), n_workers))
        return totals

    def predict(self, X: Floats) -> Floats:
        """A row's vote is closed as soon as one class has a majority of all trees."""
        if not self.ballot.as_votes or len(self.dataset.targets) > 1:
            return super().predict(X)
        majority = float(self.ballot.says.sum()) * (0.5 + 1e-9)
        return decide(self.dataset, self.totals(X, majority=majority))

    def blank_totals(self, n_rows: int) -> Floats:
        return np.repeat(self.ballot.start[None, :], n_rows, axis=0)

    def add_member(self, member: int, X: Floats, totals: Floats, asked: Flags | None = None) -> None:
        """Add one member's say to `totals`, for all rows or where `asked` is true."""
        size, entries = self.trees_per_member, _FROM_ROOTS
        if asked is not None:
            entries = np.tile(np.where(asked, np.int32(0), np.int32(ABSTAIN)), (size, 1))
        self._poll(slice(member * size, (member + 1) * size), self._checked(X), entries, totals)

    def apply(self, X: Floats) -> Indices:
        """Trees × rows: the node where each row stops."""
        X, stops = self._checked(X), np.empty((len(self.grove), len(X)), np.uint32)
        for tree, reached in enumerate(stops):
            find_stops(*self.grove.shape(tree), X, reached)
        return stops.view(np.int32)

    def repredictor(self, X: Floats, asked: Flags | None = None) -> Repredictor:
        """Walk again only from the first node that tests the changed column.

        `asked` (trees × rows) says which trees to ask about which rows.
        """
        grove, stops = self.grove, self.apply(X)
        n_asked = self.n_members if asked is None else asked.sum(axis=0, dtype=np.float64)[:, None]
        if asked is not None:
            stops[~asked] = ABSTAIN
        entries, entries_column = np.empty_like(stops), -1

        def repredict(column: int, changed: Floats) -> Floats:
            nonlocal entries_column
            if column != entries_column:
                find_entries(grove.nodes, grove.routes, grove.starts, int(column), stops, entries)
                entries_column = column
            return self.outputs_from(self.totals(changed, entries), n_asked)

        return repredict

    def _poll(
        self, trees: slice, X: Floats, entries: Indices, totals: Floats, majority: float = math.inf
    ) -> None:
        grove, (answers, says, as_votes, _) = self.grove, self.ballot
        starts = grove.starts[trees.start :]
        poll(grove.nodes, grove.routes, starts, answers, says[trees], as_votes, majority, X, entries, totals)
