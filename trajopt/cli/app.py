"""The `trajopt` command. Each module of this package adds its commands with `@app.command()`."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from trajopt.version import __version__


class _Commands(TyperGroup):
    """Typer's help would show `<bool>` beside each flag, as if it took a value."""

    def make_context(self, info_name: Any, args: Any, parent: Any = None, **extra: Any) -> Any:
        for command in (self, *self.commands.values()):
            context = command.context_class(command, **self.context_settings)
            for parameter in command.get_params(context):
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
        return super().make_context(info_name, args, parent, **extra)


app = typer.Typer(
    name="trajopt",
    cls=_Commands,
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
