"""`trajopt export`: write a result's swept path for a CAD program."""

from pathlib import Path
from typing import Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.language import HELP_VALUES
from trajopt.apps.cli.common.options import LangOption
from trajopt.apps.cli.common.terminal import console
from trajopt.problem.units import UNITS, UnitName
from trajopt.wording import Message, bad_input

HELP_VALUES["units"] = ", ".join(UNITS)


@app.command()
def export(
    saved: Annotated[Path, typer.Argument(metavar="RESULT", help="help.export.saved")],
    units: Annotated[
        UnitName | None, typer.Option(metavar="UNIT", help="help.export.units")
    ] = None,
    lang: LangOption = "en",
) -> None:
    """Write the envelopes, wheel tracks, outlines and notes as DXF, in the map's coordinates."""
    from trajopt.apps.cli.common.saved import load_saved
    from trajopt.figures.cad import SWEPT_PATH, swept_path_dxf
    from trajopt.files.outputs import add_to_output
    from trajopt.result import Result

    folder, result = load_saved(saved)
    if not isinstance(result, Result) or result.trajectory is None:
        raise bad_input("cli.holds_no_solved", file=folder)
    contents = {SWEPT_PATH: swept_path_dxf(result, units, lang)}
    [file] = add_to_output(folder, "result", contents, result.provenance)
    console.print(Message("cli.wrote", picture=file), soft_wrap=True)
