"""The language of the terminal: how it is chosen, and typer's help and errors in it."""

import difflib
import inspect
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, get_args, get_origin

from trajopt.wording import LANGUAGES, Language, Message, join, known_as, say, worded
from trajopt.wording.causes import pydantic_message

VARIABLE = "TRAJOPT_LANG"
HELP_VALUES: dict[str, str] = {}
"""What fills the placeholders of the entries `help.*`. The module of each option adds its own."""
_TYPER_TEXTS = (
    "DEFAULT_STRING",
    "ENVVAR_STRING",
    "REQUIRED_LONG_STRING",
    "ARGUMENTS_PANEL_TITLE",
    "OPTIONS_PANEL_TITLE",
    "COMMANDS_PANEL_TITLE",
)
_language: Language = "en"


def language() -> Language:
    """Give the language of the terminal."""
    return _language


def spoken(text: str) -> str:
    """Give a message in the language of the terminal."""
    return worded(text, _language)


def with_lang_after_command(arguments: list[str]) -> list[str]:
    """Turn `--lang zh solve ...` into `solve --lang zh ...`, so that the command gets it."""
    first = arguments[0] if arguments else ""
    count = 2 if first == "--lang" else 1 if first.startswith("--lang=") else 0
    option, rest = arguments[:count], arguments[count:]
    if option and rest and not rest[0].startswith("-"):
        return [rest[0], *option, *rest[1:]]
    return arguments


def chosen_language(arguments: list[str]) -> Language:
    """Give the language asked for. It is needed before typer runs, for its help and errors."""
    asked = os.environ.get(VARIABLE)
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before == "--lang" or word.startswith("--lang="):
            asked = word.removeprefix("--lang=")
    return next((lang for lang in LANGUAGES if lang == asked), "en")


@contextmanager
def in_chosen_language(arguments: list[str]) -> Iterator[None]:
    """Within the block, the terminal speaks the language that the arguments ask for."""
    global _language
    if (lang := chosen_language(arguments)) == "en":
        yield
        return
    from typer import rich_utils

    settings = vars(rich_utils)
    changes = {name: say(f"help.typer.{name.lower()}", lang, value="{}") for name in _TYPER_TEXTS}
    before = {name: settings[name] for name in (*changes, "Markdown")}
    settings.update(changes, Markdown=_folding_markdown())
    _language = lang
    try:
        yield
    finally:
        _language = "en"
        settings.update(before)


def _folding_markdown() -> type:
    """Chinese has no spaces to break a line at, so typer's help would cut it short with `…`."""
    from rich.markdown import Markdown

    class Folding(Markdown):
        def __rich_console__(self, console: Any, options: Any) -> Any:
            return super().__rich_console__(console, options.update(overflow="fold"))

    return Folding


def word_help(command: Any, context: Any) -> None:
    """Put a command's help into words. Its parameters give their `help` and panel as keys."""
    command.help = say(f"help.{command.name}.about", _language)
    for owner in (command, *command.params):
        for name in ("help", "epilog", "rich_help_panel"):
            if isinstance(key := getattr(owner, name, None), str) and key.startswith("help."):
                setattr(owner, name, say(key, _language, **HELP_VALUES))
    if _language != "en":
        command.get_help_option(context).help = say("help.typer.help", _language)
        command.get_usage = lambda context: say(
            "help.typer.usage",
            _language,
            line=" ".join([context.command_path, *command.collect_usage_pieces(context)]),
        )


def usage_message(error: Any, group: Any, asked: list[str]) -> str:
    """Give one of typer's errors as a message. `asked` is the command's name and what follows.

    Its releases keep their classes of errors in different places, so these go by name.
    """
    kind, text = type(error).__name__, error.format_message()
    if kind == "NoSuchOption":
        message = Message("cli.usage.no_option", option=error.option_name)
        return message + _meant(sorted(error.possibilities or ()))
    if kind == "BadOptionUsage":
        parameters = (p for command in (group, *group.commands.values()) for p in command.params)
        flags = {name for p in parameters if getattr(p, "is_flag", False) for name in p.opts}
        if error.option_name in {*flags, "--help"}:
            return Message("cli.usage.takes_no_value", option=repr(error.option_name))
        return Message("cli.usage.needs_value", option=repr(error.option_name))
    if parameter := getattr(error, "param", None):
        name = repr(parameter.opts[0] if parameter.opts[0][0] == "-" else parameter.metavar)
        if kind == "MissingParameter":
            return Message(f"cli.usage.missing.{parameter.param_type_name}", name=name)
        return Message("cli.usage.invalid", name=name, reason=_invalid(error))
    if kind != "UsageError":
        return str(text)
    if not asked:
        return Message("cli.usage.missing.command")
    if (command := group.commands.get(asked[0])) is None:
        close = map(repr, difflib.get_close_matches(asked[0], group.commands))
        return Message("cli.usage.no_command", name=repr(asked[0])) + _meant([*close])
    extra = command.make_context(asked[0], asked[1:], allow_extra_args=True).args
    return Message("cli.usage.extra", arguments=" ".join(extra))


def _meant(names: list[str]) -> str:
    return Message("cli.usage.meant", names=", ".join(names)) * bool(names)


def _invalid(error: Any) -> str:
    """Say what a value should have been. Newer releases of typer leave the check to pydantic."""
    parameter = inspect.signature(error.ctx.command.callback).parameters[error.param.name]
    choices = [*map(repr, _literals(parameter.annotation))]
    if hasattr(error.__cause__, "errors"):
        fault = error.__cause__.errors()[0]
        if not choices:
            return pydantic_message(fault)
        return Message("cli.usage.not_choice", value=repr(fault["input"]), known=", ".join(choices))
    if choices:
        return Message("library.pydantic.literal_error", expected=join(choices, "or"))
    kind = getattr(error.param, "type", None)
    return known_as(error.message, f"cli.usage.type.{getattr(kind, 'name', '')}")


def _literals(annotation: object) -> list[object]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [value for inner in get_args(annotation) for value in _literals(inner)]
