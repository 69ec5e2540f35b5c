"""Put a node's items in the order of one column, by whichever way is fastest for its size."""

from treeschool.learn.kernels.jit import at, helper, inlined
from treeschool.learn.kernels.records import CODE_SHIFT, ITEM_MASK, Array, Scratch, Summary

FEW_KEYS = 24
MAX_DIGIT_BITS = 11
N_BUCKETS = 1 << MAX_DIGIT_BITS
MAX_CELLS = 1 << 15  # a larger histogram would fall out of the processor's cache


@inlined
def order_items(codes: Array, members: Array, node: Summary, scratch: Scratch) -> int:
    """Fill `scratch.keys` in rising order of code. Returns how many, or 0 if all codes are equal."""
    keys = scratch.keys
    lowest, highest = ITEM_MASK, 0
    for item in range(node.n_items):
        code = codes[members[item]]
        lowest, highest = min(lowest, code), max(highest, code)
        keys[item] = (code << CODE_SHIFT) | item
    if lowest == highest:
        return 0
    n_codes = highest - lowest + 1
    if n_codes * node.n_slots <= min(node.n_items, MAX_CELLS):
        return _merge_like_items(keys, scratch.items, node.n_items, node.n_slots, lowest, n_codes)
    sort_keys(keys, node.n_items, lowest, highest, scratch.spare_keys, scratch.buckets)
    return node.n_items


@helper
def _merge_like_items(
    keys: Array, items: Array, n_items: int, n_slots: int, lowest: int, n_codes: int
) -> int:
    """A histogram: items with the same code and slot add up to one, and nothing needs sorting."""
    cells = items[n_items:]
    for place in range(n_codes * n_slots):
        cell = cells[place]
        cell["slot"], cell["draws"], cell["weight"], cell["amount"] = 0, 0, 0.0, 0.0
    for place in range(n_items):
        item = items[place]
        cell = cells[at(((keys[place] >> CODE_SHIFT) - lowest) * n_slots + item["slot"])]
        cell["draws"] += item["draws"]
        cell["weight"] += item["weight"]
        cell["amount"] += item["amount"]
    n_keys, slot, code = 0, 0, lowest
    for place in range(n_codes * n_slots):
        cells[place]["slot"] = slot
        keys[at(n_keys)] = (code << CODE_SHIFT) | (n_items + place)
        n_keys += cells[place]["draws"] > 0  # the next key overwrites an empty cell's
        is_last_slot = slot + 1 == n_slots
        code += is_last_slot
        slot = 0 if is_last_slot else slot + 1
    return n_keys


@helper
def sort_keys(keys: Array, n_keys: int, lowest: int, highest: int, spare: Array, buckets: Array) -> None:
    """Sort keys whose codes lie in `lowest..highest`, with no branch that depends on them."""
    if n_keys <= FEW_KEYS:
        for place in range(n_keys):
            smaller = 0
            for other in range(n_keys):
                smaller += keys[other] < keys[place]
            spare[at(smaller)] = keys[place]
        _copy(spare, keys, n_keys)
        return
    n_bits = _bit_length(highest - lowest)
    widest = min(_bit_length(n_keys), MAX_DIGIT_BITS)
    n_passes = (n_bits + widest - 1) // widest
    width = (n_bits + n_passes - 1) // n_passes
    source, sorted_ = keys, spare
    for turn in range(n_passes):
        _sort_by_digit(source, sorted_, n_keys, lowest, turn * width, buckets[: 1 << width])
        source, sorted_ = sorted_, source
    if n_passes % 2:
        _copy(spare, keys, n_keys)


@inlined
def _sort_by_digit(
    source: Array, sorted_: Array, n_keys: int, lowest: int, shift: int, buckets: Array
) -> None:
    """One pass of a radix sort: count the keys with each digit, then deal them out."""
    offset, shift, mask = lowest << CODE_SHIFT, shift + CODE_SHIFT, len(buckets) - 1
    for digit in range(len(buckets)):
        buckets[digit] = 0
    for place in range(n_keys):
        buckets[at((source[place] - offset) >> shift & mask)] += 1
    before = 0
    for digit in range(len(buckets)):
        buckets[digit], before = before, before + buckets[digit]
    for place in range(n_keys):
        digit = at((source[place] - offset) >> shift & mask)
        sorted_[buckets[digit]] = source[place]
        buckets[digit] += 1


@inlined
def _copy(source: Array, copy: Array, count: int) -> None:
    for place in range(count):
        copy[place] = source[place]


@inlined
def _bit_length(number: int) -> int:
    length = 0
    while number >> length:
        length += 1
    return length
