"""The terminal. Markup is off, so users' text stays text; style with `rich.text.Text`."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console
from rich.text import Text

from trajopt.cli import INTERRUPTED
from trajopt.files.atomic import WRITING

console = Console(markup=False, highlight=False, emoji=False)
"""For results: standard output."""
messages = Console(markup=False, highlight=False, emoji=False, stderr=True)
"""For errors, notes and progress: standard error."""


class _Notes(logging.Handler):
    """Prints each message of a log, or with `instead` only that text, once."""

    def __init__(self, instead: str = "") -> None:
        super().__init__()
        self._instead, self._has_printed = instead, False

    def emit(self, record: logging.LogRecord) -> None:
        if not (self._instead and self._has_printed):
            messages.print(self._instead or record.getMessage(), soft_wrap=True)
        self._has_printed = True


logging.getLogger("trajopt.saving").addHandler(_Notes())


def show_title(name: str, outcome: str | Text) -> None:
    """Print the line that opens a command's output: the problem's name, and how it went."""
    console.print(Text.assemble((name, "bold"), ": ", outcome), soft_wrap=True)


def show_error(error: Exception) -> None:
    """Print an error on standard error."""
    messages.print(Text.assemble(("Error: ", "bold red"), str(error)), soft_wrap=True)


def progress_bar() -> progress.Progress:
    """Give a bar that shows only on a terminal, and leaves nothing behind."""
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=messages,
        transient=True,
        disable=not messages.is_terminal,
    )


@contextmanager
def exit_on_interrupt() -> Iterator[None]:
    """Within the block, Ctrl-C ends the process as soon as no file is being written.

    An exception would not do: the compiler and IPOPT swallow it, and Python raises it only after
    a call into them returns. So the signal wakes a thread. Not for blocks that own processes.
    """
    listener, sender = socket.socketpair()
    sender.setblocking(False)

    def watch() -> None:
        with listener:
            while number := listener.recv(1):
                if number[0] == signal.SIGINT:
                    _exit_interrupted()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    # The handler must not wait: it may run inside an import, whose lock the watcher needs.
    handler = signal.signal(signal.SIGINT, lambda number, frame: None)
    wakeup = signal.set_wakeup_fd(sender.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(wakeup)
        signal.signal(signal.SIGINT, handler)
        sender.close()
        watcher.join()


def _exit_interrupted() -> None:
    with WRITING:
        try:
            # A console of its own, since the interrupted code may hold the lock of `messages`.
            own = Console(stderr=True)
            own.show_cursor()
            own.print("\nInterrupted.")
        finally:
            os._exit(INTERRUPTED)


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Within the block, say so once if this process or a worker has to compile."""
    log = logging.getLogger("trajopt.compiling")
    level, announcer = log.level, _Notes("Compiling for this computer. Later runs reuse this.")
    log.setLevel(logging.INFO)
    log.addHandler(announcer)
    try:
        yield
    finally:
        log.removeHandler(announcer)
        log.setLevel(level)
