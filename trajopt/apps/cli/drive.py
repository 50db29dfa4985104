"""`trajopt drive`."""

import math
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import TYPE_CHECKING, Annotated

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import CommonOptions, ProblemFile, takes_options
from trajopt.apps.cli.common.simulating import Delay, Number, driving, named_as_options, touch
from trajopt.apps.cli.common.summaries import labelled, row
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt, progress_bar, show_title
from trajopt.wording import Message, join, term

if TYPE_CHECKING:
    from trajopt.simulation.driving.tracking.drives import Drive
    from trajopt.simulation.driving.tracking.reserve import Reserve


@app.command()
@takes_options
def drive(
    file: ProblemFile,
    options: CommonOptions,
    runs: Annotated[int | None, driving("help.drive.runs", "N")] = None,
    lag: Annotated[Number, driving("help.drive.lag", "SECONDS")] = None,
    delay: Delay = None,
    steering_error_deg: Annotated[
        Number, driving("help.drive.steering_error_deg", "DEGREES")
    ] = None,
    position_noise: Annotated[Number, driving("help.drive.position_noise", "METRES")] = None,
    heading_noise_deg: Annotated[Number, driving("help.drive.heading_noise_deg", "DEGREES")] = None,
    start_error: Annotated[Number, driving("help.drive.start_error", "METRES")] = None,
    start_error_deg: Annotated[Number, driving("help.drive.start_error_deg", "DEGREES")] = None,
    open_loop: Annotated[bool, driving("help.drive.open_loop", None, "--open-loop")] = False,
    reserve: Annotated[Number, driving("help.drive.reserve", "FACTOR")] = None,
) -> None:
    """Drive the plan many times, in a car with slow steering and noisy sensors."""
    given = {name: value for name, value in locals().items() if name not in ("file", "options")}
    with exit_on_interrupt(), named_as_options(given):
        from trajopt.files.folders import refuse_saved_input
        from trajopt.files.outputs import PLAN
        from trajopt.simulation import practice
        from trajopt.simulation.driving.options import DriveOptions

        problem, folder = options.load(file)
        folder /= "drive"
        total = DriveOptions.for_car(problem.scenario.car, **given).runs
        refuse_saved_input(file, folder / PLAN)
        with progress_bar() as bar:
            task = bar.add_task(Message("cli.driving", name=file.name), total=total)
            driven = practice.drive(
                problem, folder=folder, on_run=lambda: bar.advance(task), **given
            )
        show_title(problem.name, _rate(driven))
        lines = dict([*_lines(driven), (Message("cli.files"), str(folder))])
        console.print(labelled(lines), soft_wrap=True)
        options.save_figures(driven, folder)


def _rate(driven: "Drive") -> str:
    low, high = driven.interval
    return Message(
        "cli.success_rate",
        parked=driven.count("parked"),
        runs=len(driven.endings),
        rate=driven.success_rate,
        low=low,
        high=high,
    )


def _lines(driven: "Drive") -> Iterator[tuple[str, str]]:
    from trajopt.simulation.driving.runs import outcomes_of

    given, endings = driven.options, driven.endings
    failures = [name for name in outcomes_of(driven.scenario.car) if name != "parked"]
    counts = (Message(f"count.{name}", count=driven.count(name)) for name in failures)
    yield Message("cli.failures"), join(counts, "comma")
    yield Message("cli.control"), Message("cli.open_loop" if given.open_loop else "cli.closed_loop")
    yield row("steering", lag=given.lag, delay=given.delay, bias=given.steering_error_deg)
    if not given.open_loop:  # which measures nothing
        yield row("noise", position=given.position_noise, heading=given.heading_noise_deg)
    if given.start_error or given.start_error_deg:
        yield row("start_error", position=given.start_error, heading=given.start_error_deg)
    yield from _plan_lines(driven)
    if finished := [ending for ending in endings if ending.contact is None]:
        offsets = [ending.position_error for ending in finished]
        turns = [abs(math.degrees(ending.error.theta)) for ending in finished]
        usual = Message("cli.median_error", distance=median(offsets), angle=median(turns))
        worst = Message("cli.worst_error", distance=max(offsets), angle=max(turns))
        note = Message("cli.runs_without_contact") * (len(finished) < len(endings))
        yield Message("cli.final_error"), join([usual, worst]) + note
    if gaps := [ending.clearance for ending in endings if ending.clearance is not None]:
        yield row("least_clearance", median=median(gaps), worst=min(gaps))
    if touches := Counter(touch(ending.contact) for ending in endings if ending.contact):
        [(commonest, count)] = touches.most_common(1)
        yield row("commonest_contact", contact=commonest, count=count, total=touches.total())


def _plan_lines(driven: "Drive") -> Iterator[tuple[str, str]]:
    """Which plan was driven, beside the solution that it stands in for."""
    plan = driven.plan
    text = Message(
        "cli.plan_summary", duration=plan.trajectory.duration, changes=driven.gear_changes
    )
    yield Message("cli.plan"), text + Message("cli.no_reserve") * (not plan.has_reserve)
    if plan.has_reserve and plan.solved_duration is not None:
        yield row(
            "without_reserve", duration=plan.solved_duration, changes=plan.solved_gear_changes
        )
    yield Message("cli.reserve"), _reserve(plan.kept) if plan.has_reserve else term("word", "none")
    if plan.kept != plan.wanted:
        yield row("reserve_wanted", reserve=_reserve(plan.wanted))
    if plan.cut_short:
        yield row("cut_short", limit=driven.problem.time_limit)


def _reserve(reserve: "Reserve") -> str:
    margin = Message("cli.slot_margin", margin=reserve.margin) if reserve.margin else ""
    return Message(
        "cli.reserve_kept",
        steering=math.degrees(reserve.steering),
        rate=math.degrees(reserve.steering_rate),
        clearance=reserve.clearance,
        margin=margin,
    )
