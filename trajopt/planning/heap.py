"""A priority queue that compiled code can leave and come back to."""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel


class Heap(NamedTuple):
    keys: Array
    items: Indices
    size: Indices


def empty_heap(capacity: int) -> Heap:
    return Heap(np.empty(capacity), np.empty(capacity, np.int64), np.zeros(1, np.int64))


@kernel
def push(heap: Heap, key: float, item: int) -> None:
    place = heap.size[0]
    heap.size[0] += 1
    while place and heap.keys[(place - 1) // 2] > key:
        parent = (place - 1) // 2
        heap.keys[place], heap.items[place] = heap.keys[parent], heap.items[parent]
        place = parent
    heap.keys[place], heap.items[place] = key, item


@kernel
def pop(heap: Heap) -> int:
    """Remove the item with the least key, and give it."""
    heap.size[0] -= 1
    least, last, place = heap.items[0], heap.size[0], 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        if heap.keys[child + 1] < heap.keys[child]:
            child += 1
        if heap.keys[child] >= heap.keys[last]:
            break
        heap.keys[place], heap.items[place] = heap.keys[child], heap.items[child]
        place = child
    heap.keys[place], heap.items[place] = heap.keys[last], heap.items[last]
    return int(least)
