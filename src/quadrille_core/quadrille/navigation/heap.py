"""A binary heap of numbered items whose keys can be lowered, which heapq's cannot.

On `bench route`'s map, A* takes 2.1 ms with heapq compiled by Numba and 0.9 ms with this, and the
whole route 3.2 ms and 2.0 ms.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled


class Heap(NamedTuple):
    """A binary min-heap of numbered items. Its user keeps its size."""

    keys: Array
    items: NDArray[np.int32]
    places: NDArray[np.int32]  # of each item, or -1 if it has never been in


@compiled
def make_heap(count: int) -> Heap:
    return Heap(np.empty(count), np.empty(count, np.int32), np.full(count, -1, np.int32))


@compiled
def lower(heap: Heap, size: int, item: int, key: float) -> int:
    """Enters an item that has not been popped, or lowers its key. Returns the new size."""
    keys, items, places = heap
    at = places[item]
    if at < 0:
        at, size = size, size + 1
    while at and keys[(at - 1) >> 1] > key:
        above = (at - 1) >> 1
        keys[at], items[at], places[items[above]] = keys[above], items[above], at
        at = above
    keys[at], items[at], places[item] = key, item, at
    return size


@compiled
def pop(heap: Heap, size: int) -> int:
    """Removes the first. Returns the new size."""
    keys, items, places = heap
    size, at = size - 1, 0
    key, item = keys[size], items[size]
    while 2 * at + 1 < size:
        below = 2 * at + 1
        if below + 1 < size and keys[below + 1] < keys[below]:
            below += 1
        if keys[below] >= key:
            break
        keys[at], items[at], places[items[below]] = keys[below], items[below], at
        at = below
    keys[at], items[at], places[item] = key, item, at
    return size
