"""Rule out most of a numeric column without sorting it. The best cut is still found exactly.

This is for nodes with one slot, whose amounts sum to zero. A cut with weight w and sum s on its left
then gains in proportion to s² / (w · (W − w)). Divide the column into stretches. The gain at their
borders is known from their sums, and inside one, s cannot rise by more than its positive amounts or
fall by more than its negative ones. A stretch that cannot match the best border need not be opened.
"""

import numpy as np

from treeschool.learn.kernels.items import add_item, clear, is_allowed
from treeschool.learn.kernels.jit import at, helper
from treeschool.learn.kernels.records import CODE_SHIFT, Array, Scratch, Summary
from treeschool.learn.kernels.sorting import N_BUCKETS, bit_length

MIN_ITEMS = 64  # fewer are sorted sooner than shortlisted
_ITEMS_PER_STRETCH = 4
_MARGIN = 1e-6  # far more than rounding could account for


@helper
def shortlist(
    codes: Array, lowest: int, highest: int, to_beat: float, node: Summary, scratch: Scratch
) -> int:
    """Fill `scratch.spare_keys` with the items of open stretches, and one for each run of closed ones."""
    items, keys, swings, is_open = scratch.items, scratch.spare_keys, scratch.swings, scratch.buckets
    shift = bit_length((highest - lowest) // min(node.n_items // _ITEMS_PER_STRETCH, N_BUCKETS - 2))
    # The lowest code has the first stretch to itself: in a sparse column, that is most of the rows.
    origin = lowest - (1 << shift) + 1
    stretches = items[node.n_items : node.n_items + ((highest - origin) >> shift) + 1]
    clear(stretches)
    for place in range(len(stretches)):
        swings[place] = 0.0
    for place in range(node.n_items):
        where = at((np.int64(codes[place]) - origin) >> shift)
        swings[where] += abs(items[place]["amount"])
        add_item(stretches[where], items[place], node)

    bar = _bar(stretches, to_beat, node)
    run, in_run = stretches[0], False
    keys[0], n_keys, is_open[0] = (lowest << CODE_SHIFT) | node.n_items, 1, False
    weight, amount = run["weight"], run["amount"]
    for place in range(1, len(stretches)):
        stretch = stretches[place]
        farthest = abs(amount + stretch["amount"] / 2) + swings[place] / 2
        balance_before = weight * (node.weight - weight)
        weight, amount = weight + stretch["weight"], amount + stretch["amount"]
        is_open[place] = farthest * farthest >= bar * min(balance_before, weight * (node.weight - weight))
        if is_open[place]:
            in_run = False
        elif in_run:
            add_item(run, stretch, node)
        elif stretch["weight"] > 0:
            run, in_run = stretch, True
            keys[at(n_keys)] = ((origin + (place << shift)) << CODE_SHIFT) | (node.n_items + place)
            n_keys += 1
    for place in range(node.n_items):
        keys[at(n_keys)] = (codes[place] << CODE_SHIFT) | place
        n_keys += is_open[at((np.int64(codes[place]) - origin) >> shift)]
    return n_keys


@helper
def _bar(stretches: Array, to_beat: float, node: Summary) -> float:
    """A value of s² / (w · (W − w)) that any cut which could win or tie must reach."""
    per_gain = 1 / (node.per_unit * node.weight)
    best = max(to_beat, 0.0) * per_gain
    draws, weight, amount = 0, 0.0, 0.0
    for place in range(len(stretches) - 1):
        stretch = stretches[place]
        draws, weight, amount = (
            draws + stretch["draws"],
            weight + stretch["weight"],
            amount + stretch["amount"],
        )
        if is_allowed(draws, weight, node):
            best = max(best, amount * amount / (weight * max(node.weight - weight, _MARGIN * node.weight)))
    return max(best * (1 - _MARGIN) - 2 * node.tolerance * per_gain, 0.0)
