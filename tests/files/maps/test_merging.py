"""Maps in problems, from the file to the verified result."""

import tomllib
from importlib import import_module
from typing import get_type_hints
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from PIL import Image

import trajopt
from tests.support.chinese import english
from tests.support.maps import (
    CART,
    ENDS,
    FORMS,
    LOADING_BAY,
    LORRY,
    PLACINGS,
    ROS_ROUTES,
    Placing,
    loaded,
    pose,
    write_problem,
)
from trajopt.costs import Cost
from trajopt.errors import ProblemError
from trajopt.files.maps.formats import FORMATS


def solved_cost(problem):
    result = trajopt.solve(problem)
    assert result.status == "verified"
    return Cost(problem.weights).total(result.metrics)


@pytest.fixture(scope="module")
def typed_cost():
    obstacles = [{"kind": "polygon", "points": outline.tolist()} for outline in Placing().outlines]
    ends = {"start": pose(*ENDS[0]), "goal": pose(*ENDS[1])}
    return solved_cost(trajopt.Problem(vehicle=CART, obstacles=obstacles, **ends))


@pytest.mark.parametrize("placing", PLACINGS)
@pytest.mark.parametrize("form", FORMS)
def test_one_scene_costs_the_same_in_every_format_and_place(form, placing, typed_cost, tmp_path):
    placed = PLACINGS[placing]
    problem, _ = loaded(tmp_path, getattr(placed, form)(tmp_path), *placed.ends)
    assert solved_cost(problem) == pytest.approx(typed_cost, rel=0.01)


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.module)
def test_every_format_takes_the_options_that_its_template_shows(kind):
    options = tomllib.loads(
        "\n".join(line.removeprefix("# ") for line in kind.template.split("\n"))
    )
    reader = import_module(f"trajopt.files.maps.{kind.module}")
    assert get_type_hints(reader.read)["options"](file="map", **options).model_fields_set > {"file"}


def test_a_map_adds_to_the_problem_and_the_saved_result_stands_alone(cli, tmp_path):
    table = Placing().ros(tmp_path)
    post = {"kind": "circle", "x": 1, "y": 7, "radius": 0.1}
    file = write_problem(tmp_path, {"file": "map.yaml"}, *ENDS, obstacles=[post])
    problem = trajopt.load(file)
    assert [solid.name for solid in problem.scenario.solids] == ["obstacles.0", "the map's solid"]
    assert "240 by 160 cells of 0.05 m" in cli("check", file).out
    assert cli("solve", file, "--no-figures").status == 0
    table["file"].unlink()
    assert trajopt.load("results/site/problem.toml") == problem
    assert cli("verify", "results/site/problem.toml", "results/site/trajectory.csv").status == 0


def test_a_map_is_found_from_the_folder_of_the_file_that_names_it(tmp_path):
    (tmp_path / "yard").mkdir()
    Placing().dxf(tmp_path / "yard")
    inner = write_problem(tmp_path / "yard", {"file": "map.dxf"}, *ENDS)
    (tmp_path / "outer.toml").write_text('name = "site"\ninclude = "yard/site.toml"')
    assert trajopt.load(tmp_path / "outer.toml") == trajopt.load(inner)
    named = trajopt.load(tmp_path / "outer.toml", {"map.file": "yard\\map.dxf"})
    assert named == trajopt.load(inner)
    with pytest.raises(ProblemError, match=r"map.layer: unknown field; did you mean layers"):
        trajopt.load(inner, {"map.layer": "0"})


def test_an_own_boundary_crops_a_map_but_never_opens_its_edge(tmp_path):
    ends, left = ((1.5, 2, 90), (1.5, 5, 90)), [(-5, 1), (3, 1), (3, 7), (-5, 7)]
    problem, notes = loaded(tmp_path, Placing().dxf(tmp_path), *ends, boundary=left)
    assert (len(problem.obstacles), "5 obstacles outside the boundary" in notes) == (1, True)
    problem, _ = loaded(tmp_path, Placing().ros(tmp_path), *ends, boundary=left)
    assert problem.obstacles[-1].source == "the edge of the map"


@pytest.mark.parametrize("form", FORMS)
def test_a_map_leads_to_a_problem_and_a_picture(form, cli, tmp_path):
    name = getattr(Placing(), form)(tmp_path)["file"].name
    refused = cli("solve", name)
    assert refused.status == 2
    assert f"trajopt new --map {name}" in " ".join(refused.err.split())
    assert cli("new", "yard", "--map", name, "-o", "work").status == 0
    assert "already exists" in cli("new", "yard", "--map", name, "-o", "work").err
    scale = ["--set", "map.width=12"] * (form == "image")
    checked = cli("check", "work/yard.toml", "--draw", "--lang", "zh", *scale)
    assert "start.x：缺少此项" in checked.err
    assert "x 从 0 到 12 m" in checked.out
    assert english(checked.out + checked.err) == []
    assert (tmp_path / "results/yard/check/scene.png").is_file()


@pytest.mark.parametrize(
    ("name", "cell", "origin"), [("depot", 0.05, (0, 0)), ("warehouse", 0.03, (-15.1, -25))]
)
def test_the_body_keeps_clear_of_a_real_maps_raw_pixels(name, cell, origin, shared, tmp_path):
    problem, _ = loaded(tmp_path, {"file": shared / f"maps/{name}.yaml"}, *ROS_ROUTES[name])
    result = trajopt.solve(problem)
    assert result.status == "verified"
    rows, columns = np.nonzero(np.asarray(Image.open(shared / f"maps/{name}.pgm"))[::-1] < 254)
    x, y = origin[0] + cell * columns, origin[1] + cell * rows
    bodies = shapely.polygons(problem.scenario.car.outlines(result.trajectory.poses))
    swept = shapely.union_all(bodies)
    near = shapely.contains_xy(swept.buffer(0.5), x, y)
    x, y = x[near], y[near]
    assert 0.1 - 1e-3 <= shapely.distance(swept, shapely.box(x, y, x + cell, y + cell)).min() < 0.5


@pytest.mark.parametrize("number", range(100, 112))
def test_a_lorry_ends_in_each_goal_region_of_the_loading_bay(number, shared, tmp_path):
    table = {"file": shared / LOADING_BAY, "planning_problem": number}
    result = trajopt.solve(loaded(tmp_path, table, None, None, vehicle=LORRY)[0])
    assert result.status == "verified"
    goal = ElementTree.parse(table["file"]).find(f"planningProblem[@id='{number}']/goalState")
    x, y, turn, low, high = (
        float(goal.findtext(f".//{path}"))
        for path in ("x", "y", "rectangle/orientation", "intervalStart", "intervalEnd")
    )
    end_x, end_y, heading = result.trajectory.poses[-1]
    seen = (complex(end_x - x, end_y - y) + 2 * np.exp(1j * heading)) * np.exp(-1j * turn)
    assert abs(seen.real) <= 6.5
    assert abs(seen.imag) <= 0.075 + 1e-4
    assert (heading - low + 1e-4) % (2 * np.pi) <= high - low + 2e-4
