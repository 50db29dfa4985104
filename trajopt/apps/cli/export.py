"""`trajopt export`: write a result's swept path for a CAD program."""

from pathlib import Path
from typing import Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.options import LangOption
from trajopt.apps.cli.common.terminal import console
from trajopt.errors import ProblemError
from trajopt.problem.units import UNITS, UnitName

SWEPT_PATH = "swept-path.dxf"


@app.command()
def export(
    saved: Annotated[Path, typer.Argument(metavar="RESULT", help="The folder of a solve.")],
    units: Annotated[
        UnitName | None,
        typer.Option(metavar="UNIT", help=f"{', '.join(UNITS)}. By default the map's, or m."),
    ] = None,
    lang: LangOption = "en",
) -> None:
    """Write the swept area, wheel tracks and outlines as DXF, in the map's own coordinates."""
    from trajopt.apps.cli.common.saved import load_saved
    from trajopt.figures.cad import swept_path_dxf
    from trajopt.files.outputs import add_to_output
    from trajopt.result import Result

    folder, result = load_saved(saved)
    if not isinstance(result, Result) or result.trajectory is None:
        raise ProblemError(f"{folder}: holds no solved trajectory. Give the folder of a solve.")
    contents = {SWEPT_PATH: swept_path_dxf(result, units, lang)}
    [file] = add_to_output(folder, "result", contents, result.provenance)
    console.print(f"Wrote {file}", soft_wrap=True)
