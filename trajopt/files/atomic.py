"""Writing files so that a reader finds the old content or the new, and never a part."""

import signal
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from trajopt.errors import ProblemError

WRITING = threading.RLock()
"""Held while files change. Whoever ends the process abruptly takes it first."""


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends. For short blocks that change files."""
    with WRITING:
        previous = signal.getsignal(signal.SIGINT)
        if threading.current_thread() is not threading.main_thread() or previous is None:
            yield
            return
        held: list[int] = []
        signal.signal(signal.SIGINT, lambda number, frame: held.append(number))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
            if held:
                signal.raise_signal(signal.SIGINT)


def write_bytes(file: Path, data: bytes) -> None:
    """Replace `file` in one step, creating its folders."""
    draft = file.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    with uninterrupted(), _explained("write", file):
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(data)
            draft.replace(file)
        finally:
            with suppress(OSError):
                draft.unlink()


def write_text(file: Path, text: str) -> None:
    """As `write_bytes`. Line ends are kept as they are, on every system."""
    write_bytes(file, text.encode())


def remove(file: Path) -> None:
    """Delete `file` if it is there."""
    with _explained("remove", file), suppress(FileNotFoundError, NotADirectoryError):
        file.unlink()


def remove_all(files: Iterable[Path]) -> None:
    with uninterrupted():
        for file in files:
            remove(file)


def replace_all(outdated: Iterable[Path], contents: Mapping[Path, bytes]) -> None:
    """All that is old goes before anything new comes, so the files never mix two runs."""
    with uninterrupted():
        remove_all(outdated)
        for file, content in contents.items():
            write_bytes(file, content)


def move(file: Path, target: Path) -> None:
    """Rename `file`, creating the target's folders."""
    with _explained("move", file):
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)


@contextmanager
def _explained(verb: str, file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Choose another output folder with -o."
        if isinstance(error, PermissionError) and str(file) in (error.filename, error.filename2):
            remedy = "If Excel or another program has it open, close it there and try again."
        reason = error.strerror or error
        raise ProblemError(f"{file}: cannot {verb} this file ({reason}). {remedy}") from error
