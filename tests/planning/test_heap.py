import numpy as np

from trajopt.planning.heap import empty_heap, pop, push


def test_the_heap_sorts():
    keys, heap = np.random.default_rng(0).random(200), empty_heap(200)
    for item, key in enumerate(keys):
        push(heap, key, item)
    assert [pop(heap) for _ in keys] == np.argsort(keys).tolist()
