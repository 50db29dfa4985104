"""`trajopt occupancy`."""

from typing import Annotated

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFile, takes_options
from trajopt.apps.cli.common.studying import StudyOptions


@app.command()
@takes_options
def occupancy(
    file: ProblemFile,
    options: StudyOptions,
    draws: Annotated[int, typer.Option(metavar="N", help="help.occupancy.draws")] = 30,
    free: Annotated[float | None, typer.Option(metavar="P", help="help.occupancy.free")] = None,
) -> None:
    """Draw a car park's free slots at random, and park in the best of them each time."""
    problem, home = options.load(file)

    options.run(home / studies.folder_name("occupancy"), studies.occupancy, problem, draws, free)
