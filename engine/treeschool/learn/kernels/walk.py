"""Send rows down trees."""

import numpy as np

from treeschool.learn.kernels.jit import at, helper, inlined, kernel
from treeschool.learn.kernels.records import (
    CUT_MISSING_RIGHT,
    KIND_BITS,
    KIND_MASK,
    LEAF,
    MANY_WAY,
    NO_BRANCH,
    SMALL_SET,
    Array,
)

BLOCK = 256  # rows that walk together
ABSTAIN = -1  # in place of a node: this tree is not asked about this row


@inlined
def _look_up(routes: Array, start: int, category: int) -> int:
    """Binary search for a category's branch."""
    count, place = routes[at(start)], start + 2
    remaining = count
    while remaining > 1:
        half = remaining >> 1
        place += half * (routes[at(place + half)] <= category)
        remaining -= half
    return int(routes[at(place + count)] if routes[at(place)] == category else routes[at(start + 1)])


@inlined
def _branch_taken(kind: int, value: float, cell: float) -> int:
    """The side that a cell takes at a cut or a small set. Both answers cost less than guessing which."""
    past_cut = (cell > value) | ((cell != cell) & (kind == CUT_MISSING_RIGHT))
    in_set = (np.int64(value) >> (np.int64(cell) & 63)) & 1
    return int(in_set if kind == SMALL_SET else past_cut)


@helper
def walk(nodes: Array, routes: Array, X: Array, rows: Array, reached: Array, walking: Array) -> None:
    """Take each of `rows` from its node in `reached` to where it stops.

    Every row takes one step before any takes the next. One row's steps must wait for each other,
    but those of different rows overlap in the processor.
    """
    n_walking = 0
    for place in range(len(rows)):
        walking[at(n_walking)] = place
        n_walking += nodes[reached[place]]["test"] != LEAF
    while n_walking:
        n_before, n_walking = n_walking, 0
        for turn in range(n_before):
            place = walking[turn]
            node = nodes[reached[place]]
            kind, cell = node["test"] & KIND_MASK, X[rows[place], at(node["test"] >> KIND_BITS)]
            if kind < LEAF:
                branch = _branch_taken(kind, node["value"], cell)
            else:
                branch = _look_up(routes, int(node["value"]), int(cell))
                if branch == NO_BRANCH:
                    continue
            child = reached[place] = at(node["child"] + branch)
            walking[at(n_walking)] = place
            n_walking += nodes[child]["test"] != LEAF


@kernel
def find_stops(nodes: Array, routes: Array, X: Array, reached: Array) -> None:
    """Note in `reached` the node where each row of `X` stops."""
    rows, walking = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.uint32)
    for start in range(0, len(X), BLOCK):
        count = min(BLOCK, len(X) - start)
        for place in range(count):
            rows[place], reached[start + place] = start + place, 0
        walk(nodes, routes, X, rows[:count], reached[start:], walking)


@kernel
def poll(
    nodes: Array,
    routes: Array,
    starts: Array,
    answers: Array,
    says: Array,
    as_votes: bool,
    X: Array,
    entries: Array,
    totals: Array,
) -> None:
    """Add up what many trees say about each row.

    `starts` has each tree's first node, first route and first total; `says` its weight. A node's row of
    `answers` is added to the totals, or with `as_votes` names the totals to add to. Rows begin at the
    root, unless `entries` (trees × rows) gives them another node or ABSTAIN.
    """
    rows, reached, walking = (
        np.empty(BLOCK, np.uint32),
        np.empty(BLOCK, np.uint32),
        np.empty(BLOCK, np.uint32),
    )
    for tree in range(len(says)):
        first_node, first_route, first_total = starts[tree, 0], starts[tree, 1], starts[tree, 2]
        for start in range(0, len(X), BLOCK):
            count = 0
            for row in range(start, min(start + BLOCK, len(X))):
                entry = entries[tree, at(row)] if len(entries) else 0
                rows[at(count)], reached[at(count)] = row, max(entry, 0)
                count += entry != ABSTAIN
            walk(nodes[first_node:], routes[first_route:], X, rows[:count], reached, walking)
            for output in range(answers.shape[1]):
                for place in range(count):
                    answer = answers[at(first_node + reached[place]), output]
                    if as_votes:
                        totals[rows[place], at(int(answer))] += says[tree]
                    else:
                        totals[rows[place], at(first_total + output)] += says[tree] * answer


@kernel
def find_entries(
    nodes: Array, routes: Array, starts: Array, column: int, stops: Array, entries: Array
) -> None:
    """For each tree and row: the first node on the row's path that tests `column`, or else its stop.

    A change to that column cannot alter the path above this node.
    """
    first_test = np.empty(len(nodes), np.int32)
    for tree in range(len(stops)):
        first_node, n_nodes = starts[tree, 0], starts[tree + 1, 0] - starts[tree, 0]
        first_test[0] = -1
        for place in range(n_nodes):
            node = nodes[first_node + place]
            if node["test"] != LEAF:
                if first_test[place] < 0 and node["test"] >> KIND_BITS == column:
                    first_test[place] = place
                is_many_way = node["test"] & KIND_MASK == MANY_WAY
                for branch in range(routes[starts[tree, 1] + int(node["value"])] if is_many_way else 2):
                    first_test[node["child"] + branch] = first_test[place]
        for row in range(stops.shape[1]):
            stop = stops[tree, row]
            entry = first_test[at(max(stop, 0))]
            entries[tree, row] = stop if (entry < 0) | (stop == ABSTAIN) else entry


@kernel
def sum_upwards(parents: Array, amounts: Array) -> None:
    """Add each node's row of amounts to its parent's. Children come after parents, so one pass does it."""
    for node in range(len(parents) - 1, 0, -1):
        for place in range(amounts.shape[1]):
            amounts[parents[node], place] += amounts[node, place]
