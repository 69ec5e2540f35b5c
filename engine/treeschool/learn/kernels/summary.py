"""Read a node's rows once: its items, its sums, its impurity and its answer."""

import math

from treeschool.learn.kernels.jit import at, inlined
from treeschool.learn.kernels.records import GINI, SQUARED_ERROR, TIE, Array, Rows, Rules, Scratch, Summary
from treeschool.learn.kernels.split import purity, term


@inlined
def summarise(members: Array, rows: Rows, rules: Rules, scratch: Scratch) -> Summary:
    """Fill `scratch.items` and `scratch.totals` for the node that holds `members`."""
    n_items, n_targets = len(members), rows.y.shape[1]
    draws, weight = 0, 0.0
    for target in range(n_targets):
        for place in range(target, n_items, n_targets):
            item, row = scratch.items[at(place)], members[at(place)]
            item["draws"], item["weight"] = rows.draws[row], rows.weights[row]
            item["slot"], item["amount"] = target, rows.y[row, target]
            draws += item["draws"]
            weight += item["weight"]

    # With several targets each row has been counted once for each, which makes the gain their mean.
    items, per_unit = scratch.items[:n_items], n_targets / weight
    if rules.criterion == SQUARED_ERROR:
        n_slots = n_targets
        answer, is_pure, pure_purity = _centre_numbers(items, weight / n_targets, rows.scales, scratch.totals)
    else:
        n_slots, answer = _count_classes(items, rows.class_starts, scratch)
        is_pure, pure_purity = n_slots == n_targets, weight / n_targets
        if rules.criterion < GINI:
            per_unit, pure_purity = 1 / weight, -weight * math.log2(n_targets)
        elif n_slots == 2 and n_targets == 1:
            # Gini of two classes is twice the variance of a 0/1 label, and that needs only one sum.
            for item in items:
                item["amount"] *= 1 - item["slot"]
                item["slot"] = 0
            n_slots, per_unit, pure_purity = 1, 2 / weight, scratch.totals[0]

    terms = 0.0
    for slot in range(n_slots):
        terms += term(scratch.totals[slot], rules.criterion, scratch.n_log_n)
    own_purity = purity(terms, weight, rules.criterion, scratch.n_log_n)
    impurity = (pure_purity - own_purity) * per_unit
    tolerance = TIE * impurity if rules.criterion == SQUARED_ERROR else TIE
    min_draws = rules.min_leaf * n_targets
    return Summary(
        n_items,
        n_slots,
        draws,
        min_draws,
        weight,
        terms,
        own_purity,
        per_unit,
        impurity,
        tolerance,
        is_pure,
        answer,
    )


@inlined
def _count_classes(items: Array, class_starts: Array, scratch: Scratch) -> tuple[int, float]:
    """Give a slot to each class that is present. Returns how many, and the first target's majority."""
    class_weight, slot_of = scratch.class_weight, scratch.slot_of
    for item in items:
        item["slot"] = class_starts[item["slot"]] + int(item["amount"])
        item["amount"] = item["weight"]
        class_weight[item["slot"]] += item["weight"]
    n_slots, majority, to_beat = 0, 0, 0.0
    for label in range(len(class_weight)):
        if class_weight[label] > to_beat and label < class_starts[1]:
            majority, to_beat = label, class_weight[label] * (1 + TIE)
        slot_of[label] = n_slots
        scratch.totals[at(n_slots)] = class_weight[label]
        n_slots += class_weight[label] > 0
        class_weight[label] = 0.0
    for item in items:
        item["slot"] = slot_of[item["slot"]]
    return n_slots, float(majority)


@inlined
def _centre_numbers(items: Array, weight: float, scales: Array, totals: Array) -> tuple[float, bool, float]:
    """Measure each value from the node's mean, so that large values lose no precision.

    Returns the first target's mean, whether all rows agree, and the purity of a perfect split.
    """
    n_targets = len(scales)
    answer, is_pure, squares = 0.0, True, 0.0
    for target in range(n_targets):
        first, shift, total = items[target]["amount"], 0.0, 0.0
        for place in range(target, len(items), n_targets):
            item = items[at(place)]
            shift += item["weight"] * (item["amount"] - first)
            is_pure &= item["amount"] == first
        mean, scale = first + shift / weight, scales[target]
        for place in range(target, len(items), n_targets):
            item = items[at(place)]
            distance = (item["amount"] - mean) * scale
            item["amount"] = item["weight"] * distance
            total += item["amount"]
            squares += item["amount"] * distance
        totals[target] = total
        if target == 0:
            answer = mean
    return answer, is_pure, squares / n_targets
