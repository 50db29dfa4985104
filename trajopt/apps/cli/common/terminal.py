"""The terminal. Markup is off, so users' text stays text; style with `rich.text.Text`."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import progress
from rich.console import Console
from rich.text import Text

from trajopt.apps.cli.common.exits import INTERRUPTED
from trajopt.apps.cli.common.language import language, spoken
from trajopt.files.atomic import WRITING
from trajopt.wording import Message, join, message_of, say

if TYPE_CHECKING:
    from trajopt.core.deadline import Progress


class _Console(Console):
    """Prints in the terminal's language. A `Text` or a table must be built from `spoken` words."""

    def print(self, *objects: Any, **options: Any) -> None:
        super().print(*(spoken(o) if isinstance(o, str) else o for o in objects), **options)


class _Description(progress.ProgressColumn):
    def render(self, task: progress.Task) -> Text:
        return Text(spoken(task.description), no_wrap=True)


console = _Console(markup=False, highlight=False, emoji=False)
"""For results: standard output."""
messages = _Console(markup=False, highlight=False, emoji=False, stderr=True)
"""For errors, notes and progress: standard error."""


QUIET_SECONDS = 1.0  # a solve that is over sooner shows no progress
_STAGES = {"search": "cli.searching", "screen": "cli.comparing", "refine": "cli.refining"}


class _Notes(logging.Handler):
    """Prints each message of a log."""

    def emit(self, record: logging.LogRecord) -> None:
        messages.print(record.msg, soft_wrap=True)


class _Compiling(logging.Handler):
    """Says that compiling has begun, and then every few seconds how far it has come."""

    count, shown = 0, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        if not self.count:
            messages.print(Message("cli.compiling"))
            self.shown = record.created
        elif record.created > self.shown + 5:
            messages.print("  " + Message("cli.compiled", count=self.count), style="dim")
            self.shown = record.created
        self.count += 1


def following(name: str) -> "Callable[[Progress], None]":
    """Give a follower for a solve, which prints its stage and best cost at most once a second."""
    last_line, next_time = "", QUIET_SECONDS

    def follow(now: "Progress") -> None:
        nonlocal last_line, next_time
        best = "" if now.best_cost is None else Message("cli.best_cost", cost=now.best_cost)
        line = join([name, Message(_STAGES[now.stage]) + best], "colon")
        if now.seconds >= next_time and line != last_line:
            messages.print(
                Message("cli.with_seconds", line=line, seconds=now.seconds),
                style="dim",
                soft_wrap=True,
            )
            last_line, next_time = line, now.seconds + QUIET_SECONDS

    return follow


logging.getLogger("trajopt.saving").addHandler(_Notes())


def show_title(name: str, outcome: str | Text) -> None:
    """Print the line that opens a command's output: the problem's name, and how it went."""
    outcome = spoken(outcome) if isinstance(outcome, str) else outcome
    title = Text.assemble((spoken(name), "bold"), say("joint.colon", language()), outcome)
    console.print(title, soft_wrap=True)


def show_error(error: Exception) -> None:
    """Print an error on standard error."""
    label = Text(spoken(Message("cli.error")), "bold red")
    messages.print(label, message_of(error), sep="", soft_wrap=True)


def progress_bar() -> progress.Progress:
    """Give a bar that shows only on a terminal, and leaves nothing behind."""
    return progress.Progress(
        _Description(),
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
            own = _Console(stderr=True)
            own.show_cursor()
            own.print("\n" + Message("cli.interrupted"))
        finally:
            os._exit(INTERRUPTED)


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Within the block, say so if this process or a worker has to compile."""
    log = logging.getLogger("trajopt.compiling")
    level, announcer = log.level, _Compiling()
    log.setLevel(logging.INFO)
    log.addHandler(announcer)
    try:
        yield
    finally:
        log.removeHandler(announcer)
        log.setLevel(level)
