"""Grow one tree: take a node, stop or split it, and share its rows among its children."""

import math

import numpy as np

from treeschool.learn.kernels.chance import child_seed
from treeschool.learn.kernels.jit import at, helper, inlined, kernel
from treeschool.learn.kernels.records import (
    BIT_SET,
    BIT_SET_LIMIT,
    CUT_MISSING_LEFT,
    CUT_MISSING_RIGHT,
    KIND_BITS,
    LEAF,
    LISTED_SET,
    MANY_WAY,
    MAX_DEPTH,
    NO_BRANCH,
    NO_SPLIT,
    PURE,
    SMALL_GAIN,
    TOO_FEW_ROWS,
    Array,
    Columns,
    Rows,
    Rules,
    Scratch,
    Split,
)
from treeschool.learn.kernels.search import best_split
from treeschool.learn.kernels.summary import summarise

OUT_OF_ROOM = -1
_GOES_ON = -1


@kernel
def grow(
    columns: Columns, rows: Rows, rules: Rules, seed: int, scratch: Scratch, routes: Array
) -> tuple[int, int, float]:
    """Write a tree into `scratch.nodes` and `routes`.

    Returns how much of each it used (or OUT_OF_ROOM, if `routes` is too short) and the root's gain.
    """
    n_targets, n_members, root_weight = rows.y.shape[1], 0, 0.0
    for row in range(len(rows.weights)):
        root_weight += rows.weights[row] * n_targets
        for _ in range(n_targets):
            scratch.members[at(n_members)] = row
            n_members += rows.weights[row] > 0  # the next row overwrites one that was not drawn

    pending, ends = scratch.pending, scratch.group_starts
    _put_off(pending[0], 0, 0, n_members, 0, seed)
    n_pending, n_nodes, n_routes, root_gain = 1, 1, 0, -math.inf
    while n_pending:  # a stack of our own, so that depth is no limit
        n_pending -= 1
        task = pending[n_pending]
        record, start, depth, seed = scratch.nodes[task[0]], task[1], task[3], task[4]
        members = scratch.members[start : task[2]]
        node = summarise(members, rows, rules, root_weight, scratch)

        split, stop = Split(-math.inf, -1, 0, 0, False, 0), _GOES_ON
        if node.is_pure:
            stop = PURE
        elif depth >= rules.max_depth:
            stop = MAX_DEPTH
        elif node.draws < max(rules.min_split * n_targets, 2 * node.min_draws):
            stop = TOO_FEW_ROWS
        else:
            split = best_split(members, node, seed, columns, rules, scratch)
            if split.column < 0:
                stop = NO_SPLIT
            elif (
                rules.min_gain > 0
                and (split.gain + node.tolerance) * node.weight < rules.min_gain * root_weight
            ):
                stop = SMALL_GAIN
        if depth == 0:
            root_gain = split.gain
        if stop != _GOES_ON:
            record["value"], record["child"], record["test"] = node.answer, stop, LEAF
            continue

        codes, missing_code = columns.codes[split.column], columns.missing_code[split.column]
        n_children = 2
        if split.n_categories == 0:
            kind = CUT_MISSING_LEFT if split.missing_left else CUT_MISSING_RIGHT
            value = _threshold(columns.values[columns.value_starts[split.column] :], missing_code, split)
        elif n_routes + 2 + max(2 * split.n_categories, BIT_SET_LIMIT // 32 + 1) > len(routes):
            return n_nodes, OUT_OF_ROOM, root_gain
        elif not rules.many_way and missing_code < BIT_SET_LIMIT:
            kind, value = BIT_SET, float(n_routes)
            n_routes += _write_bits(routes[n_routes:], split, missing_code + 1, scratch)
        else:
            kind, value = MANY_WAY if rules.many_way else LISTED_SET, float(n_routes)
            n_routes += _write_list(routes[n_routes:], split, rules.many_way, scratch)
        record["value"], record["child"], record["test"] = value, n_nodes, split.column << KIND_BITS | kind

        if kind == MANY_WAY:
            n_children = split.n_categories
            _share_among_many(members, codes, ends[:n_children], scratch.branch_of, scratch.spare_members)
        else:
            ends[0] = _share_between_two(members, codes, missing_code, split, scratch)
            ends[1] = len(members)
        for branch in range(n_children - 1, -1, -1):
            first = start + (ends[branch - 1] if branch else 0)
            _put_off(
                pending[n_pending],
                n_nodes + branch,
                first,
                start + ends[branch],
                depth + 1,
                child_seed(seed, branch),
            )
            n_pending += 1
        n_nodes += n_children
    return n_nodes, n_routes, root_gain


@inlined
def _put_off(task: Array, node: int, start: int, end: int, depth: int, seed: int) -> None:
    task[0], task[1], task[2], task[3], task[4] = node, start, end, depth, seed


@inlined
def _threshold(values: Array, missing_code: int, split: Split) -> float:
    """The midpoint of two neighbours, as a person would write it: 0.15, not 0.15000000000000002."""
    if split.first_right == missing_code:
        return math.inf
    below, above = values[split.last_left], values[split.first_right]
    middle, size = below / 2 + above / 2, max(abs(below), abs(above))
    scale = 1e9 if size < 1e6 else 1e3
    rounded = np.rint(middle * scale) / scale
    if abs(rounded - middle) <= 4e-16 * size and below < rounded < above:
        return float(rounded)
    return float(middle if below <= middle < above else below)


@inlined
def _write_bits(route: Array, split: Split, unseen_code: int, scratch: Scratch) -> int:
    """Send every category the way of the larger child, then flip those that differ. Returns the length."""
    rest, n_words = int(not split.missing_left), (unseen_code >> 5) + 1
    for word in range(n_words):
        route[word] = -rest
    for category in scratch.categories[: split.n_categories]:
        route[category >> 5] ^= (scratch.branch_of[category] ^ rest) << (category & 31)
    return n_words


@inlined
def _write_list(route: Array, split: Split, many_way: bool, scratch: Scratch) -> int:
    """List the categories that do not go the way of unseen ones, then their branches. Returns the length."""
    rest = NO_BRANCH if many_way else int(not split.missing_left)
    branch_of, count = scratch.branch_of, 0
    for category in scratch.categories[: split.n_categories]:
        route[2 + count] = category
        count += branch_of[category] != rest
    for place in range(count):
        route[2 + count + place] = branch_of[route[2 + place]]
    route[0], route[1] = count, rest
    return 2 + 2 * count


@inlined
def _share_between_two(
    members: Array, codes: Array, missing_code: int, split: Split, scratch: Scratch
) -> int:
    """Move the left child's rows to the front, keeping their order. Returns how many they are."""
    moved_left = missing_code if split.missing_left else -1
    n_left = n_right = 0
    for row in members:
        if split.n_categories:
            goes_left = scratch.branch_of[codes[row]] == 0
        else:
            goes_left = (codes[row] <= split.last_left) | (codes[row] == moved_left)
        # Write to both sides and advance one: the processor has no branch to guess wrong.
        members[at(n_left)] = scratch.spare_members[at(n_right)] = row
        n_left += goes_left
        n_right += 1 - goes_left
    for place in range(n_right):
        members[at(n_left + place)] = scratch.spare_members[place]
    return n_left


@helper
def _share_among_many(members: Array, codes: Array, ends: Array, branch_of: Array, spare: Array) -> None:
    """Sort rows by branch, keeping their order, and note where each branch ends."""
    for branch in range(len(ends)):
        ends[branch] = 0
    for place, row in enumerate(members):
        spare[place] = row
        ends[branch_of[codes[row]]] += 1
    before = 0
    for branch in range(len(ends)):
        ends[branch], before = before, before + ends[branch]
    for row in spare[: len(members)]:
        branch = branch_of[codes[row]]
        members[ends[branch]] = row
        ends[branch] += 1
