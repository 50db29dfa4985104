"""`trajopt region`."""

from typing import Annotated, Literal

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFile, takes_options
from trajopt.apps.cli.common.studying import StudyOptions
from trajopt.wording import bad_input

Axis = Annotated[str | None, typer.Option(metavar="START:STOP:STEP", help="help.region.axis")]


@app.command()
@takes_options
def region(
    file: ProblemFile,
    options: StudyOptions,
    headings: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="help.region.headings")
    ] = None,
    x: Axis = None,
    y: Axis = None,
    cells: Annotated[int, typer.Option(metavar="N", help="help.region.cells")] = 2000,
    by: Annotated[
        Literal["gear-changes", "cost"], typer.Option(help="help.region.by")
    ] = "gear-changes",
    optimize: Annotated[bool, typer.Option("--optimize", help="help.region.optimize")] = False,
) -> None:
    """Map the start positions from which the car can park."""
    if options.planner not in (None, "rrt-star"):
        raise bad_input("cli.region_planner", "--planner")
    problem, home = options.load(file)

    folder = home / studies.folder_name("region")
    how = {"by": by.replace("-", "_"), "optimize": optimize}
    options.run(folder, studies.region, problem, headings, x=x, y=y, cells=cells, **how)
