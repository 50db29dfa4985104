"""The language of the terminal: how it is chosen, and typer's help and errors in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from trajopt.wording import LANGUAGES, Language
from trajopt.wording.messages import entries, keep, language, speaking, translate

VARIABLE = "TRAJOPT_LANG"
_TYPER_TEXTS = (
    "DEFAULT_STRING",
    "ENVVAR_STRING",
    "REQUIRED_LONG_STRING",
    "ARGUMENTS_PANEL_TITLE",
    "OPTIONS_PANEL_TITLE",
    "COMMANDS_PANEL_TITLE",
)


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
    with speaking(chosen_language(arguments)):
        if language() == "en":
            yield
            return
        from typer import rich_utils

        files = [Path(word) for word in arguments if " " in word or Path(word).suffix]
        keep(name for file in files for name in (str(file), file.name, file.stem))
        settings, known = vars(rich_utils), entries(language())
        changes = {name: known.get(settings[name], settings[name]) for name in _TYPER_TEXTS}
        before = {name: settings[name] for name in (*changes, "Markdown")}
        settings.update(changes, Markdown=_folding_markdown())
        try:
            yield
        finally:
            settings.update(before)


def _folding_markdown() -> type:
    """Chinese has no spaces to break a line at, so typer's help would cut it short with `…`."""
    from rich.markdown import Markdown

    class Folding(Markdown):
        def __rich_console__(self, console: Any, options: Any) -> Any:
            return super().__rich_console__(console, options.update(overflow="fold"))

    return Folding


def translate_help(command: Any, parameters: list[Any]) -> None:
    """Translate the help of one of typer's commands, and of its parameters."""
    for owner in (command, *parameters):
        for name in ("help", "epilog", "rich_help_panel"):
            if isinstance(text := getattr(owner, name, None), str):
                paragraphs = (" ".join(part.split()) for part in text.split("\n\n"))
                setattr(owner, name, "\n\n".join(map(translate, paragraphs)))
    usage = command.get_usage
    command.get_usage = lambda context: translate(usage(context))
