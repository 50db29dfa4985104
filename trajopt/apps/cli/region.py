"""`trajopt region`."""

from typing import Annotated, Literal

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFile, takes_options
from trajopt.apps.cli.common.studying import StudyOptions
from trajopt.errors import ProblemError

Axis = Annotated[
    str | None,
    typer.Option(metavar="START:STOP:STEP", help="By default, the ground about the manoeuvre."),
]


@app.command()
@takes_options
def region(
    file: ProblemFile,
    options: StudyOptions,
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

    folder = home / studies.folder_name("region")
    how = {"by": by.replace("-", "_"), "optimize": optimize}
    options.run(folder, studies.region, problem, headings, x=x, y=y, cells=cells, **how)
