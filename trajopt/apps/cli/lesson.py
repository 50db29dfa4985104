"""`trajopt lesson`."""

import math
from typing import TYPE_CHECKING, Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.exits import NOT_VERIFIED
from trajopt.apps.cli.common.options import CommonOptions, ProblemFile, takes_options
from trajopt.apps.cli.common.simulating import Delay, Number, driving, named_as_options, touch
from trajopt.apps.cli.common.summaries import labelled
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt, progress_bar, show_title
from trajopt.wording.messages import language

if TYPE_CHECKING:
    from trajopt.core.trajectory import Trajectory
    from trajopt.scene.scenario import Scenario
    from trajopt.simulation.driving.runs import Ending
    from trajopt.simulation.driving.teaching.lessons import Lesson, Limit, WayOut


@app.command()
@takes_options
def lesson(
    file: ProblemFile,
    options: CommonOptions,
    late: Annotated[
        Number, driving("Act on one cue this much later; negative is early.", "METRES")
    ] = None,
    cue: Annotated[
        int | None, driving("The cue to move. Default: the change of lock, or the turn in.", "N")
    ] = None,
    lag: Annotated[Number, driving("The steering's time constant. Default 0.3.", "SECONDS")] = None,
    delay: Delay = None,
    speed: Annotated[Number, driving("The learner's speed. Default 0.5.", "M/S")] = None,
) -> None:
    """Teach the textbook manoeuvre: its cues, and how early or late each may be.

    Writes `cues.csv`, `lesson.json` and `figures/` to `DIR/<file stem>/lesson/`.
    """
    given = {name: value for name, value in locals().items() if name not in ("file", "options")}
    with exit_on_interrupt(), named_as_options(given):
        from trajopt.simulation import practice
        from trajopt.simulation.driving.options import LessonOptions

        problem, folder = options.load(file)
        folder /= "lesson"
        LessonOptions.for_car(problem.scenario.car, **given)  # refuse before compiling
        with progress_bar() as bar:
            bar.add_task(f"Rehearsing {file.name}", total=None)
            taught = practice.lesson(problem, folder=folder, **given)
        show_title(problem.name, f"with every cue on time, {_ending(taught.on_time.ending)}")
        runs = labelled(_runs(taught) | {"Files": str(folder)})
        console.print(labelled(_geometry(taught)), _cues(taught), runs, sep="\n\n", soft_wrap=True)
        options.save_figures(taught, folder)
    raise typer.Exit(0 if taught.on_time.ending.outcome == "parked" else NOT_VERIFIED)


def _geometry(taught: "Lesson") -> dict[str, str]:
    manoeuvre, radius = taught.manoeuvre, taught.problem.scenario.car.turning_radius
    angle, lines = math.degrees(manoeuvre.angle), {"Note": taught.fault} if taught.fault else {}
    lines["Turning radius"] = f"R = {radius:.2f} m at the rear axle"
    if manoeuvre.kind == "bay":
        swing = sum(abs(p.length) for p in manoeuvre.phases if p.name == "swing") / radius
        lines["Turn"] = f"{angle:.1f} deg, from the aisle to the bay" + (
            f", after swinging out by {math.degrees(swing):.1f} deg to make room" if swing else ""
        )
        lines["Why there"] = (
            f"a full-lock turn of {angle:.1f} deg takes R sin({angle:.1f} deg) = "
            f"{radius * math.sin(manoeuvre.angle):.2f} m of the aisle"
        )
        return lines
    shift, for_45 = abs(manoeuvre.shift), 2 * radius * (1 - math.sqrt(0.5))
    lines["Switching angle"] = (
        f"{angle:.1f} deg = acos(1 - shift / 2R), for a sideways shift of {shift:.2f} m"
    )
    lines["Why not 45 deg"] = (
        f"each arc gives R (1 - cos angle) of the shift, so 45 deg suits only {for_45:.2f} m"
    )
    if taught.needed_gap is not None:
        lines["Shortest gap"] = f"{taught.needed_gap:.2f} m for one reverse move, with no clearance"
    return lines


def _cues(taught: "Lesson") -> str:
    from trajopt.simulation.driving.teaching.instructions import instruction, opening

    given = taught.options
    lines = [
        f"Cues at {given.speed:g} m/s, allowing for a steering lag of {given.lag:g} s"
        + (f" and a delay of {given.delay:g} s" if given.delay else ""),
        f"  {opening(taught, language())}",
    ]
    for index, cue in enumerate(taught.cues):
        lines.append(f"  {_degrees(instruction(taught, index, language()))}")
        if cue.early and cue.late:
            lines += [
                f"       {_window(cue.early, 'early')}",
                f"       {_window(cue.late, 'late')}",
            ]
    return "\n".join(lines)


def _window(limit: "Limit", way: str) -> str:
    """Rounded inward, so that the printed figure itself still holds."""
    parks, clear = (f"{math.floor(1000 * m) / 1000:.3f} m" for m in (limit.parks, limit.clear))
    if limit.contact is None:
        return f"parks up to {parks} {way}; touches nothing up to {clear}"
    return f"parks up to {parks} {way}; beyond {clear} {touch(limit.contact)}"


def _runs(taught: "Lesson") -> dict[str, str]:
    scenario, late = taught.problem.scenario, taught.options.late
    lines = {"Textbook": _effort(scenario, taught.on_time.trajectory)}
    if taught.optimized is not None:
        lines["Optimized"] = _effort(scenario, taught.optimized)
    if taught.mistimed is not None:
        mistake = f"Cue {taught.options.cue}, {abs(late):g} m {'late' if late > 0 else 'early'}"
        lines[mistake] = _ending(taught.mistimed.ending)
    if taught.way_out is not None:
        lines |= _way_out(scenario, taught.way_out)
    return lines


def _way_out(scenario: "Scenario", way_out: "WayOut") -> dict[str, str]:
    from trajopt.simulation.driving.teaching.instructions import way_out_moves

    x, y, theta = way_out.stop
    place = f"({x:.2f}, {y:.2f}), heading {math.degrees(theta):.1f} deg"
    lines = {"Stop": f"after {way_out.time:.1f} s, at {place}"}
    if way_out.trajectory is None:
        return lines | {"Way out": f"none: {way_out.message}"}
    moves = way_out_moves(scenario.car, way_out.trajectory, language())
    summary = "; ".join(filter(None, [_effort(scenario, way_out.trajectory), way_out.message]))
    return lines | {"Way out": _degrees("\n    ".join([summary, *moves]))}


def _degrees(text: str) -> str:
    return text.replace("°", " deg") if language() == "en" else text


def _effort(scenario: "Scenario", trajectory: "Trajectory") -> str:
    from trajopt.motion.metrics import measure

    figures = measure(scenario, trajectory)
    return (
        f"{figures['length']:.2f} m in {figures['duration']:.1f} s, "
        f"steering travel {math.degrees(figures['steering_travel'] or 0):.0f} deg, "
        f"gear changes: {figures['gear_changes']}"
    )


def _ending(ending: "Ending") -> str:
    if ending.contact is not None:
        return f"contact, as {touch(ending.contact)} after {ending.contact.time:.1f} s"
    if ending.outcome == "parked":
        room = (
            ""
            if ending.clearance is None
            else f", with a least clearance of {ending.clearance:.3f} m"
        )
        return f"parked{room}"
    return (
        f"missed, ending {ending.position_error:.2f} m and "
        f"{abs(math.degrees(ending.error.theta)):.1f} deg from its place"
    )
