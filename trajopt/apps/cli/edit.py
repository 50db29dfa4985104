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
from trajopt.wording import Message, bad_input


@app.command()
def edit(
    file: Annotated[Path | None, typer.Argument(metavar="PROBLEM", help="help.edit.file")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="help.edit.port")] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="help.edit.no_browser")] = False,
    lang: Annotated[
        Literal["en", "zh"] | None, typer.Option(help="help.edit.lang", envvar=VARIABLE)
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="help.edit.output")
    ] = Path("results"),
) -> None:
    """Draw a problem in the browser, and watch it solve as you edit."""
    from trajopt.apps.editor.server import Server
    from trajopt.apps.editor.session import Session

    if file is not None and file.suffix.lower() != ".toml":
        raise bad_input("cli.editor_opens_toml", name=file.name, file=file)
    server = Server(port)
    session = Session(file, Path(), output, lang)
    console.print(Message("cli.editor_address", url=server.url), soft_wrap=True)
    console.print(Message("cli.press_ctrl_c"), style="dim")
    if not no_browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run(session)
