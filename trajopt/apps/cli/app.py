"""The `trajopt` command. Each module of this package adds its commands with `@app.command()`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from trajopt.apps.cli.common.exits import BAD_INPUT
from trajopt.apps.cli.common.language import (
    VARIABLE,
    language,
    usage_message,
    with_lang_after_command,
    word_help,
)
from trajopt.apps.cli.common.terminal import messages, show_error
from trajopt.version import __version__
from trajopt.wording import Message


class _Commands(TyperGroup):
    """Words typer's help and errors, and hides the `<bool>` that its help shows beside a flag."""

    _asked: list[str]  # the command's name, and what follows it

    def make_context(self, info_name: Any, args: Any, parent: Any = None, **extra: Any) -> Any:
        for command in (self, *self.commands.values()):
            context = command.context_class(command, **self.context_settings)
            for parameter in command.get_params(context):
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
            word_help(command, context)
        self._asked = []
        with self._wording_errors():
            return super().make_context(info_name, with_lang_after_command(args), parent, **extra)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        self._asked = list(args)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with self._wording_errors():
            return super().invoke(ctx)

    @contextmanager
    def _wording_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            is_usage = hasattr(error, "format_message") and "Help" not in type(error).__name__
            if language() == "en" or not is_usage:
                raise
            show_error(Exception(usage_message(error, self, self._asked)))
            command = getattr(getattr(error, "ctx", None), "command_path", "trajopt")
            messages.print(Message("cli.see_help", command=command), style="dim")
            raise typer.Exit(BAD_INPUT) from None


app = typer.Typer(
    name="trajopt",
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="help.exit_status",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"trajopt {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="help.trajopt.version"
        ),
    ] = False,
    lang: Annotated[Literal["en", "zh"], typer.Option(help="help.lang", envvar=VARIABLE)] = "en",
) -> None:
    """Find, optimize and verify parking trajectories."""
