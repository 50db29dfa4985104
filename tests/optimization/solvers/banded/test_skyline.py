import numpy as np
import pytest

from trajopt.optimization.solvers.banded.skyline import Skyline, factorize, substitute


@pytest.mark.parametrize("seed", range(5))
def test_it_solves_what_is_positive_definite_and_refuses_the_rest(seed):
    random, rows = np.random.default_rng(seed), np.arange(30)
    shape = Skyline.of(np.maximum(rows - random.integers(0, 8, 30), 0))
    stored = (rows >= shape.first[:, None]) & (rows <= rows[:, None])
    lower = random.normal(size=(30, 30)) * stored
    matrix, factor = lower + np.tril(lower, -1).T, np.empty(shape.size)
    least = np.linalg.eigvalsh(matrix)[0]
    assert not factorize(shape, lower[stored], -least - 0.01, factor)
    assert factorize(shape, lower[stored], -least + 0.01, factor)
    vector = random.normal(size=30)
    expected = np.linalg.solve(matrix + (0.01 - least) * np.eye(30), vector)
    substitute(shape, factor, vector)
    assert vector == pytest.approx(expected)
