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
from trajopt.apps.cli.common.language import language, spoken
from trajopt.apps.cli.common.options import CommonOptions, LangOption, ProblemFile, SetOption
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt
from trajopt.core.verdict import Verdict
from trajopt.errors import ProblemError
from trajopt.wording import Message, bad_input, join, say

if TYPE_CHECKING:
    from trajopt.core.trajectory import Trajectory
    from trajopt.files.columns import Header
    from trajopt.scene.scenario import Scenario
    from trajopt.verification import Approach, Approaches

_HINTS = {
    "faulty rows": Message("cli.hint.rows"),
    "row gap": Message("cli.hint.row_gap"),
    "integration steps": Message("cli.hint.integration"),
    "proof steps": Message("cli.hint.proof"),
    "jerk": Message("cli.hint.jerk"),
    "omega column": Message("cli.hint.omega"),
    "hitch step": Message("cli.hint.hitch"),
    "position step": Message("cli.hint.position"),
}


@app.command()
def verify(
    file: ProblemFile,
    trajectory_file: Annotated[
        Path, typer.Argument(metavar="TRAJECTORY", help="help.verify.trajectory")
    ],
    column: Annotated[
        list[str] | None, typer.Option(help="help.verify.column", metavar="QUANTITY=NAME")
    ] = None,
    fields: SetOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="help.verify.as_json")] = False,
    lang: LangOption = "en",
) -> None:
    """Judge anyone's trajectory against a problem, at every instant. Writes no file."""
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
        from trajopt.verification import approaches_to, find_approaches, verify_trajectory

        trajectory = as_trajectory(columns)
        verdict = verify_trajectory(scenario, trajectory)
        found = find_approaches(scenario, trajectory)
        drivable = not {"faulty rows", "integration steps"} & {c.name for c in verdict.failures}
        metrics = measure(scenario, trajectory, verdict) if drivable else {}
        if as_json:
            _print_json(verdict.passed, found, checks=verdict.checks, metrics=metrics)
        else:
            line = _collision_line(scenario, found)
            if drivable and scenario.kerbs and not found.first_contact():
                [tyre] = approaches_to([scenario], trajectory)
                if tyre.distance == 0:
                    touches = Message("cli.tyre_touches", name=tyre.name + _where(tyre))
                    line = Text(spoken(touches), "bold red")
            console.print(line, end="\n\n", soft_wrap=True)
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
            raise bad_input("cli.column_form", option=option)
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
        touches = Message("cli.touches", name=contact.name + _where(contact))
        text: str = Message(f"cli.collision.{reading}", touches=touches)
        if reading == "listed" and found.driven and found.driven.time < contact.time - 1e-3:
            text += Message("cli.earlier_touch", name=found.driven.name + _where(found.driven))
        return Text.assemble((spoken(Message("cli.collision.label")), "bold red"), spoken(text))
    least = found.driven or found.listed
    if least is None:
        empty = scenario.is_empty
        return Text(spoken(Message("cli.empty_scene") if empty else Message("cli.no_poses")))
    if not all(approach.proved for approach in vars(found).values() if approach):
        return Text(spoken(Message("cli.not_proved")))
    nearest = Message(
        "cli.car_comes_within", distance=least.distance, name=least.name + _where(least)
    )
    if found.driven:
        return Text.assemble((spoken(Message("cli.no_collision")), "bold"), spoken(nearest))
    return Text(spoken(Message("cli.no_collision_listed", nearest=nearest)))


def _where(approach: "Approach") -> str:
    """The time, if the file has one, and the place."""
    x, y = approach.on_solid
    if math.isnan(approach.time):
        return Message("cli.near", x=x, y=y)
    return Message("cli.when_and_near", time=approach.time, x=x, y=y)


def _notes(scenario: "Scenario", trajectory: "Trajectory", header: "Header") -> dict[str, str]:
    from trajopt.scene.goals import SlotGoal
    from trajopt.verification import reached_goal

    lines: dict[str, str] = {}
    if isinstance(goal := reached_goal(scenario, trajectory), SlotGoal) and goal != scenario.goal:
        lines[Message("cli.nearest_free_slot")] = goal.slot.name
    titles = {name: column.title for name, column in header.columns.items()}
    if others := [
        Message("cli.column_as", title=title, name=name)
        for name, title in titles.items()
        if title.lower() != name
    ]:
        lines[Message("cli.columns_read")] = join(others, "comma")
    return lines


def _conclude(file: Path, verdict: Verdict) -> None:
    from trajopt.verification import topic

    failed = [check.name for check in verdict.failures]
    status = summaries.status_text("rejected" if failed else "verified")
    console.print(Text.assemble(str(file), say("joint.colon", language()), status), soft_wrap=True)
    topics = {
        topic(name): [c.title for c in verdict.failures if topic(c.name) == topic(name)]
        for name in failed
    }
    if failed:
        lines: dict[str, str] = {
            Message(f"cli.heading.{label}"): join(names, "comma") for label, names in topics.items()
        }
        console.print(summaries.labelled(lines), soft_wrap=True)
    for name in filter(_HINTS.__contains__, failed):
        console.print(_HINTS[name], soft_wrap=True)
