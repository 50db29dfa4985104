"""The `trajopt` command. Each module of this package adds its commands with `@app.command()`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from trajopt.apps.cli.common.exits import BAD_INPUT
from trajopt.apps.cli.common.language import VARIABLE, translate_help, with_lang_after_command
from trajopt.apps.cli.common.terminal import messages, show_error
from trajopt.version import __version__
from trajopt.wording.messages import language

LANG_HELP = "The language of messages, figures and tables."


@contextmanager
def _translating_usage_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # typer's releases keep their class of errors in different places
        is_usage = hasattr(error, "format_message") and "Help" not in type(error).__name__
        if language() == "en" or not is_usage:
            raise
        show_error(Exception(error.format_message()))  # type: ignore[attr-defined]
        command = getattr(getattr(error, "ctx", None), "command_path", "trajopt")
        messages.print(f"Run `{command} -h` for help.", style="dim")
        raise typer.Exit(BAD_INPUT) from None


class _Commands(TyperGroup):
    """Translates typer's texts, and hides the `<bool>` that its help shows beside each flag."""

    def make_context(self, info_name: Any, args: Any, parent: Any = None, **extra: Any) -> Any:
        for command in (self, *self.commands.values()):
            context = command.context_class(command, **self.context_settings)
            parameters = command.get_params(context)
            for parameter in parameters:
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
            if language() != "en":
                translate_help(command, parameters)
        with _translating_usage_errors():
            return super().make_context(info_name, with_lang_after_command(args), parent, **extra)

    def invoke(self, ctx: Any) -> Any:
        with _translating_usage_errors():
            return super().invoke(ctx)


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
    lang: Annotated[Literal["en", "zh"], typer.Option(help=LANG_HELP, envvar=VARIABLE)] = "en",
) -> None:
    """Find, optimize and verify parking trajectories.

    Start with `trajopt new parallel`, then `trajopt solve parallel.toml`.
    """
