import pytest

from tests.support.examples import PROBLEMS


@pytest.mark.parametrize(
    ("arguments", "figures"),
    [
        (
            ["contest/slot-10.toml"],
            ["29.375°", "4.974 m", "5.708 m", "5.1468 m", "0.0280", "0.0369"],
        ),
        (["contest/best-slot.toml"], ["the best of 13 free slots"]),
        (["parallel.toml", "--set", "start.y=2.3"], ["26.147°", "37.7°", "6.987 m", "0.1115 m"]),
        (["obstacle-course.toml", "--set", "name=[red]车位:car:"], ["[red]车位:car:", "(28, 2)"]),
    ],
)
def test_it_prints_the_derived_figures_and_writes_nothing(arguments, figures, cli, tmp_path):
    outcome = cli("check", PROBLEMS / arguments[0], *arguments[1:])
    assert outcome.status == 0
    assert [figure for figure in figures if figure not in outcome.out] == []
    assert not list(tmp_path.iterdir())


def test_bad_input_exits_2_with_file_and_field(cli):
    outcome = cli("check", PROBLEMS / "parallel.toml", "--set", "layout.slot_length=5")
    assert outcome.status == 2
    assert "parallel.toml (with layout.slot_length): layout: the slot is 5 by 2.6 m" in outcome.err


def test_it_draws_on_request(cli, tmp_path):
    assert cli("check", PROBLEMS / "angled.toml", "--draw", "--lang", "zh").status == 0
    assert (tmp_path / "results/angled/check/scene.png").read_bytes().startswith(b"\x89PNG")


def test_it_draws_a_scene_that_it_refuses(cli, tmp_path):
    picture = tmp_path / "results/parallel/check/scene.png"
    outcome = cli("check", PROBLEMS / "parallel.toml", "--draw", "--set", "vehicle.width=wide")
    assert (outcome.status, picture.exists()) == (2, False)
    outcome = cli("check", PROBLEMS / "parallel.toml", "--draw", "--set", "start.y=0")
    assert (outcome.status, outcome.err.count("Error: "), picture.exists()) == (2, 1, True)
