"""The content that is being edited: its history, its backup, and the file that it stands for."""

import hashlib
import os
import stat
import uuid
from collections import deque
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from pydantic import BaseModel, ConfigDict, ValidationError

from trajopt.files.atomic import write_bytes
from trajopt.files.text import MAX_BYTES, read_text
from trajopt.wording import bad_input

UNDO_STEPS = 200


class _Backup(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    saved: bytes | None
    content: bytes
    set_aside: bytes | None = None


class Draft:
    """The `content` of `file` with the edits that are not yet saved.

    `saved` is what the file held when it was last read or written, or `None` if there was no file.
    `conflict` means that another program has changed the file since, and so has the page.
    Every edit is backed up, and an editor that starts later has `recovered` it. Edits that lost a
    conflict, and those of other editors of the file, are one Undo away until it is saved.
    """

    def __init__(self, file: Path, blank: bytes) -> None:
        if os.path.lexists(file):
            read_text(file)  # refuses what is not a text file
        self.file, self.conflict, self.recovered = file, False, False
        self.saved = self._on_disk()
        self.content = blank if self.saved is None else self.saved
        self.past: deque[bytes] = deque(maxlen=UNDO_STEPS)
        self.future: list[bytes] = []
        name = hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:32]
        self.is_missing = False
        self._set_aside: bytes | None = None
        folder = user_state_path("trajopt", appauthor=False) / "drafts"
        self._backup = folder / f"{name}-{uuid.uuid4().hex}.json"
        self._recover(sorted(folder.glob(f"{name}*.json"), key=_age))

    def _recover(self, files: list[Path]) -> None:
        """Take over the backups, the newest last. An editor that still runs rewrites its own."""
        for file in files:
            with suppress(OSError, ValidationError):
                backup = _Backup.model_validate_json(file.read_bytes())
                if backup.set_aside is not None:
                    self._set_aside = backup.set_aside
                    self.past.append(backup.set_aside)
                if backup.content not in (self.content, backup.saved):
                    self._set_aside = self.content if self.recovered else self._set_aside
                    self.past.append(self.content)
                    self.saved, self.content, self.recovered = backup.saved, backup.content, True
        self.follow_file()
        self._back_up()
        for file in files:
            file.unlink(missing_ok=True)

    @property
    def is_unsaved(self) -> bool:
        return self.content != self.saved or self.is_missing

    def change(self, content: bytes) -> None:
        """Make an edit that can be undone."""
        if len(content) > MAX_BYTES:
            raise bad_input("output.draft_too_large", limit=MAX_BYTES / 1e6, file=self.file)
        if content != self.content:
            self.past.append(self.content)
            self.future.clear()
            self.content = content
        self._back_up()

    def undo(self) -> None:
        if self.past:
            self.future.append(self.content)
            self.content = self.past.pop()
            self._back_up()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.content)
            self.content = self.future.pop()
            self._back_up()

    def follow_file(self) -> None:
        """Take over what another program has written, unless that would lose an edit."""
        on_disk = self._on_disk()
        self.is_missing = on_disk is None and self.saved is not None
        if on_disk is None or on_disk == self.saved:  # some programs delete before they write
            self.conflict = False
        elif self.content not in (self.saved, on_disk):
            self.conflict = True
        else:
            future = self.future.copy()  # it may hold the page's side of a conflict
            self._set_aside = future[0] if future and self.conflict else self._set_aside
            self.settle(keep_edits=False)
            self.future = future
        if self._has_backup and not self._backup.exists():
            self._back_up()

    def settle(self, keep_edits: bool) -> None:
        """End a conflict, in favour of the page or of the file. Undo brings the other back."""
        edits = self.content
        if self.conflict and not keep_edits and edits != self.saved:
            self._set_aside = edits
        self.saved, self.conflict = self._on_disk(), False
        if self.saved is not None:
            self.change(self.saved)
        if keep_edits:
            self.change(edits)

    def save(self) -> bool:
        """Write the file, and say whether that was done: it is not during a conflict."""
        self.follow_file()
        if self.conflict:
            return False
        if self.content != self._on_disk():
            file = self.file.resolve()
            mode = file.stat().st_mode if file.exists() else None
            if mode is not None and not mode & stat.S_IWUSR:
                raise bad_input("output.read_only", file=self.file)
            write_bytes(file, self.content)
            if mode is not None:
                file.chmod(mode)
        self.saved, self.recovered, self.is_missing, self._set_aside = (
            self.content,
            False,
            False,
            None,
        )
        self._back_up()
        return True

    def _on_disk(self) -> bytes | None:
        try:
            with self.file.open("rb") as stream:
                return stream.read(MAX_BYTES + 1)
        except OSError:
            return None

    @property
    def _has_backup(self) -> bool:
        is_edited = self.is_unsaved and (self.saved is not None or bool(self.past))
        return is_edited or self._set_aside is not None

    def _back_up(self) -> None:
        if self._has_backup:
            backup = _Backup(saved=self.saved, content=self.content, set_aside=self._set_aside)
            write_bytes(self._backup, backup.model_dump_json().encode())
        else:
            self._backup.unlink(missing_ok=True)


def _age(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_mtime_ns
    return 0
