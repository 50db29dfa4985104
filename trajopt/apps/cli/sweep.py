"""`trajopt sweep`."""

import re
import unicodedata
from typing import Annotated

import typer

from trajopt import studies
from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import ProblemFile, takes_options
from trajopt.apps.cli.common.studying import StudyOptions
from trajopt.errors import ProblemError


@app.command()
@takes_options
def sweep(
    file: ProblemFile,
    options: StudyOptions,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="FIELD=VALUES",
            help="`layout.slot_length=6:8:0.25` (8 is included) or `clearance=0.1,0.2`. "
            "Give it twice for a grid. `drive.position_noise=0:0.2:0.05` varies a drive's error.",
        ),
    ],
    threshold: Annotated[
        bool,
        typer.Option(
            "--threshold", help="Also find the last value that each number of gear changes solves."
        ),
    ] = False,
    most_gear_changes: Annotated[
        int, typer.Option(metavar="N", help="Find thresholds for 0 to N gear changes.")
    ] = 3,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="STEP", help="Of a threshold. By default about 1% of the range."),
    ] = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="Use no neighbour's solution as a warm start.")
    ] = False,
    runs: Annotated[
        int, typer.Option(metavar="N", help="Simulated drives for each value of a drive's error.")
    ] = 100,
) -> None:
    """Solve a problem over a range of one or two of its fields.

    Writes `table.csv` and `figures/` to `DIR/<file stem>/sweep-<fields>/`.
    """
    axes = _axes(vary)
    problem, home = options.load(file)

    folder = home / studies.folder_name("sweep", axes)
    how = {"threshold": threshold, "most_gear_changes": most_gear_changes, "tolerance": tolerance}
    options.run(folder, studies.sweep, problem, axes, share=not alone, runs=runs, **how)


def _axes(texts: list[str]) -> dict[str, str]:
    axes: dict[str, str] = {}
    for text in texts:
        field, _, values = map(str.strip, unicodedata.normalize("NFKC", text).partition("="))
        if not (re.fullmatch(r"\w+(\.\w+)*", field) and values):
            raise ProblemError(
                f"--vary: {text!r} is not FIELD=VALUES. "
                "Write it as layout.slot_length=6:8:0.25 or clearance=0.1,0.2."
            )
        if field in axes:
            raise ProblemError(f"--vary: {field} is given twice. List all its values at once.")
        axes[field] = values
    return axes
