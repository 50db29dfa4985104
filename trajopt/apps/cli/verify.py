"""`trajopt verify`."""

import math
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common import summaries
from trajopt.apps.cli.common.exits import NOT_VERIFIED
from trajopt.apps.cli.common.options import CommonOptions, LangOption, ProblemFile, SetOption
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt
from trajopt.core.verdict import Verdict
from trajopt.errors import ProblemError

if TYPE_CHECKING:
    from trajopt.core.trajectory import Trajectory
    from trajopt.files.columns import Header
    from trajopt.scene.scenario import Scenario
    from trajopt.verification import Approach, Approaches

TRAJECTORY_HELP = "A CSV file with the columns t, x, y, theta, v and delta, or usual synonyms."
COLUMN_HELP = (
    'Which column holds a quantity, such as `delta=wheel` or `"theta=yaw (deg)"`; '
    "`omega=none` reads none. May be repeated."
)
_HINTS = {
    "faulty rows": "A trajectory needs two or more rows of finite numbers, and t must increase. "
    "The limits are checked without such rows.",
    "row gap": "Resample the trajectory, and keep a row wherever a control steps.",
    "integration steps": "The motion is too wild to follow. Is v in m/s, and delta in radians?",
    "proof steps": "The clearance is not proved: too many rows run too close to too many edges.",
    "jerk": "Jerk comes from second differences of v. If the file is rounded, write every digit.",
    "omega column": "omega is the steering rate. If yours is the yaw rate: --column omega=none.",
    "hitch step": "The hitch angles do not follow from v and delta. Each is the heading of the "
    "unit ahead minus the trailer's, in radians.",
    "position step": "The poses do not follow from v and delta. Are x and y the midpoint of the "
    "rear axle, and is v negative in reverse?",
}


@app.command()
def verify(
    file: ProblemFile,
    trajectory_file: Annotated[Path, typer.Argument(metavar="TRAJECTORY", help=TRAJECTORY_HELP)],
    column: Annotated[
        list[str] | None, typer.Option(help=COLUMN_HELP, metavar="QUANTITY=NAME")
    ] = None,
    fields: SetOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print verdict and metrics as JSON.")
    ] = False,
    lang: LangOption = "en",
) -> None:
    """Judge anyone's trajectory against a problem, at every instant. Writes no file.

    It says first whether the car collides, then checks the limits, then the sampling.
    """
    with exit_on_interrupt():
        from trajopt.files.columns import REQUIRED
        from trajopt.files.trajectories import as_trajectory, joints_of
        from trajopt.files.trajectory_rows import read_columns

        scenario = CommonOptions(fields=fields).load(file)[0].scenario
        named = _named(column or [])
        joints = joints_of(scenario.car)
        try:
            header, columns = read_columns(trajectory_file, named, (*REQUIRED, *joints))
        except ProblemError:
            if not joints:  # poses alone do not place a trailer
                _judge_poses(scenario, trajectory_file, named, as_json)
            raise

        from trajopt.motion.metrics import measure
        from trajopt.verification import find_approaches, verify_trajectory

        trajectory = as_trajectory(columns)
        verdict = verify_trajectory(scenario, trajectory)
        found = find_approaches(scenario, trajectory)
        drivable = not {"faulty rows", "integration steps"} & {c.name for c in verdict.failures}
        metrics = measure(scenario, trajectory, verdict) if drivable else {}
        if as_json:
            _print_json(verdict.passed, found, checks=verdict.checks, metrics=metrics)
        else:
            console.print(_collision_line(scenario, found), end="\n\n", soft_wrap=True)
            console.print(summaries.check_table(scenario.car, verdict.checks), "")
            lines = summaries.metric_lines(metrics) | _notes(scenario, trajectory, header)
            if lines:
                console.print(summaries.labelled(lines), soft_wrap=True)
            _conclude(trajectory_file, verdict)
    raise typer.Exit(0 if verdict.passed else NOT_VERIFIED)


def _named(options: list[str]) -> dict[str, str]:
    named = {}
    for option in options:
        quantity, _, title = map(str.strip, unicodedata.normalize("NFKC", option).partition("="))
        if not (quantity and title):
            raise ProblemError(f"--column {option}: write QUANTITY=NAME, such as delta=wheel")
        named[quantity.lower()] = title
    return named


def _judge_poses(scenario: "Scenario", file: Path, named: dict[str, str], as_json: bool) -> None:
    """Say whether the poses collide, if they can be read from a file that is no trajectory."""
    from trajopt.files.trajectory_rows import read_poses
    from trajopt.verification import Approaches, approach_of_poses

    if (timed_poses := read_poses(file, named)) is None:
        return
    found = Approaches(listed=approach_of_poses(scenario, *timed_poses))
    if as_json:
        _print_json(False, found, checks=[], metrics={})
    else:
        console.print(_collision_line(scenario, found), soft_wrap=True)


def _print_json(passed: bool, found: "Approaches", **rest: Any) -> None:
    from pydantic_core import to_json

    collision = None
    if first := found.first_contact():
        reading, contact = first
        x, y = contact.on_solid
        collision = {"reading": reading, "with": contact.name, "time": contact.time, "x": x, "y": y}
    report = {"passed": passed, "collision": collision, **rest}
    typer.echo(to_json(report, indent=2, inf_nan_mode="strings").decode())


def _collision_line(scenario: "Scenario", found: "Approaches") -> Text:
    if first := found.first_contact():
        reading, contact = first
        touches = f"touches {contact.name}{_where(contact)}."
        words = {
            "listed": f"the car {touches}",
            "driven": f"the listed poses are clear, but between two rows the car {touches}",
            "open_loop": "the rows are clear, but they drift from v and delta. Driven by those "
            f"from the start, the car {touches}",
        }
        line = Text.assemble(("Collision: ", "bold red"), words[reading])
        if reading == "listed" and found.driven and found.driven.time < contact.time - 1e-3:
            line.append(f" Between rows, it first touches {found.driven.name}")
            line.append(f"{_where(found.driven)}.")
        return line
    least = found.driven or found.listed
    if least is None:
        empty = scenario.is_empty
        return Text("No collision: the scene is empty." if empty else "No row has a pose to test.")
    if not all(approach.proved for approach in vars(found).values() if approach):
        return Text("No collision was found, but the proof ran out of steps.")
    nearest = f"The car comes within {least.distance:.4f} m of {least.name}{_where(least)}."
    if found.driven:
        return Text.assemble(("No collision. ", "bold"), nearest)
    return Text(f"No collision at the listed poses; the motion between them is unknown. {nearest}")


def _where(approach: "Approach") -> str:
    """The time, if the file has one, and the place."""
    x, y = approach.on_solid
    when = "" if math.isnan(approach.time) else f" at t = {approach.time:.3f} s,"
    return f"{when} near ({x:.2f}, {y:.2f})"


def _notes(scenario: "Scenario", trajectory: "Trajectory", header: "Header") -> dict[str, str]:
    from trajopt.scene.goals import SlotGoal
    from trajopt.verification import reached_goal

    lines = {}
    if isinstance(goal := reached_goal(scenario, trajectory), SlotGoal) and goal != scenario.goal:
        lines["Nearest free slot"] = goal.slot.name
    titles = {name: column.title for name, column in header.columns.items()}
    if others := [f"{title} as {name}" for name, title in titles.items() if title.lower() != name]:
        lines["Columns read"] = ", ".join(others)
    return lines


def _conclude(file: Path, verdict: Verdict) -> None:
    from trajopt.verification import topic

    failed = [check.name for check in verdict.failures]
    status = summaries.status_text("rejected" if failed else "verified")
    console.print(Text.assemble(f"{file}: ", status), soft_wrap=True)
    topics = {topic(name): [n for n in failed if topic(n) == topic(name)] for name in failed}
    if failed:
        lines = {label.capitalize(): ", ".join(names) for label, names in topics.items()}
        console.print(summaries.labelled(lines), soft_wrap=True)
    for name in filter(_HINTS.__contains__, failed):
        console.print(_HINTS[name], soft_wrap=True)
