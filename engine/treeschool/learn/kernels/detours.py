"""How the trees' totals change when one cell of a row is swapped, for every column at once.

A swap matters only if it turns the row off its own path. So each path is walked once, trying the
swapped cells at every node, and only the detours that this finds are followed to their end.
"""

import numpy as np

from treeschool.learn.kernels.jit import at, helper, kernel
from treeschool.learn.kernels.records import KIND_BITS, KIND_MASK, LEAF, Array
from treeschool.learn.kernels.walk import BLOCK, branch_for

# The fields of a detour. `_CELLS` is where its row begins among all cells; from there to its donor is `_HOP`.
_PLACE, _CELLS, _HOP, _COLUMN, _ROW, _SWAP = range(6)


@kernel
def poll_detours(
    nodes: Array,
    routes: Array,
    starts: Array,
    answers: Array,
    says: Array,
    as_votes: bool,
    versions: Array,
    asked: Array,
    changes: Array,
) -> None:
    """Add to `changes` (rows × swaps × totals) what each swap changes. See `poll` for the first arguments.

    `versions` is rows × (1 + donors) × columns: each row, then its donors. Swap `column × donors + donor`
    takes that column's cell from that donor.
    """
    n_rows, n_swaps = changes.shape[:2]
    detours, walking = np.empty((BLOCK + n_swaps, 6), np.uint32), np.empty(BLOCK + n_swaps, np.uint32)
    stops, turned_on, visit = np.empty(n_rows, np.uint32), np.empty(n_swaps, np.int64), 0
    turned_on[:] = visit
    cells = versions.reshape(versions.size)
    for tree in range(len(says)):
        first_node, first_route, first_total = starts[tree, 0], starts[tree, 1], starts[tree, 2]
        own_nodes, own_routes, say = nodes[first_node:], routes[first_route : starts[tree + 1, 1]], says[tree]
        row = 0
        while row < n_rows:
            count = 0
            while row < n_rows and count < BLOCK:
                if len(asked) == 0 or asked[tree, row]:
                    visit += 1
                    stops[row], count = _find(
                        own_nodes, own_routes, versions, row, visit, turned_on, detours, count
                    )
                row += 1
            _follow(own_nodes, own_routes, cells, detours, walking[:count])
            for output in range(answers.shape[1]):
                for turn in range(count):
                    own, swap = detours[turn, _ROW], detours[turn, _SWAP]
                    before = answers[at(first_node + stops[own]), output]
                    after = answers[at(first_node + detours[turn, _PLACE]), output]
                    if as_votes:
                        moved = say * (before != after)
                        changes[own, swap, at(int(before))] -= moved
                        changes[own, swap, at(int(after))] += moved
                    else:
                        changes[own, swap, at(first_total + output)] += say * (after - before)


@helper
def _find(
    nodes: Array,
    routes: Array,
    versions: Array,
    row: int,
    visit: int,
    turned_on: Array,
    detours: Array,
    count: int,
) -> tuple[int, int]:
    """List the first node at which each swap turns off the row's path. Returns its stop and the new count."""
    place, n_donors, n_columns = 0, versions.shape[1] - 1, versions.shape[2]
    while nodes[at(place)]["test"] != LEAF:
        node = nodes[at(place)]
        column, is_set = node["test"] >> KIND_BITS, node["test"] & KIND_MASK > LEAF
        own, goes_on = branch_for(node, routes, is_set, versions[at(row), 0, at(column)])
        for donor in range(n_donors):
            swap = at(column * n_donors + donor)
            other, _ = branch_for(node, routes, is_set, versions[at(row), at(donor + 1), at(column)])
            turns = (other != own) & (turned_on[swap] != visit)
            turned_on[swap] = max(turned_on[swap], visit * turns)
            detour = detours[at(count)]
            detour[_PLACE], detour[_ROW], detour[_SWAP], detour[_COLUMN] = place, row, swap, column
            detour[_CELLS], detour[_HOP] = row * (n_donors + 1) * n_columns, (donor + 1) * n_columns
            count += turns  # the next one overwrites a swap that makes no difference here
        if not goes_on:
            break
        place = node["child"] + own
    return place, count


@helper
def _follow(nodes: Array, routes: Array, cells: Array, detours: Array, walking: Array) -> None:
    """Move each detour's place to where it stops. They take their steps in turn, as in `walk`."""
    for turn in range(len(walking)):
        walking[turn] = turn
    if len(routes):
        _take_steps(nodes, routes, True, cells, detours, walking)
    else:
        _take_steps(nodes, routes, False, cells, detours, walking)


@helper
def _take_steps(
    nodes: Array, routes: Array, has_sets: bool, cells: Array, detours: Array, walking: Array
) -> None:
    n_walking = len(walking)
    while n_walking:
        n_before, n_walking = n_walking, 0
        for turn in range(n_before):
            which = walking[turn]
            place = detours[which, _PLACE]
            node = nodes[place]
            column = node["test"] >> KIND_BITS
            hop = detours[which, _HOP] & -np.int64(column == detours[which, _COLUMN])
            branch, goes_on = branch_for(
                node, routes, has_sets, cells[at(detours[which, _CELLS] + hop + column)]
            )
            detours[which, _PLACE] = place + ((node["child"] + branch - place) & -np.int64(goes_on))
            walking[at(n_walking)] = which
            n_walking += goes_on
