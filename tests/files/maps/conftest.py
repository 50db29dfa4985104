import ezdxf
import pytest

from tests.support.maps import ground_of
from trajopt.files.maps.base import Context
from trajopt.files.maps.formats import read_map
from trajopt.problem.resolve import Site


@pytest.fixture
def drawing():
    """An empty DXF drawing in metres."""
    return ezdxf.new(units=6)


@pytest.fixture
def read(drawing, tmp_path):
    """Save the `drawing`, and give the ground that is read from it, and the notes as one text."""

    def read(fmt="asc", start=(-50, -50), **options):
        drawing.saveas(tmp_path / "site.dxf", fmt=fmt)
        content = read_map({"file": str(tmp_path / "site.dxf"), **options}, Context(start))
        Site(obstacles=content.obstacles)  # each must be valid in a problem
        return ground_of(content.obstacles), "\n".join(map(": ".join, content.notes))

    return read
