"""`trajopt region`."""

from typing import Annotated, Literal

import typer

from trajopt.cli.app import app
from trajopt.cli.common.options import Options, ProblemFile, takes_options
from trajopt.cli.common.studying import (
    SchedulerOption,
    TimeoutOption,
    WorkersOption,
    present,
    running,
)
from trajopt.errors import ProblemError

Axis = Annotated[
    str | None,
    typer.Option(metavar="START:STOP:STEP", help="By default, the ground about the manoeuvre."),
]


@app.command()
@takes_options
def region(
    file: ProblemFile,
    options: Options,
    headings: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,...",
            help="In degrees. By default the start's, or in a car park the aisle's.",
        ),
    ] = None,
    x: Axis = None,
    y: Axis = None,
    cells: Annotated[
        int, typer.Option(metavar="N", help="For each heading, without `--x` and `--y`.")
    ] = 2000,
    by: Annotated[
        Literal["gear-changes", "cost"],
        typer.Option(help="What each cell minimizes, and is coloured by."),
    ] = "gear-changes",
    optimize: Annotated[
        bool, typer.Option("--optimize", help="Optimize each cell's path too. Far slower.")
    ] = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    timeout: TimeoutOption = None,
) -> None:
    """Map the start positions from which the car can park.

    Writes `table.csv`, `summary.csv` and `figures/` to `DIR/<file stem>/region/`.
    """
    if options.planner not in (None, "rrt-star"):
        raise ProblemError(
            "--planner: a region is mapped with one RRT* tree. To map another planner, "
            "sweep start.x and start.y with --alone."
        )
    problem, home = options.load(file)

    from trajopt import studies
    from trajopt.studies.files import folder_name

    folder = home / folder_name("region")
    with running(folder, workers, scheduler, timeout) as keywords:
        study = studies.region(
            problem,
            headings,
            x=x,
            y=y,
            cells=cells,
            by="cost" if by == "cost" else "gear_changes",
            optimize=optimize,
            **keywords,
        )
    present(study, folder, options)
