"""The terminal. Markup is off, so users' text stays text; style with `rich.text.Text`."""

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

console = Console(markup=False, highlight=False, emoji=False)
"""For results: standard output."""
messages = Console(markup=False, highlight=False, emoji=False, stderr=True)
"""For errors, notes and progress: standard error."""


def show_error(error: Exception) -> None:
    messages.print(Text.assemble(("Error: ", "bold red"), str(error)), soft_wrap=True)


def progress_bar() -> Progress:
    """A bar that shows only on a terminal, and leaves nothing behind."""
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=messages,
        transient=True,
        disable=not messages.is_terminal,
    )


def compile_if_needed() -> None:
    """Compile the kernels now if this is the first run, and say so."""
    from trajopt import pipeline

    if not pipeline.is_compiled():
        messages.print("Compiling for this computer. Only the first run needs this.", style="dim")
        pipeline.compile_kernels()
