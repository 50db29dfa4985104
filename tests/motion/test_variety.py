import numpy as np

from trajopt.motion.variety import cheap_and_varied

STRAIGHT, NEARLY = np.array([[20.0, 0]]), np.array([[10, 0.02], [10, -0.02]])
ROUND = np.array([[8, 0.2], [16, -0.2], [8, 0.2]])


def test_the_cheapest_comes_first_and_a_copy_never():
    split = np.array([[12.0, 0], [0, 0.2], [8, 0]])
    assert cheap_and_varied([NEARLY, split, STRAIGHT], [11, 10.1, 10], 4, 0.3, 9) == [2, 0]


def test_a_path_of_another_kind_goes_before_a_cheaper_like_one():
    words, costs = [STRAIGHT, NEARLY, ROUND], [10, 11, 13]
    assert cheap_and_varied(words, costs, 4, 0.3, 2) == [0, 2]
    assert cheap_and_varied(words, costs, 4, 0.0, 2) == [0, 1]


def test_a_short_phase_makes_a_path_differ():
    overshoot = np.array([[20.01, 0], [-0.01, 0]])
    assert cheap_and_varied([STRAIGHT, overshoot], [10, 11], 4, 0.3, 9) == [0, 1]


def test_no_paths_and_empty_paths():
    assert cheap_and_varied([], [], 4, 0.3, 9) == []
    assert cheap_and_varied([np.zeros((0, 2))] * 2, [0, 0], 4, 0.3, 9) == [0]
