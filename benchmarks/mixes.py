"""Solve scenes that mix features in pairs and triples, and check each answer independently."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import ezdxf
import numpy as np
import tomli_w

import trajopt
from benchmarks.harness import (
    print_detail,
    print_table,
)
from benchmarks.mix_check import violations
from benchmarks.mix_scenes import FEATURES, Mix, mixes, tight_mixes

TIGHT = "apart from those: a trailer and two waypoints, with 0.1 to 0.3 m to spare"


class Outcome(NamedTuple):
    """The status of the solve or of its replan, and the rules that the check finds broken."""

    status: str
    violations: list[str]
    message: str


def run(mix: Mix) -> Outcome:
    """Solve one scene. A replan begins a little beside the plan, after a fifth of its time."""
    problem = _through_a_drawing(mix) if "map" in mix.features else trajopt.Problem(**mix.data)
    result = trajopt.solve(problem, threads=1)
    if (plan := result.trajectory) is None:
        return Outcome(result.status, [], result.message)
    broken = violations(mix.data, vars(plan))
    if "replan" not in mix.features:
        return Outcome(result.status, broken, result.message)
    now = plan.duration / 5
    measured = {"start.y": np.interp(now, plan.t, plan.y) + 0.02}
    new = trajopt.replan(problem, plan, now, changes=measured)
    if new.status == "verified":
        clearance = new.verdict["clearance"].limit  # less, if the measured car had lost some
        since = new.joined_at if "over a limit" in new.message else now
        broken += violations(mix.data, vars(new.trajectory), since or now, clearance)
    return Outcome(new.status, broken, new.message)


def _through_a_drawing(mix: Mix) -> trajopt.Problem:
    """Load the problem with its posts and its boundary from a DXF file in millimetres."""
    data, drawing = dict(mix.data), ezdxf.new(units=4)
    drawing.modelspace().add_lwpolyline(1000 * np.array(data.pop("boundary")), close=True)
    for post in (one for one in data["obstacles"] if not one.keys() & {"motion", "blocks"}):
        drawing.modelspace().add_circle((1000 * post["x"], 1000 * post["y"]), 1000 * post["radius"])
    data |= {"obstacles": [one for one in data["obstacles"] if one.keys() & {"motion", "blocks"}]}
    with tempfile.TemporaryDirectory() as folder:
        drawing.saveas(Path(folder, "site.dxf"))
        file = Path(folder, "site.toml")
        file.write_text(tomli_w.dumps(data | {"map": {"file": "site.dxf"}}), encoding="utf-8")
        return trajopt.load(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=240)
    parser.add_argument("--seed", type=int, default=301)
    parser.add_argument("--tight", type=int, default=40, help="scenes with a trailer and waypoints")
    options = parser.parse_args()
    counts = {feature: Counter[str]() for feature in ("all", *FEATURES, TIGHT)}
    scenes = [(mix, ("all", *mix.features)) for mix in mixes(options.count, options.seed)]
    scenes += [(mix, (TIGHT,)) for mix in tight_mixes(options.tight, options.seed)]
    for mix, rows in scenes:
        outcome = run(mix)
        if outcome.status != "verified" or outcome.violations:
            print_detail(mix.name, *outcome)
        for row in rows:
            counts[row].update(scenes=1, faulty=bool(outcome.violations), **{outcome.status: 1})
    table = (
        (feature, f"{count['verified']} of {count['scenes']}", int(count["faulty"]))
        for feature, count in counts.items()
    )
    print_table(("With", "Verified", "Violations"), table)


if __name__ == "__main__":
    main()
