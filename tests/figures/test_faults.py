import pytest

import trajopt
from tests.pipeline.obstruction.test_proofs import door
from tests.support.problem_data import BAY, LOT, PLAIN, box, build, refusal
from tests.support.scenes import shipped, wall
from trajopt.figures.scene import scene
from trajopt.problem.overrides import set_fields
from trajopt.problem.resolve import Description
from trajopt.report import build as building
from trajopt.report import write_report

YARD = [[-5, -6], [23.5, -6], [23.5, 6], [-5, 6]]


def marks(figure):
    """The place of each ring, by its label."""
    rings = (line for line in figure.axes[0].lines if line.get_markersize() == 13)
    return {line.get_label(): tuple(line.get_xydata()[0]) for line in rings}


@pytest.mark.parametrize(
    ("fields", "label", "words"),
    [
        ({"obstacles": [box(23.4, 30, -5, 5)]}, "Overlap, 0.3 m deep", "obstacles.0 by 0.3 m"),
        ({"obstacles": [box(10, 30, -5, 5)]}, "Overlap, 5.9 m deep", "by 5.9 m"),
        ({"obstacles": [wall((-9, 0.7), (9, 0.7))]}, "Overlap, 0.2 m deep", "by 0.2 m"),
        ({"obstacles": [box(0, 1, 0.9, 2)]}, "Overlap, 0 m deep", "touches obstacles.0"),
        (
            {"obstacles": [{"kind": "circle", "x": 21, "y": 1.5, "radius": 1}]},
            "Overlap, 0.4 m deep",
            "by 0.4 m",
        ),
        ({"obstacles": [box(0, 1, 0.94, 2)]}, "Gap of 0.04 m, too small", "is 0.04 m from"),
        ({"boundary": YARD}, "Outside the boundary by 0.2 m", "boundary, by 0.2 m"),
        ({"start.speed": 9}, "The start breaks a limit or a lane rule", "start.speed"),
    ],
)
def test_a_fault_is_marked_with_its_size(fields, label, words):
    assert words in refusal(PLAIN, fields)
    assert list(marks(scene(Description.model_validate(set_fields(PLAIN, fields))))) == [label]


@pytest.mark.parametrize(
    ("base", "fields", "labels"),
    [
        (BAY, {"layout.slot_length": 4.5, "goal.margin": 0}, ["Does not fit the slot, by 0.4 m"]),
        (BAY, {"boundary": YARD}, []),
        (LOT, {"goal.slot": 99}, []),
        (LOT, {"goal.slot": 2, "car_park.occupied": [2]}, ["Overlap, 1.8 m deep"]),
        (PLAIN, {"goal": {}}, []),
    ],
)
def test_any_scene_that_parses_is_drawn(base, fields, labels):
    assert refusal(base, fields)
    assert list(marks(scene(Description.model_validate(set_fields(base, fields))))) == labels


@pytest.mark.parametrize(
    ("lang", "label", "sentence"),
    [
        ("en", "Gap of 1.96 m; the car needs 2.00 m", "as its geometry proves"),
        ("zh", "通道宽 1.96 m，车辆需要 2.00 m", "可以证明本问题无解"),
    ],
)
def test_the_figure_and_the_report_give_the_obstruction(
    lang, label, sentence, tmp_path, monkeypatch
):
    documents, compose = [], building.compose
    monkeypatch.setattr(building, "compose", lambda d, *e: (documents.append(d), compose(d, *e)))
    written = write_report(build(door(1.96, 0.1)), tmp_path, lang, studies=())
    figure = trajopt.draw(written.result, lang=lang)
    assert marks(figure) == {label: pytest.approx((10, 1), abs=1e-3)}
    [document] = documents
    text = str(document.blocks)
    assert text.count(sentence) == 2 and "1.96" in text  # in the summary, and with the figure
    assert "does not prove" not in text and "不能证明" not in text


def test_the_figure_shows_how_near_a_search_came():
    fields = {"vehicle.max_reverse_speed": 0, "search.max_iterations": 500}
    result = trajopt.solve(shipped("perpendicular", fields))
    [(label, at)] = marks(trajopt.draw(result)).items()
    assert label.startswith("Nearest to the goal")
    assert at == (result.search.nearest.x, result.search.nearest.y)
