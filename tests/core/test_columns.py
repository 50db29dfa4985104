import numpy as np
import pytest

from trajopt.core.diagnostics import NO_PROGRESS

PROGRESS = NO_PROGRESS.holding(np.array([[3, 0.1, 20.0], [8, 0.2, 15.0]]))


def test_columns_are_read_by_name_and_rows_by_index():
    assert PROGRESS.cost.tolist() == [20, 15]
    assert PROGRESS[PROGRESS.iteration > 5].seconds.tolist() == [0.2]
    with pytest.raises(AttributeError, match="no column 'price'"):
        _ = PROGRESS.price


def test_a_row_unpacks_and_a_pair_of_indices_gives_numbers():
    assert tuple(PROGRESS[0]) == (3, 0.1, 20)
    assert PROGRESS[:, 2].tolist() == [20, 15]
