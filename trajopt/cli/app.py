"""The `trajopt` command. Each module of this package adds its commands with `@app.command()`."""

from typing import Annotated

import typer

from trajopt.version import __version__

app = typer.Typer(
    name="trajopt",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 success, 1 not verified, 2 bad input, 130 interrupted.",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"trajopt {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find, optimize and verify parking trajectories.

    Start with `trajopt new parallel`, then `trajopt solve parallel.toml`.
    """
