import subprocess
import sys

import pytest

from trajopt import __version__
from trajopt.apps.cli.common.options import CommonOptions, parse_cost
from trajopt.errors import ProblemError


def test_version_and_help(cli):
    assert cli("--version") == (0, f"trajopt {__version__}\n", "")
    assert all(word in cli("--help").out for word in ("solve", "verify", "Exit status"))
    assert all(word in cli("solve", "-h").out for word in ("--cost", "min-time", "--no-figures"))


@pytest.mark.parametrize("option", [["--effort", "huge"], ["--seed", "x"], ["--colour"]])
def test_a_bad_option_is_bad_input(cli, option):
    outcome = cli("solve", "a.toml", *option)
    assert outcome.status == 2
    assert option[0] in outcome.err


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "trajopt", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"casadi", "matplotlib", "numba", "scipy", "distributed", "docx", "typst"}


def test_only_given_options_override_the_file():
    assert CommonOptions().overrides == {}
    options = CommonOptions(
        cost="time=1, steering=2", seed=0, no_optimize=True, fields=["cost.time=3"]
    )
    assert list(options.overrides.items()) == [
        ("cost", {"time": 1, "steering": 2}),
        ("seed", 0),
        ("optimize", False),
        ("cost.time", 3),
    ]


@pytest.mark.parametrize("text", ["time=1,steering", "time=fast", "time=1,time=2"])
def test_bad_weights(text):
    with pytest.raises(ProblemError, match="--cost"):
        parse_cost(text)


@pytest.mark.parametrize(
    "text", ["time=1+steering=2e+0", "time＝1，steering＝2", "time=1, steering=2"]
)
def test_weights_are_read_alike_wherever_they_are_typed(text):
    for options in (CommonOptions(cost=text), CommonOptions(fields=[f"cost={text}"])):
        assert options.overrides == {"cost": {"time": 1, "steering": 2}}


@pytest.mark.parametrize("command", [[], ["solve"], ["verify"], ["check"], ["sweep"]])
def test_help_shows_no_value_beside_a_flag(cli, command):
    shown = cli(*command, "--help").out
    assert "Show this message" in shown
    assert "bool" not in shown
