"""Share a node's rows among its children. Rows keep their order, so columns are read front to back."""

import numpy as np

from treeschool.learn.kernels.jit import at, helper
from treeschool.learn.kernels.records import (
    Array,
    Columns,
    Scratch,
    Split,
)


@helper
def share_rows(members: Array, split: Split, columns: Columns, many_way: bool, scratch: Scratch) -> int:
    """Sort `members` by branch. Returns how many branches, whose ends are in `scratch.group_starts`."""
    codes, ends = columns.codes[split.column], scratch.group_starts
    if many_way and split.n_categories:
        _share_among_many(
            members, codes, ends[: split.n_categories], scratch.branch_of, scratch.spare_members
        )
        return split.n_categories
    ends[0] = _share_between_two(members, codes, columns.missing_code[split.column], split, scratch)
    ends[1] = len(members)
    return 2


@helper
def _share_between_two(
    members: Array, codes: Array, missing_code: int, split: Split, scratch: Scratch
) -> int:
    """Move the left child's rows to the front. Returns how many they are."""
    moved_left = missing_code if split.missing_left else -1
    sides, n_left, n_right = scratch.codes, 0, 0
    for place in range(len(members)):
        code = codes[members[place]]
        if split.n_categories:
            sides[place] = scratch.branch_of[code] == 0
        else:
            sides[place] = (code <= split.last_left) | (code == moved_left)
    for place in range(len(members)):
        row, goes_left = members[place], int(np.int64(sides[place]))
        # Write to both sides and advance one: the processor has no branch to guess wrong.
        members[at(n_left)] = scratch.spare_members[at(n_right)] = row
        n_left += goes_left
        n_right += 1 - goes_left
    for place in range(n_right):
        members[at(n_left + place)] = scratch.spare_members[place]
    return n_left


@helper
def _share_among_many(members: Array, codes: Array, ends: Array, branch_of: Array, spare: Array) -> None:
    """Sort rows by branch, and note where each branch ends."""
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
