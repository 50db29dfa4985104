import numpy as np
import pytest

from trajopt.core.geometry import Pose
from trajopt.curves.reeds_shepp_words import find_words, word_buffer


@pytest.mark.parametrize("can_reverse", [True, False])
def test_a_limit_on_length_loses_no_shorter_word(can_reverse):
    random, words, dropped = np.random.default_rng(0), word_buffer(), 0

    def lengths(goal, longest):
        count = find_words(Pose(0.0, 0.0, 0.0), goal, 4.0, can_reverse, longest, words)
        return np.abs(words[:count, :, 0]).sum(axis=1)

    for goal in random.uniform(-1, 1, (50, 3)) * (12, 12, 3):
        every, short = (lengths(Pose(*goal.tolist()), longest) for longest in (np.inf, 20.0))
        assert short[short <= 20].tolist() == every[every <= 20].tolist()
        dropped += len(every) - len(short)
    assert dropped > 50
