"""`trajopt lesson`."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.exits import NOT_VERIFIED
from trajopt.apps.cli.common.language import language, spoken
from trajopt.apps.cli.common.options import CommonOptions, ProblemFile, takes_options
from trajopt.apps.cli.common.simulating import Delay, Number, driving, named_as_options, touch
from trajopt.apps.cli.common.summaries import labelled, row
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt, progress_bar, show_title
from trajopt.wording import Message, join, term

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
    late: Annotated[Number, driving("help.lesson.late", "METRES")] = None,
    cue: Annotated[int | None, driving("help.lesson.cue", "N")] = None,
    lag: Annotated[Number, driving("help.lesson.lag", "SECONDS")] = None,
    delay: Delay = None,
    speed: Annotated[Number, driving("help.lesson.speed", "M/S")] = None,
) -> None:
    """Teach the textbook manoeuvre: its cues, and how early or late each may be."""
    given = {name: value for name, value in locals().items() if name not in ("file", "options")}
    with exit_on_interrupt(), named_as_options(given):
        from trajopt.simulation import practice
        from trajopt.simulation.driving.options import LessonOptions

        problem, folder = options.load(file)
        folder /= "lesson"
        LessonOptions.for_car(problem.scenario.car, **given)  # refuse before compiling
        with progress_bar() as bar:
            bar.add_task(Message("cli.rehearsing", name=file.name), total=None)
            taught = practice.lesson(problem, folder=folder, **given)
        show_title(problem.name, Message("cli.on_time", ending=_ending(taught.on_time.ending)))
        runs = labelled(_runs(taught) | {Message("cli.files"): str(folder)})
        geometry = labelled(dict(_geometry(taught)))
        console.print(geometry, _cues(taught), runs, sep="\n\n", soft_wrap=True)
        options.save_figures(taught, folder)
    raise typer.Exit(0 if taught.on_time.ending.outcome == "parked" else NOT_VERIFIED)


def _geometry(taught: "Lesson") -> Iterator[tuple[str, str]]:
    manoeuvre, radius = taught.manoeuvre, taught.problem.scenario.car.turning_radius
    angle = math.degrees(manoeuvre.angle)
    if taught.fault:
        yield Message("cli.note"), taught.fault
    yield row("turning_radius", radius=radius)
    if manoeuvre.kind == "bay":
        swing = sum(abs(p.length) for p in manoeuvre.phases if p.name == "swing") / radius
        swung = Message("cli.after_swinging_out", swing=math.degrees(swing)) * bool(swing)
        yield Message("cli.turn"), Message("cli.bay_turn", angle=angle) + swung
        yield row("why_there", angle=angle, distance=radius * math.sin(manoeuvre.angle))
        return
    shift, for_45 = abs(manoeuvre.shift), 2 * radius * (1 - math.sqrt(0.5))
    yield row("switching_angle", angle=angle, shift=shift)
    yield row("why_not_45", for_45=for_45)
    if taught.needed_gap is not None:
        yield row("shortest_gap", gap=taught.needed_gap)


def _cues(taught: "Lesson") -> str:
    from trajopt.simulation.driving.teaching.instructions import instruction, opening

    given = taught.options
    lines = [
        Message("cli.cues_for", speed=given.speed, lag=given.lag)
        + (Message("cli.and_delay", delay=given.delay) if given.delay else ""),
        f"  {opening(taught, language())}",
    ]
    for index, cue in enumerate(taught.cues):
        lines.append(f"  {_degrees(instruction(taught, index, language()))}")
        if cue.early and cue.late:
            lines += [
                " " * 7 + _window(cue.early, term("word", "early")),
                " " * 7 + _window(cue.late, term("word", "late")),
            ]
    return join(lines, "line")


def _window(limit: "Limit", way: str) -> str:
    """Rounded inward, so that the printed figure itself still holds."""
    parks, clear = (f"{math.floor(1000 * m) / 1000:.3f} m" for m in (limit.parks, limit.clear))
    if limit.contact is None:
        return Message("cli.window_clear", parks=parks, way=way, clear=clear)
    return Message(
        "cli.window_contact", parks=parks, way=way, clear=clear, touch=touch(limit.contact)
    )


def _runs(taught: "Lesson") -> dict[str, str]:
    scenario, late = taught.problem.scenario, taught.options.late
    lines: dict[str, str] = {Message("cli.textbook"): _effort(scenario, taught.on_time.trajectory)}
    if taught.optimized is not None:
        lines[Message("cli.optimized")] = _effort(scenario, taught.optimized)
    if taught.mistimed is not None:
        mistake = Message(
            "cli.mistimed_cue",
            cue=taught.options.cue,
            late=abs(late),
            word=term("word", "late" if late > 0 else "early"),
        )
        lines[mistake] = _ending(taught.mistimed.ending)
    if taught.way_out is not None:
        lines |= _way_out(scenario, taught.way_out)
    return lines


def _way_out(scenario: "Scenario", way_out: "WayOut") -> dict[str, str]:
    from trajopt.simulation.driving.teaching.instructions import way_out_moves

    x, y, theta = way_out.stop
    place = Message("cli.stop_pose", x=x, y=y, heading=math.degrees(theta))
    lines: dict[str, str] = {
        Message("cli.stop"): Message("cli.stop_after", time=way_out.time, place=place)
    }
    if way_out.trajectory is None:
        return lines | {Message("cli.way_out"): Message("cli.no_way_out", message=way_out.message)}
    moves = way_out_moves(scenario.car, way_out.trajectory, language())
    summary = spoken(join([_effort(scenario, way_out.trajectory), way_out.message]))
    return lines | {Message("cli.way_out"): _degrees("\n    ".join([summary, *moves]))}


def _degrees(text: str) -> str:
    return text.replace("°", " deg") if language() == "en" else text


def _effort(scenario: "Scenario", trajectory: "Trajectory") -> str:
    from trajopt.motion.metrics import measure

    figures = measure(scenario, trajectory)
    return Message(
        "cli.effort",
        length=figures["length"],
        duration=figures["duration"],
        travel=math.degrees(figures["steering_travel"] or 0),
        changes=figures["gear_changes"],
    )


def _ending(ending: "Ending") -> str:
    if ending.contact is not None:
        return Message("cli.contact_after", touch=touch(ending.contact), time=ending.contact.time)
    if ending.outcome == "parked":
        room = (
            ""
            if ending.clearance is None
            else Message("cli.with_clearance", clearance=ending.clearance)
        )
        return term("drive.outcome", "parked") + room
    return Message(
        "cli.missed_by",
        distance=ending.position_error,
        heading=abs(math.degrees(ending.error.theta)),
    )
