"""`trajopt drive`."""

import math
from collections import Counter
from statistics import median
from typing import TYPE_CHECKING, Annotated

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import CommonOptions, ProblemFile, takes_options
from trajopt.apps.cli.common.simulating import Delay, Number, driving, named_as_options, touch
from trajopt.apps.cli.common.summaries import labelled
from trajopt.apps.cli.common.terminal import console, exit_on_interrupt, progress_bar, show_title

if TYPE_CHECKING:
    from trajopt.simulation.driving.tracking.drives import Drive
    from trajopt.simulation.driving.tracking.reserve import Reserve


@app.command()
@takes_options
def drive(
    file: ProblemFile,
    options: CommonOptions,
    runs: Annotated[int | None, driving("How often to drive. Default 100.", "N")] = None,
    lag: Annotated[Number, driving("The steering's time constant. Default 0.2.", "SECONDS")] = None,
    delay: Delay = None,
    steering_error_deg: Annotated[
        Number, driving("Each run's road-wheel bias is within ± this. Default 1.", "DEGREES")
    ] = None,
    position_noise: Annotated[
        Number, driving("Standard deviation of measured positions. Default 0.02.", "METRES")
    ] = None,
    heading_noise_deg: Annotated[
        Number, driving("Of measured headings. Default: position noise / wheelbase.", "DEGREES")
    ] = None,
    start_error: Annotated[
        Number, driving("The start is off by up to this, along and across. Default 0.", "METRES")
    ] = None,
    start_error_deg: Annotated[
        Number, driving("The start heading is off by up to this. Default 0.", "DEGREES")
    ] = None,
    open_loop: Annotated[
        bool, driving("Replay the plan's commands, with no feedback.", None, "--open-loop")
    ] = False,
    reserve: Annotated[
        Number, driving("Scales the plan's reserve; 0 plans without one. Default 1.", "FACTOR")
    ] = None,
) -> None:
    """Drive the plan many times, in a car with slow steering and noisy sensors.

    Writes `runs.csv`, `drive.json` and `figures/` to `DIR/<file stem>/drive/`.
    """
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
            task = bar.add_task(f"Driving {file.name}", total=total)
            driven = practice.drive(
                problem, folder=folder, on_run=lambda: bar.advance(task), **given
            )
        show_title(problem.name, _rate(driven))
        console.print(labelled(_lines(driven) | {"Files": str(folder)}), soft_wrap=True)
        options.save_figures(driven, folder)


def _rate(driven: "Drive") -> str:
    low, high = driven.interval
    return (
        f"parked in {driven.count('parked')} of {len(driven.endings)} runs, "
        f"{driven.success_rate:.1%} (95% interval {low:.1%} to {high:.1%})"
    )


def _lines(driven: "Drive") -> dict[str, str]:
    from trajopt.simulation.driving.runs import outcomes_of

    given, endings = driven.options, driven.endings
    failures = [name for name in outcomes_of(driven.scenario.car) if name != "parked"]
    lines = {
        "Failures": ", ".join(f"{driven.count(name)} {name}" for name in failures),
        "Control": "open loop" if given.open_loop else "time-varying LQR with a Kalman filter",
        "Steering": f"lag {given.lag:g} s, delay {given.delay:g} s, "
        f"bias within {given.steering_error_deg:g} deg",
    }
    if not given.open_loop:  # which measures nothing
        lines["Noise"] = f"{given.position_noise:.3g} m, {given.heading_noise_deg:.2g} deg"
    if given.start_error or given.start_error_deg:
        lines["Start error"] = f"within {given.start_error:g} m, {given.start_error_deg:g} deg"
    lines |= _plan_lines(driven)
    if finished := [ending for ending in endings if ending.contact is None]:
        offsets = [ending.position_error for ending in finished]
        turns = [abs(math.degrees(ending.error.theta)) for ending in finished]
        lines["Final error"] = (
            f"median {median(offsets):.3f} m, {median(turns):.2f} deg; "
            f"worst {max(offsets):.3f} m, {max(turns):.2f} deg"
        ) + (" (runs without contact)" if len(finished) < len(endings) else "")
    if gaps := [ending.clearance for ending in endings if ending.clearance is not None]:
        lines["Least clearance"] = f"median {median(gaps):.3f} m, worst {min(gaps):.3f} m"
    if touches := Counter(touch(ending.contact) for ending in endings if ending.contact):
        [(commonest, count)] = touches.most_common(1)
        lines["Commonest contact"] = f"{commonest} ({count} of {touches.total()})"
    return lines


def _plan_lines(driven: "Drive") -> dict[str, str]:
    """Which plan was driven, beside the solution that it stands in for."""
    plan = driven.plan
    lines = {"Plan": f"{plan.trajectory.duration:.2f} s, gear changes: {driven.gear_changes}"}
    if not plan.has_reserve:
        lines["Plan"] += "; the solution as it is"
    elif plan.solved_duration is not None:
        lines["Without reserve"] = (
            f"{plan.solved_duration:.2f} s, gear changes: {plan.solved_gear_changes}; "
            "drive that with --reserve 0"
        )
    lines["Reserve"] = _reserve(plan.kept) if plan.has_reserve else "none"
    if plan.kept != plan.wanted:
        lines["Reserve wanted"] = (
            f"{_reserve(plan.wanted)}; reduced, as no comparable plan was found"
        )
    if plan.cut_short:
        lines["Cut short"] = f"planning stopped at time_limit, {driven.problem.time_limit:g} s"
    return lines


def _reserve(reserve: "Reserve") -> str:
    margin = f", slot margin {reserve.margin:.3f} m" if reserve.margin else ""
    return (
        f"steering {math.degrees(reserve.steering):.1f} deg, "
        f"rate {math.degrees(reserve.steering_rate):.1f} deg/s, "
        f"clearance {reserve.clearance:.3f} m{margin}"
    )
