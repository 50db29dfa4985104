"""`trajopt check`: validate a problem, and show what it means."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from trajopt.cli import BAD_INPUT
from trajopt.cli.app import app
from trajopt.cli.common.options import LangOption, Options, OutputOption, ProblemFile, SetOption
from trajopt.cli.common.terminal import console, show_error
from trajopt.core.geometry import Pose
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder
from trajopt.scene.goals import SlotChoice, SlotGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles import turning
from trajopt.vehicles.car import Car

if TYPE_CHECKING:
    from trajopt.problem.problem import Problem
    from trajopt.problem.resolve import Description


@app.command()
def check(
    file: ProblemFile,
    draw: Annotated[
        bool,
        typer.Option("--draw", help="Draw the scene and any fault, into `DIR/<file stem>/check/`."),
    ] = False,
    fields: SetOption = None,
    output: OutputOption = Path("results"),
    lang: LangOption = "en",
) -> None:
    """Validate a problem, and print the figures that follow from its vehicle."""
    options = Options(fields=fields, output=output, lang=lang)
    try:
        problem, _ = options.load(file)
    except ProblemError as error:
        from trajopt.files.problems import load_description

        if not draw or (scene := load_description(file, options.overrides)) is None:
            raise
        show_error(error)
        _draw(scene, file, options)
        raise typer.Exit(BAD_INPUT) from None
    console.print(Text.assemble((problem.name, "bold"), ": ", ("valid", "green")))
    for rows in (_problem_rows(problem), _vehicle_rows(problem.scenario.car)):
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim", min_width=34)
        table.add_column(overflow="fold")
        for row in rows:
            table.add_row(*map(Text, row))
        console.print()
        console.print(table)
    if draw:
        _draw(problem, file, options)


def _draw(scene: "Description", file: Path, options: Options) -> None:
    from trajopt.figures import save_scene

    picture = save_scene(scene, output_folder(options.output, file) / "check", options.lang)
    console.print(f"\nWrote {picture}", soft_wrap=True)


def _problem_rows(problem: "Problem") -> Iterator[tuple[str, str]]:
    scenario = problem.scenario
    yield "Start", _pose(scenario.start)
    yield "Goal", _goal(scenario)
    counts = {
        "obstacles": len(scenario.solids),
        "slots": len(scenario.slots),
        "lanes": len(scenario.lanes),
        "speed zones": len(scenario.zones),
    }
    parts = [f"{n} {what[:-1] if n == 1 else what}" for what, n in counts.items() if n]
    yield "Scene", ", ".join([*parts, "no boundary" if scenario.boundary is None else "a boundary"])
    yield "Clearance", f"{scenario.clearance:g} m"
    weights = ", ".join(f"{term} {weight:g}" for term, weight in problem.weights.items())
    yield "Cost", f"{problem.cost}: {weights}" if isinstance(problem.cost, str) else weights
    if problem.layout and problem.layout.kind == "parallel":
        shift = abs(scenario.start.y - scenario.goal_pose.y)
        if (angle := turning.switching_angle(scenario.car, shift)) is not None:
            yield (
                "Textbook switch of lock",
                f"at {math.degrees(angle):.1f}°, to shift {shift:.4g} m",
            )


def _vehicle_rows(car: Car) -> Iterator[tuple[str, str]]:
    yield "Body", f"{car.length:g} by {car.width:g} m, wheelbase {car.wheelbase:g} m"
    yield "Overhangs", f"{car.front_overhang:g} m front, {car.rear_overhang:g} m rear"
    lock, rate = math.degrees(car.max_steering), math.degrees(car.max_steering_rate)
    yield "Full lock at the road wheels", f"{lock:.5g}°, at up to {rate:.5g}°/s"
    for point, radius in turning.turning_radii(car).items():
        yield f"Turning radius, {point}", f"{radius:.3f} m"
    yield "Swept width", f"{turning.swept_width(car):.3f} m"
    yield "Tail swing", f"{turning.tail_swing(car):.4f} m"
    yield "Shortest one-move parallel gap", f"{turning.one_move_gap(car):.3f} m, with no clearance"
    yield "Top speed", f"{car.max_speed:.4g} m/s ({3.6 * car.max_speed:.4g} km/h)"
    yield "Distance to top speed", f"{turning.distance_to_top_speed(car):.4f} m"
    for wheels, steering in (("straight wheels", 0.0), ("full lock", car.max_steering)):
        limit = turning.max_curvature_change(car, steering)
        yield f"Limit on dκ/ds, {wheels}", f"{limit:.4f} 1/m^2 at top speed"


def _pose(pose: Pose) -> str:
    return f"({pose.x:.13g}, {pose.y:.13g}), heading {math.degrees(pose.theta):g}°"


def _goal(scenario: Scenario) -> str:
    goal = scenario.goal
    if isinstance(goal, SlotChoice):
        return f"the best of {len(goal.options)} free slots"
    if not isinstance(goal, SlotGoal):
        return _pose(goal.pose)
    slot, where = goal.slot, "centred in" if goal.centred else "in"
    number = f" {slot.name}" if slot.name.isdecimal() else ""
    size = f"{slot.length:g} by {slot.width:g} m"
    return f"{where} {slot.kind} slot{number}, {size}, margin {goal.margin:g} m"
