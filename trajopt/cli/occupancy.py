"""`trajopt occupancy`."""

from typing import Annotated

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


@app.command()
@takes_options
def occupancy(
    file: ProblemFile,
    options: Options,
    draws: Annotated[int, typer.Option(metavar="N", help="Random states of the car park.")] = 30,
    free: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="The chance that a slot is free. By default, as in the problem."
        ),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    timeout: TimeoutOption = None,
) -> None:
    """Draw a car park's free slots at random, and park in the best of them each time.

    Writes `table.csv`, `summary.csv` and `figures/` to `DIR/<file stem>/occupancy/`.
    """
    problem, home = options.load(file)

    from trajopt import studies
    from trajopt.studies.files import folder_name

    folder = home / folder_name("occupancy")
    with running(folder, workers, scheduler, timeout) as keywords:
        study = studies.occupancy(problem, draws, free, **keywords)
    present(study, folder, options)
