"""Random numbers that depend on a seed and a position alone, so any draw can be replayed."""

import numpy as np

from treeschool.learn.kernels.jit import at, helper, kernel
from treeschool.learn.kernels.records import Array


@helper
def scramble(seed: int, position: int) -> int:
    """Number `position` of the SplitMix64 sequence that starts at `seed`, cut to 63 bits."""
    bits = np.uint64(seed) + np.uint64(np.int64(position + 1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)))


@helper
def _below(limit: int, seed: int, position: int) -> int:
    return int((scramble(seed, position) >> 10) * 2.0**-53 * limit)


@helper
def child_seed(seed: int, branch: int) -> int:
    """Negative positions keep these apart from the node's own draws."""
    return scramble(seed, -2 - branch)


@helper
def draw_column(offered: Array, turn: int, seed: int) -> int:
    """One step of a shuffle: bring a random undrawn column to place `turn`. Returns where it was."""
    place = turn + _below(len(offered) - turn, seed, turn)
    offered[at(turn)], offered[at(place)] = offered[at(place)], offered[at(turn)]
    return place


@kernel
def shuffle_as_at_node(offered: Array, seed: int, branches: Array) -> None:
    """Put columns in the order drawn by the node that `branches` lead to from the root."""
    for branch in branches:
        seed = child_seed(seed, branch)
    for turn in range(len(offered)):
        draw_column(offered, turn, seed)


@kernel
def count_draws(seed: int, n_draws: int, among: Array, counts: Array) -> None:
    """A bootstrap sample: draw with replacement `among` some rows, and count how often each came."""
    for row in range(len(counts)):
        counts[row] = 0
    for draw in range(n_draws):
        place = at(_below(len(among), seed, draw))
        counts[place if len(among) == len(counts) else at(among[place])] += 1
