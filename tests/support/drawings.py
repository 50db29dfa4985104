"""Exact shapes, to compare with what is read from a DXF drawing."""

import numpy as np

TURN = np.linspace(0, 1, 2001)


def arc(x, y, radius, first, last):
    angles = np.radians(first + (last - first) * TURN)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def assert_just_holds(ground, exact):
    assert ground.buffer(1e-7).covers(exact)
    assert exact.buffer(0.01).covers(ground)
