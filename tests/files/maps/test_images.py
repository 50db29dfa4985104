"""ROS maps and floor plans."""

import math

import numpy as np
import pytest
import shapely
from PIL import Image

from tests.support.maps import ground_of, write_problem, write_ros
from trajopt.errors import ProblemError
from trajopt.files.maps.base import Context
from trajopt.files.maps.formats import read_map
from trajopt.files.problems import load


def read(table, **options):
    return read_map({**table, "file": str(table["file"]), **options}, Context())


def solid_row(table, **options):
    """A mark for each cell of a map that is one row of 1 m cells."""
    content = read(table, **options)
    solid = shapely.contains_xy(
        ground_of(content.obstacles), np.arange(0.5, content.edge.max()), 0.5
    )
    return "".join(".#"[int(cell)] for cell in solid)


@pytest.mark.parametrize(
    ("fields", "cautious", "bold"),
    [
        ({}, "####.#..", "###....."),
        ({"mode": "scale"}, "####.#..", "####...."),
        ({"negate": 1}, ".#.#####", "....####"),
        ({"negate": "true", "mode": "scale"}, ".#.#####", "...#####"),
        ({"mode": "raw"}, ".#######", ".##....."),
    ],
)
def test_each_mode_gives_each_grey_its_meaning(fields, cautious, bold, tmp_path):
    table = write_ros(tmp_path, [[0, 50, 60, 128, 200, 205, 254, 255]], **fields)
    assert (solid_row(table), solid_row(table, unknown="free")) == (cautious, bold)


def test_colours_are_averaged_and_what_is_not_opaque_is_unknown(tmp_path):
    pixels = [[(255, 255, 255, 255), (255, 255, 255, 254), (0, 0, 0, 0), (0, 255, 0, 255)]]
    table = write_ros(tmp_path, pixels, mode="scale")
    assert (solid_row(table), solid_row(table, unknown="free")) == (".###", "...#")


def test_the_origin_is_the_lower_left_corner_and_yaw_turns_about_it(tmp_path):
    pixels = [[0, 254, 254], [254, 254, 254]]
    content = read(write_ros(tmp_path, pixels, resolution="5e-1", origin=[10, 20, math.pi / 2]))
    assert ground_of(content.obstacles).bounds == pytest.approx((9, 20, 9.5, 20.5))
    assert content.edge == pytest.approx(np.array([(10, 20), (10, 21.5), (9, 21.5), (9, 20)]))


@pytest.mark.parametrize(
    "pixels",
    [
        np.array([[0, 255, 192, 250]], np.uint8),
        np.array([[0, 65535, 49000, 64000]], np.uint16),
        np.array([[False, True, False, True]]),
        np.array([[(0, 0, 0, 255), (0, 0, 0, 0), (255, 255, 0, 255), (0, 0, 0, 9)]], np.uint8),
    ],
)
def test_in_a_plan_all_but_bare_paper_is_solid(pixels, tmp_path):
    Image.fromarray(pixels).save(tmp_path / "plan.png")
    assert solid_row({"file": tmp_path / "plan.png"}, width=4) == "#.#."


def test_a_plan_may_be_light_on_dark_or_turned_by_its_camera(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    Image.fromarray(np.array([[255, 0, 0]], np.uint8)).save(tmp_path / "plan.png", exif=exif)
    assert solid_row({"file": tmp_path / "plan.png"}, resolution=1, negate=True) == "..#"


def test_a_plan_without_a_scale_is_refused(tmp_path):
    write_ros(tmp_path, [[0]])
    with pytest.raises(ProblemError, match=r"map.resolution.*map.width.*name map.yaml instead"):
        read({"file": tmp_path / "map.png"})


@pytest.mark.parametrize("side", [7_100, 100_000])
def test_a_huge_image_is_refused_by_its_header_alone(side, tmp_path):
    (tmp_path / "plan.pgm").write_bytes(f"P5 {side} {side} 255\n".encode())
    with pytest.raises(ProblemError, match="limit of 50,000,000 pixels; crop"):
        read({"file": tmp_path / "plan.pgm"}, resolution=0.05)


@pytest.mark.parametrize("image", ["map.png", "map.pgm"])
def test_a_cut_or_missing_image_is_explained(image, tmp_path):
    table = write_ros(tmp_path, np.random.default_rng(0).integers(255, size=(50, 50)), image)
    (tmp_path / image).write_bytes((tmp_path / image).read_bytes()[:1000])
    with pytest.raises(ProblemError, match=f"{image}: is cut short.*copy it again"):
        read(table)
    (tmp_path / image).unlink()
    with pytest.raises(ProblemError, match=f"no file .*{image}; copy the map's image"):
        read(table)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"resolution": 0}, "resolution: must be at least"),
        ({"origin": "[1, 2"}, r"line \d: is cut short, or is not YAML"),
        ({"origin": [1, 2]}, r"origin: \[x, y, yaw\]"),
        ({"mode": "binary"}, "mode: must be 'trinary'"),
        ({"free_thresh": 0.9}, "swap them"),
    ],
)
def test_a_faulty_yaml_file_is_explained(fields, message, tmp_path):
    with pytest.raises(ProblemError, match=message):
        read(write_ros(tmp_path, [[0]], **fields))


def test_an_end_in_unknown_space_is_told_from_one_in_a_wall(tmp_path):
    table = write_ros(tmp_path, np.tile(np.repeat([205, 254, 0], 4), (4, 1)), origin=[0, 0, 1.57])
    with pytest.raises(ProblemError, match=r'start: the car is in unknown space.*unknown = "free"'):
        load(write_problem(tmp_path, table, (-2, 2, 0), (-2, 6, 0)))
    assert load(tmp_path / "site.toml", {"map.unknown": "free"}).start.y == 2
    with pytest.raises(ProblemError, match="goal: the car overlaps the map's solid"):
        load(write_problem(tmp_path, table, (-2, 6, 0), (-2, 10, 0)))
