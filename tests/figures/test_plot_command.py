import pytest

import trajopt
from trajopt import pipeline


@pytest.fixture
def saved(parked, tmp_path, monkeypatch):
    trajopt.save(parked, tmp_path / "车位 [1]")
    monkeypatch.delattr(pipeline, "solve")
    return tmp_path / "车位 [1]"


def drawn(folder):
    return {file.name for file in (folder / "figures").glob("*")}


def test_named_figures_are_drawn_in_the_formats_asked_for(cli, saved):
    options = ("--figure", "path", "--figure", "ranking", "--format", "SVG", "--lang", "zh")
    outcome = cli("plot", saved / "result.json", *options, "--width", "column")
    assert outcome.status == 0
    assert drawn(saved) == {"path.svg", "ranking.svg"}
    assert str(saved / "figures" / "path.svg") in outcome.out
    assert "换挡点" in (saved / "figures" / "path.svg").read_text(encoding="utf-8")


def test_figures_and_formats_may_be_listed(cli, saved):
    options = ("--figure", "vehicle，method", "--format", "svg,pdf")
    assert cli("plot", saved / "trajectory.csv", *options).status == 0
    assert drawn(saved) == {"vehicle.svg", "vehicle.pdf", "method.svg", "method.pdf"}
    outcome = cli("plot", saved, "--format", "gif")
    assert outcome.status == 2
    assert "use --animate" in outcome.err


def test_a_failure_gets_the_figures_that_have_data(cli, walled_in, tmp_path):
    trajopt.save(walled_in, tmp_path)
    assert cli("plot", tmp_path, "--format", "png").status == 0
    names = ("vehicle", "scene", "method", "search-chart", "collision", "search", "path", "drawing")
    assert drawn(tmp_path) == {f"{name}.png" for name in names}
    for request in (("--figure", "signals"), ("--animate", "gif")):
        outcome = cli("plot", tmp_path, *request)
        assert outcome.status == 2
        assert "no trajectory" in outcome.err


def test_an_animation_alone_draws_no_figure(cli, open_ground, tmp_path):
    trajopt.save(trajopt.solve(open_ground(0)), tmp_path)
    assert cli("plot", "--animate", tmp_path).status == 0
    assert drawn(tmp_path) == {"animation.gif"}


def test_bad_requests_exit_2_before_drawing(cli, saved):
    for arguments, remedy in (
        ((saved, "--figure", "path", "--figure", "pth"), "Choose from"),
        ((saved.parent,), "holds no saved result"),
        ((saved / "problem.toml",), "trajopt solve"),
    ):
        outcome = cli("plot", *arguments)
        assert (outcome.status, remedy in outcome.err) == (2, True)
    assert not drawn(saved)
