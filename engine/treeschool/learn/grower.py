"""Set the grower's kernel up for one dataset, and run it for tree after tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeschool.data.encode import Dataset, Floats
from treeschool.learn.kernels.grow import OUT_OF_ROOM, grow
from treeschool.learn.kernels.ordering import MAX_CELLS
from treeschool.learn.kernels.records import ITEM, NODE, Array, Columns, Rows, Rules, Scratch, Table
from treeschool.learn.kernels.sorting import N_BUCKETS
from treeschool.learn.sample import Sample

_COUNTS = np.arange(1 << 16)
_N_LOG_N = _COUNTS * np.log2(np.maximum(_COUNTS, 1))


class Shape(NamedTuple):
    """A tree's structure and nothing else. `kernels/records.py` describes both arrays."""

    nodes: Array
    routes: Array


class Grower:
    """Owns scratch space, so each thread needs its own."""

    def __init__(self, dataset: Dataset, rules: Rules) -> None:
        self._rules = rules
        self._columns = Columns(
            dataset.codes,
            dataset.values,
            dataset.value_starts,
            np.array([len(column.values) for column in dataset.columns]),
            np.array([column.kind == "category" for column in dataset.columns]),
        )
        self._scratch = _scratch_for(dataset)
        size = _bench_size(dataset, rules)
        self._bench_columns = self._columns._replace(codes=np.empty((len(dataset.columns), size), np.uint32))
        self._bench_rows = np.empty((size, len(dataset.targets))), np.empty(size, np.uint32), np.empty(size)
        self._routes = np.empty(4 * dataset.n_rows + 1024, np.int32)

    def grow(self, sample: Sample, seed: int = 0) -> Shape:
        return self._run(sample, seed, self._scratch)[0]

    def grow_on(
        self, columns: Sequence[int], sample: Sample, trace: Floats | None = None
    ) -> tuple[Shape, float]:
        """A tree that may use only these columns, and its root's gain. `trace` receives every cut's gain."""
        scratch = self._scratch._replace(offered=np.array(columns, np.int64))
        return self._run(sample, 0, scratch if trace is None else scratch._replace(trace=trace))

    def _run(self, sample: Sample, seed: int, scratch: Scratch) -> tuple[Shape, float]:
        dataset = sample.dataset
        about_targets = dataset.class_starts, sample.scales
        table = Table(self._columns, Rows(dataset.y, sample.draws, sample.weights, *about_targets))
        bench = Table(self._bench_columns, Rows(*self._bench_rows, *about_targets))
        while True:
            n_nodes, n_routes, gain = grow(table, bench, self._rules, int(seed), scratch, self._routes)
            if n_routes != OUT_OF_ROOM:
                nodes = scratch.nodes[:n_nodes].view(np.int64).copy().view(NODE)  # records copy slowly
                return Shape(nodes, self._routes[:n_routes].copy()), gain
            self._routes = np.empty(4 * len(self._routes), np.int32)


def _bench_size(dataset: Dataset, rules: Rules) -> int:
    """Copying pays when the table outgrows the cache, and the levels below read most of the copy."""
    n_columns = len(dataset.columns)
    if dataset.codes.size < 400_000 or rules.max_depth < 10 or n_columns > 12 * rules.max_features:
        return 0
    return min(dataset.n_rows // 5, 1_200_000 // (n_columns + 5))


def _scratch_for(dataset: Dataset) -> Scratch:
    # Loops without branches write one place past what they keep, hence the + 1 and + 2.
    n_items = dataset.y.size + 1
    n_classes, n_columns = int(dataset.class_starts[-1]), len(dataset.columns)
    n_categories = max((len(c.values) for c in dataset.columns if c.kind == "category"), default=0) + 2
    return Scratch(
        members=np.empty(n_items, np.uint32),
        spare_members=np.empty(n_items, np.uint32),
        items=np.empty(n_items + min(4 * n_items, MAX_CELLS), ITEM),
        codes=np.empty(n_items, np.uint32),
        keys=np.empty(n_items, np.int64),
        spare_keys=np.empty(n_items, np.int64),
        buckets=np.empty(N_BUCKETS, np.uint32),
        swings=np.empty(N_BUCKETS),
        totals=np.empty(n_classes + 1),
        left=np.empty(n_classes),
        class_weight=np.zeros(n_classes),
        slot_of=np.empty(n_classes, np.uint32),
        group_starts=np.empty(n_categories, np.int64),
        group_means=np.empty(n_categories),
        group_keys=np.empty(n_categories, np.int64),
        categories=np.empty(n_categories, np.int64),
        branch_of=np.empty(n_categories, np.int64),
        offered=np.arange(n_columns),
        swaps=np.empty(n_columns, np.int64),
        pending=np.empty((dataset.n_rows, 5), np.int64),
        nodes=np.empty(2 * dataset.n_rows, NODE),
        n_log_n=_N_LOG_N,
        trace=np.empty(0),
    )
