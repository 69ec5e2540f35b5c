"""Small sums over items, which `records.py` describes."""

from typing import Any

from treeschool.learn.kernels.jit import inlined
from treeschool.learn.kernels.records import Array, Summary


@inlined
def clear(items: Array) -> None:
    for place in range(len(items)):
        item = items[place]
        item["slot"], item["draws"], item["weight"], item["amount"] = 0, 0, 0.0, 0.0


@inlined
def add_item(total: Any, item: Any, node: Summary) -> None:
    total["weight"] += item["weight"]
    total["amount"] += item["amount"]
    if node.min_draws:  # nothing else reads the draws
        total["draws"] += item["draws"]


@inlined
def is_allowed(draws: int, weight: float, node: Summary) -> bool:
    """Whether a branch of this size, and the rest of the node, are both within the limits on leaves."""
    has_draws = min(draws, node.draws - draws) >= node.min_draws
    return has_draws and (node.min_weight == 0 or min(weight, node.weight - weight) >= node.min_weight)
