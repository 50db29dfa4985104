"""`trajopt traffic`."""

from typing import Annotated

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFile, takes_options
from trajopt.apps.cli.common.studying import StudyOptions


@app.command()
@takes_options
def traffic(
    file: ProblemFile,
    options: StudyOptions,
    runs: Annotated[int, typer.Option(metavar="N", help="help.traffic.runs")] = 30,
) -> None:
    """Park while other cars arrive and leave, and choose again as the free slots change."""
    problem, home = options.load(file)

    options.run(home / studies.folder_name("traffic"), studies.traffic, problem, runs)
