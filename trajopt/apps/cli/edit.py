"""`trajopt edit`."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.language import VARIABLE
from trajopt.apps.cli.common.terminal import console
from trajopt.errors import ProblemError


@app.command()
def edit(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="PROBLEM",
            help="A `.toml` problem file, which may be new. Leave it out to choose an example.",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any that is free.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    lang: Annotated[
        Literal["en", "zh"] | None,
        typer.Option(help="By default, the browser's language.", envvar=VARIABLE),
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="Save results under this folder.")
    ] = Path("results"),
) -> None:
    """Draw a problem in the browser, and watch it solve as you edit."""
    from trajopt.apps.editor.server import Server
    from trajopt.apps.editor.session import Session

    if file is not None and file.suffix.lower() != ".toml":
        raise ProblemError(
            f"{file}: the editor opens a .toml file. For a map or a TPCAP case, write one that "
            f'has it as its [map] or says include = "{file.name}".'
        )
    server = Server(port)
    session = Session(file, Path(), output, lang)
    console.print(f"The editor is at {server.url}", soft_wrap=True)
    console.print("Press Ctrl-C here to stop it.", style="dim")
    if not no_browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run(session)
