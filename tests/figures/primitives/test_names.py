"""Figures label only the names that the user wrote."""

import json

import pytest
import shapely

import trajopt
from tests.figures.inspection import words
from tests.support.maps import ENDS, Placing, loaded
from tests.support.movers import person, road

POST = {"kind": "circle", "x": 2, "y": 7, "radius": 0.1}
WIDER = [(-1, -1), (13, -1), (13, 9), (-1, 9)]


def labels(result, figure="path", lang="en"):
    """The texts of a figure that are the name of something solid."""
    scenario = result.problem.scenario
    names = {thing.name for thing in (*scenario.solids, *scenario.movers)}
    return [word for word in words(trajopt.draw(result, figure, lang=lang)) if word in names]


def reopened_as_format_2(result, folder):
    """That format had no `source`, and a map's obstacles had a `name`."""
    trajopt.save(result, folder)
    text = (folder / "result.json").read_text(encoding="utf-8").replace('"source":', '"name":')
    (folder / "result.json").write_text(json.dumps({**json.loads(text), "format_version": 2}))
    return trajopt.load_result(folder)


@pytest.mark.parametrize("form", ["dxf", "ros", "commonroad"])
def test_nothing_from_a_map_is_labelled_now_or_later(form, tmp_path):
    table, own = getattr(Placing(), form)(tmp_path), [{**POST, "name": "消防栓"}]
    result = trajopt.solve(loaded(tmp_path, table, *ENDS, obstacles=own, boundary=WIDER)[0])
    trajopt.save(result, tmp_path / "new")
    old = reopened_as_format_2(result, tmp_path / "old")
    assert old.problem == result.problem == trajopt.load(tmp_path / "new/problem.toml")
    for shown in (result, trajopt.load_result(tmp_path / "new"), old):
        assert set(labels(shown)) == set(labels(shown, "scene", "zh")) == {"消防栓"}


def test_a_name_of_the_users_may_read_like_a_maps(tmp_path):
    box = {"kind": "box", "x": 14, "y": 4, "length": 4, "width": 2, "name": "car 2"}
    posts = [{**POST, "y": 4, "name": "pillar 1"}, box, {**POST, "y": -4, "source": "pillar 1"}]
    result = trajopt.solve(road(*posts))
    assert labels(result) == ["pillar 1", "car 2"]
    assert reopened_as_format_2(result, tmp_path).problem == result.problem


@pytest.mark.parametrize(
    ("fields", "shown"), [({"name": "Ann"}, ["Ann"]), ({"source": "pedestrian 7"}, []), ({}, [])]
)
def test_a_mover_is_labelled_only_by_its_own_name(fields, shown):
    result = trajopt.solve(road({**person((0, 10, -6), (10, 10, 6)), **fields}))
    assert labels(result, "distance-time") == shown


@pytest.mark.parametrize("name", ["path", "scene"])
def test_the_name_of_a_bays_wall_covers_neither_the_wall_nor_the_car(name):
    corners = [(17, 1.6), (25, 1.6), (25, -1.6), (17, -1.6)]
    result = trajopt.solve(road({"kind": "polyline", "points": corners, "name": "the bay"}))
    figure = trajopt.draw(result, name)
    figure.draw_without_rendering()
    ax = figure.axes[0]
    (label,) = (text for text in ax.texts if text.get_text() == "the bay")
    box = shapely.box(*label.get_window_extent().transformed(ax.transData.inverted()).extents)
    (body,) = result.scenario.car.bodies_at(result.scenario.goal_pose)
    assert not box.intersects(shapely.LineString(corners) | shapely.Polygon(body))
