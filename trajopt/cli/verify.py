"""`trajopt verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from trajopt.cli import NOT_VERIFIED, summaries
from trajopt.cli.app import app
from trajopt.cli.options import Options, ProblemFile, SetOption
from trajopt.cli.terminal import console, exit_on_interrupt
from trajopt.verdict import Verdict

if TYPE_CHECKING:
    from trajopt.scene.scenario import Scenario
    from trajopt.trajectory import Trajectory

TRAJECTORY_HELP = (
    "A CSV file with the columns t, x, y, theta, v and delta, in SI units and radians."
)
_HINTS = {
    "faulty rows": "A trajectory needs two or more rows of finite numbers, and t must increase.",
    "row gap": "Resample the trajectory, and keep a row wherever a control steps.",
    "integration steps": "The motion is too wild to follow. Is v in m/s, and delta in radians?",
    "proof steps": "The clearance is not proved: too many rows run too close to too many edges.",
}


@app.command()
def verify(
    file: ProblemFile,
    trajectory_file: Annotated[Path, typer.Argument(metavar="TRAJECTORY", help=TRAJECTORY_HELP)],
    fields: SetOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print verdict and metrics as JSON.")
    ] = False,
) -> None:
    """Judge anyone's trajectory against a problem, at every instant. Writes no file."""
    with exit_on_interrupt():
        from pydantic_core import to_json

        from trajopt.files.trajectories import read_trajectory

        scenario = Options(fields=fields).load(file)[0].scenario
        trajectory = read_trajectory(trajectory_file)

        from trajopt.metrics import measure
        from trajopt.verification import verify_trajectory

        verdict = verify_trajectory(scenario, trajectory)
        drivable = not {"faulty rows", "integration steps"} & {c.name for c in verdict.failures}
        metrics = measure(scenario, trajectory, verdict) if drivable else {}
        if as_json:
            report = {"passed": verdict.passed, "checks": verdict.checks, "metrics": metrics}
            typer.echo(to_json(report, indent=2, inf_nan_mode="strings").decode())
        else:
            console.print(summaries.check_table(verdict.checks), "")
            lines = summaries.metric_lines(metrics) | _places(scenario, trajectory)
            if drivable:
                console.print(summaries.labelled(lines), soft_wrap=True)
            _conclude(trajectory_file, verdict)
    raise typer.Exit(0 if verdict.passed else NOT_VERIFIED)


def _places(scenario: "Scenario", trajectory: "Trajectory") -> dict[str, str]:
    from trajopt.scene.scenario import SlotGoal
    from trajopt.verification import closest_approach, reached_goal

    lines = {}
    if least := closest_approach(scenario, trajectory):
        label = "Nearest to" if least.distance > 0 else "First touches"
        lines[label] = f"{least.name}, at t = {least.time:.3f} s"
    if isinstance(goal := reached_goal(scenario, trajectory), SlotGoal) and goal != scenario.goal:
        lines["Nearest free slot"] = goal.slot.name
    return lines


def _conclude(file: Path, verdict: Verdict) -> None:
    failed = [check.name for check in verdict.failures]
    status = summaries.status_text("rejected" if failed else "verified")
    reasons = f" ({', '.join(failed)})" if failed else ""
    console.print(Text.assemble(f"{file}: ", status, reasons), soft_wrap=True)
    for name in filter(_HINTS.__contains__, failed):
        console.print(_HINTS[name], soft_wrap=True)
