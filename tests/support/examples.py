"""The shipped problems, with fields changed."""

from pathlib import Path

from trajopt.files.problems import load

PROBLEMS = Path(__file__).parents[2] / "problems"
LAYOUTS = (
    "parallel",
    "perpendicular",
    "angled",
    "driving-test/parallel-parking",
    "driving-test/reverse-into-bay",
)


def example(name, fields=None):
    return load(PROBLEMS / f"{name}.toml", fields)
