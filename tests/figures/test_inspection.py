"""The inspection finds each kind of fault that it is relied on for."""

import pytest
from matplotlib.figure import Figure

from tests.figures.inspection import faults

SPOILERS = {
    "missing from font": lambda ax: ax.set_title("轴距"),
    "does not have a glyph": lambda ax: ax.set_title("轴距 $L$"),
    "small text": lambda ax: ax.set_title("a", size=7),
    "clipped": lambda ax: ax.set_title("wide " * 40),
    "overlap": lambda ax: (ax.text(0.5, 0.5, "one"), ax.text(0.51, 0.5, "two")),
    "legend covers data": lambda ax: ax.legend(loc="center"),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_a_spoiled_figure_is_caught(fault):
    figure = Figure()
    ax = figure.subplots()
    ax.plot([0, 1], [0, 1], label="line")
    ax.legend(loc="upper left")
    assert not faults(figure)
    SPOILERS[fault](ax)
    assert any(fault in found for found in faults(figure))
