"""The content that is being edited: its history, its backup, and the file that it stands for."""

import hashlib
import os
import stat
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


class Draft:
    """The `content` of `file` with the edits that are not yet saved.

    `saved` is what the file held when it was last read or written, or `None` if there was no file.
    `conflict` means that another program has changed the file since, and so has the page.
    Every edit is backed up, and an editor that starts later has `recovered` it.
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
        self._backup = user_state_path("trajopt", appauthor=False) / "drafts" / f"{name}.json"
        with suppress(OSError, ValidationError):
            backup = _Backup.model_validate_json(self._backup.read_bytes())
            if backup.content != self.content:
                self.past.append(self.content)
                self.saved, self.content, self.recovered = backup.saved, backup.content, True
                self.follow_file()

    @property
    def is_unsaved(self) -> bool:
        return self.content != self.saved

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
        if on_disk is None or on_disk == self.saved:  # some programs delete before they write
            self.conflict = False
        elif self.is_unsaved and on_disk != self.content:
            self.conflict = True
        else:
            self.settle(keep_edits=False)

    def settle(self, keep_edits: bool) -> None:
        """End a conflict, in favour of the page or of the file. Undo brings the other back."""
        self.saved, self.conflict, edits = self._on_disk(), False, self.content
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
        self.saved, self.recovered = self.content, False
        self._back_up()
        return True

    def _on_disk(self) -> bytes | None:
        try:
            with self.file.open("rb") as stream:
                return stream.read(MAX_BYTES + 1)
        except OSError:
            return None

    def _back_up(self) -> None:
        if self.is_unsaved:
            backup = _Backup(saved=self.saved, content=self.content)
            write_bytes(self._backup, backup.model_dump_json().encode())
        else:
            self._backup.unlink(missing_ok=True)
