"""Kerbs, the room taken, design curves and the drawing, as a site's planner uses them."""

import io
import json

import ezdxf
import numpy as np
import pypdf
import pytest
import shapely

import trajopt
from benchmarks import design_curves
from tests.support.scenes import open_ground, pose, shipped, solved, wall
from trajopt import studies
from trajopt.figures.cad import swept_path_dxf
from trajopt.figures.saving import render
from trajopt.motion.swept import swept_area, swept_by_tyres
from trajopt.simulation.driving.contact import first_contact
from trajopt.tables.saving import make_tables
from trajopt.vehicles.wheels import wheels_of

CAR = {"like": "car"}


def road(width, blocks):
    edges = [wall((-20, y), (20, y)) | {"blocks": blocks, "name": "edge"} for y in (0, width)]
    ends = {"start": pose(-10, 1.3, 0), "goal": pose(-10, width - 1.3, 180)}
    return trajopt.Problem(vehicle=CAR, obstacles=edges, max_gear_changes=0, **ends)


@pytest.fixture(scope="module")
def u_turn():
    return solved(road(11.2, "wheels"))


def test_a_u_turn_overhangs_kerbs_where_walls_would_stop_it(u_turn):
    car, rows = u_turn.scenario.car, u_turn.trajectory
    assert swept_area(car, rows.poses).bounds[3] > 11.2
    assert swept_by_tyres(car, rows).bounds[3] < 11.2 - 0.095
    assert not trajopt.verify(road(11.2, "body"), rows).passed
    nearer = road(11.2, "wheels").with_fields({"obstacles.1.points": [[-20, 11], [20, 11]]})
    assert [check.name for check in trajopt.verify(nearer, rows).failures] == ["tyre clearance"]


def test_a_layouts_kerb_lets_the_tail_swing_over_it():
    layout = {"kind": "parallel", "slot_length": 5.8, "slot_width": 2.1, "aisle_width": 4}
    result = solved(trajopt.Problem(vehicle=CAR, layout=layout | {"kerb": True}))
    [kerb] = result.scenario.kerbs
    assert swept_area(result.scenario.car, result.trajectory.poses).intersects(kerb.shape)


@pytest.mark.parametrize("kind", ["parallel", "perpendicular", "angled"])
@pytest.mark.parametrize("neighbours", ["cars", "lines"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_layouts_kerb_lies_behind_its_slot_and_inside_its_boundary(kind, neighbours, side):
    layout = {"kind": kind, "slot_length": 7, "slot_width": 2.6, "aisle_width": 6, "kerb": True}
    scenario = trajopt.Problem(
        vehicle=CAR, layout=layout | {"neighbours": neighbours, "side": side}
    ).scenario
    [kerb] = scenario.kerbs
    assert kerb.shape.distance(shapely.Polygon(scenario.goal.slot.corners)) < 1e-9
    assert shapely.Polygon(scenario.boundary).buffer(1e-9).covers(kerb.shape)


def test_a_tyre_on_a_kerb_at_the_start_is_named():
    kerb = wall((-5, 0.8), (5, 0.8)) | {"blocks": "wheels", "name": "the edge"}
    with pytest.raises(trajopt.ProblemError, match=r"start: .*a tyre that overlaps the edge"):
        open_ground((20, 0, 0), obstacles=[kerb])


def test_the_room_of_a_straight_drive(tmp_path):
    post = {"kind": "circle", "x": 5, "y": 2, "radius": 0.5}
    kerb = wall((-5, -1.5), (25, -1.5)) | {"blocks": "wheels", "name": "kerb"}
    problem = trajopt.Problem(
        vehicle=CAR,
        start=pose(0, 0, 0),
        moves=[{"speed": 1, "distance": 10}],
        obstacles=[post | {"name": "=post"}, post | {"y": 9}, kerb],
    )
    result = solved(problem)
    room = result.room
    assert (room.swept_area, room.swept_width) == pytest.approx((14.7 * 1.85, 1.85), rel=1e-3)
    assert {one.name: one.distance for one in room.nearest} == pytest.approx(
        {"=post": 1.5 - 0.925, "kerb": 1.5 - 0.925}, abs=1e-3
    )
    trajopt.save(result, tmp_path)
    saved = json.loads((tmp_path / "result.json").read_text("utf-8"))["room"]
    assert saved["swept_area"] == room.swept_area and saved["nearest"][0]["name"] == "=post"
    assert trajopt.load_result(tmp_path).room == room and "room" in make_tables(result, "zh")


@pytest.mark.parametrize(("paper", "size"), [("A4", (297, 210)), ("A3", (420, 297))])
def test_the_pdf_is_at_the_scale_that_it_states(paper, size):
    square = {"kind": "polygon", "points": [[4, 3], [11, 3], [11, 10], [4, 10]]}
    result = solved(open_ground((20, 0, 0), obstacles=[square]))
    [page] = pypdf.PdfReader(
        io.BytesIO(render(trajopt.draw(result, "drawing", paper=paper), "pdf"))
    ).pages
    mm = 25.4 / 72
    assert np.multiply(page.mediabox[2:], mm) == pytest.approx(size, abs=0.01)
    scale = float(page.extract_text().partition("Scale 1:")[2].partition(",")[0])
    steps = [args for args, name in page.get_contents().operations if name in (b"m", b"l")]
    sides = np.abs(np.diff(np.array(steps, float), axis=0)) * mm * scale / 1000
    assert np.isclose(sides, (7, 0), atol=1e-3).all(axis=1).any()
    assert np.isclose(sides, (0, 7), atol=1e-3).all(axis=1).any()


def words_of(figure):
    return " ".join(text.get_text() for ax in figure.axes for text in ax.texts).replace("\n", " ")


def test_the_sheet_and_the_dxf_have_the_same_notes(u_turn):
    drawing = ezdxf.read(io.StringIO(swept_path_dxf(u_turn).decode()))
    notes = [text.dxf.text for text in drawing.modelspace().query('TEXT[layer=="TRAJOPT-NOTES"]')]
    assert "The manoeuvre is possible" in notes
    assert all(note in words_of(trajopt.draw(u_turn, "drawing")) for note in notes)
    layers = {entity.dxf.layer for entity in drawing.modelspace()}
    assert {"TRAJOPT-ENVELOPE-FORWARD", "TRAJOPT-ENVELOPE-TYRES"} < layers


def test_a_failed_search_is_not_drawn_as_a_proof():
    result = trajopt.solve(
        road(9, "wheels").with_fields(
            {"search.max_iterations": 50, "boundary": [[-20, -3], [20, -3], [20, 12], [-20, 12]]}
        )
    )
    assert result.trajectory is None and result.obstruction is None
    words = words_of(trajopt.draw(result, "drawing"))
    assert "This is no proof" in words and "impossible" not in words


def test_a_drawings_kerb_layer_blocks_only_the_wheels(tmp_path):
    drawing = ezdxf.new(units=6)
    for layer, y in (("Wall", 9), ("Curb", -3)):
        drawing.modelspace().add_line((-9, y), (30, y), dxfattribs={"layer": layer})
    drawing.saveas(tmp_path / "a.dxf")
    text = 'vehicle.like = "van"\nmap = {file = "a.dxf", kerb_layers = "CURB"}\n'
    text += "start = {x = 0, y = 0, heading_deg = 0}\ngoal = {x = 9, y = 0, heading_deg = 0}"
    (tmp_path / "a.toml").write_text(text, "utf-8")
    scenario = trajopt.load(tmp_path / "a.toml").scenario
    assert [one.points[0, 1] for one in (*scenario.solids, *scenario.kerbs)] == [9, -3]


def test_the_shortest_parallel_gap_is_the_closed_form():
    problem, name, known = design_curves.parallel()
    assert 0 <= design_curves.least(problem, name, known) - known <= 2 * design_curves.TOLERANCE


def test_a_design_curve_never_gets_worse_with_more_gear_changes(tmp_path):
    layout = {"kind": "angled", "slot_length": 5.3, "slot_width": 2.4, "aisle_width": 6}
    problem = trajopt.Problem(vehicle=CAR, layout=layout, cost="min-time", effort="quick")
    vary = {"layout.aisle_width": [3, 7], "layout.angle_deg": [45, 75]}
    options = {"threshold": True, "most_gear_changes": 1, "tolerance": 1, "folder": tmp_path}
    studies.sweep(problem, vary, workers=1, **options)
    study = studies.load_study(tmp_path)
    widths = np.reshape([row["layout.aisle_width"] for row in study.summary], (2, 2))
    assert (widths[:, 1] <= widths[:, 0]).all() and widths[0, 0] < widths[1, 0]
    assert len(trajopt.draw(study, "threshold").axes[0].lines) >= 2
    assert len(trajopt.draw(study, "limit").axes) >= 2
    assert len(make_tables(study)["thresholds"].rows) == 4


def test_the_reserve_of_a_drive_leaves_room_for_a_kerb_at_the_goal():
    kerb = wall((-5, -1.06), (30, -1.06)) | {"blocks": "wheels"}
    problem = trajopt.Problem(
        vehicle=CAR, start=pose(0, 2, 0), goal=pose(20, 0, 0), obstacles=[kerb]
    )
    assert 0 < trajopt.drive(problem, runs=2).plan.kept.clearance < 1.06 - 0.925 - 0.1


def test_a_simulated_tyre_that_meets_a_kerb_is_a_contact():
    kerb = wall((110, 45), (110, 55)) | {"blocks": "wheels", "name": "step"}
    problem = open_ground((102, 50, 0), start=(100, 50, 0), obstacles=[kerb])
    car, t = problem.scenario.car, np.linspace(0, 10, 11)
    rows = np.column_stack([t, t, 0 * t, 0 * t, 1 + 0 * t, 0 * t])  # straight on, at 1 m/s
    reach = car.wheelbase + wheels_of(car)[2].diameter / 2
    assert first_contact(problem.scenario, rows[:6], True) == (pytest.approx(5 - reach), None)
    contact = first_contact(problem.scenario, rows, True)[1]
    assert (contact.part, contact.obstacle) == ("tyre", "step")
    assert (contact.time, contact.x) == pytest.approx((10 - reach, 110), abs=0.01)


def test_a_late_learner_stops_short_of_the_kerb_and_has_a_way_out():
    taught = trajopt.lesson(shipped("parallel", {"layout.kerb": True, "effort": "quick"}), late=0.5)
    assert taught.run.ending.contact.part == "tyre"
    assert taught.way_out.trajectory is not None
