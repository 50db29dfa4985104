"""Changing several files of a folder as one step: all of them change, or none.

Under the folder's lock, the new files are first written to a staging folder. A journal then lists
the renames that swap them in, and deleting the journal completes the swap. So whoever finds a
journal knows that a swap broke off, and undoes it.
"""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import filelock

from trajopt.errors import WriteError
from trajopt.files.atomic import explained, move, retried, uninterrupted
from trajopt.wording import Message

STATE = ".trajopt"
LOCK, JOURNAL, STAGING = f"{STATE}/lock", f"{STATE}/journal", f"{STATE}/staging"
LOCK_TIMEOUT = 60.0  # s


class Rename(NamedTuple):
    """One step of a swap: two names within the folder, and the checksum of the file."""

    source: str
    target: str
    checksum: str | None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes and threads out of `folder`, and undo a swap that was killed."""
    with ExitStack() as held:
        with explained(folder):
            (folder / STATE).mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(filelock.FileLock(folder / LOCK, timeout=LOCK_TIMEOUT))
            except filelock.Timeout:
                raise WriteError(Message("files.still_saving"), file=folder) from None
        with uninterrupted():
            _undo(folder)
        yield


def swap(folder: Path, leaving: Mapping[str, str | None], coming: Mapping[str, bytes]) -> None:
    """Move the `leaving` files away and the `coming` files in. The caller holds the lock.

    `leaving` gives each file's new name, or `None` to delete it. All of them go before any new
    file comes, so the folder never mixes old and new. Raises `WriteError`, with nothing changed.
    """
    staging = f"{STAGING}/{uuid.uuid4().hex[:8]}"
    renames = [
        Rename(name, target or f"{staging}/old-{number}", file_checksum(folder / name))
        for number, (name, target) in enumerate(leaving.items())
    ]
    with uninterrupted():
        try:
            for number, (name, content) in enumerate(coming.items()):
                renames.append(Rename(f"{staging}/new-{number}", name, checksum(content)))
                with explained(folder / name):
                    _write(folder / renames[-1].source, content)
            with explained(folder):
                _write(folder / staging / "journal", json.dumps(renames).encode())
                move(folder / staging / "journal", folder / JOURNAL)
            for source, target, _ in renames:
                with explained(folder / (source if source in leaving else target)):
                    move(folder / source, folder / target)
            with explained(folder):
                retried((folder / JOURNAL).unlink)
        finally:
            with suppress(WriteError):  # the journal stays, so the next `locked` tries again
                _undo(folder)


def read_whole(file: Path) -> bytes:
    """Read a saved file, as it is after any swap in its folder has ended or been undone."""
    folder = file.parent
    if not (folder / JOURNAL).exists():
        try:
            return retried(file.read_bytes)
        except FileNotFoundError:
            if not (folder / STATE).is_dir():
                raise
    with locked(folder):
        return retried(file.read_bytes)


def recover(folder: Path) -> None:
    """Undo a swap in `folder` that was killed, or wait for one that is under way."""
    if (folder / JOURNAL).exists():
        with locked(folder):
            pass


def checksum(content: bytes) -> str:
    """Give the SHA-256 of `content`."""
    return hashlib.sha256(content).hexdigest()


def file_checksum(file: Path) -> str | None:
    """Give the checksum of `file`, or `None` if it is missing, a link or a folder."""
    with explained(file):
        plain = file.is_file() and not file.is_symlink()
        return checksum(retried(file.read_bytes)) if plain else None


def is_inside(name: str) -> bool:
    """Whether a name that was read from a record stays within its folder, on every system."""
    path = PureWindowsPath(name)
    return not path.anchor and ".." not in path.parts


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as opened:
        opened.write(content)
        opened.flush()
        os.fsync(opened.fileno())  # some disks report only now that they are full


def _undo(folder: Path) -> None:
    """Take back the journal's renames, if there is one, and clear the staging folder.

    This may itself be killed and repeated. It moves only files that are as the journal says.
    """
    with explained(folder):
        if (folder / JOURNAL).exists():
            for source, target, expected in reversed(_read_journal(folder / JOURNAL)):
                done = not os.path.lexists(folder / source)
                if done and expected and file_checksum(folder / target) == expected:
                    with explained(folder / target):
                        move(folder / target, folder / source)
            retried((folder / JOURNAL).unlink)
    shutil.rmtree(folder / STAGING, ignore_errors=True)


def _read_journal(file: Path) -> list[Rename]:
    try:
        renames = [Rename(*entry) for entry in json.loads(retried(file.read_bytes))]
        return [step for step in renames if is_inside(step.source) and is_inside(step.target)]
    except (ValueError, TypeError):
        raise WriteError(
            Message("files.damaged_delete_folder", parent=file.parent), file=file
        ) from None
