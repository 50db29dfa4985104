"""Where a report's solve and studies are kept: in their usual folders, unless those are taken."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from trajopt.errors import ProblemError
from trajopt.files.atomic import write_text

REPORT, ASIDE, MADE = "report", "saved", "made.json"
Saved = TypeVar("Saved")


class Shelf:
    """A `marker` is the path, under a home, of the JSON file that holds a result or a study.

    The report remembers what it made itself, and replaces nothing else.
    """

    def __init__(self, home: Path) -> None:
        self.home = home
        self._record = home / REPORT / MADE
        self._made: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._made = dict(json.loads(self._record.read_bytes()))

    def aside(self, name: str = ASIDE) -> Path:
        """Another home, inside the report's folder. A command's `-o` can name it."""
        return self.home / REPORT / name / self.home.name

    def find(self, marker: str, read: Callable[[Path], Saved | None]) -> tuple[Saved, Path] | None:
        """What `read` accepts in either home, and that home."""
        for home in (self.home, self.aside()):
            with suppress(ProblemError):
                if (saved := read((home / marker).parent)) is not None:
                    return saved, home
        return None

    @contextmanager
    def room_for(self, marker: str) -> Iterator[Path]:
        """The home in which the block may write."""
        if self._digest(marker) not in (None, self._made.get(marker)):
            yield self.aside()
            return
        yield self.home
        if digest := self._digest(marker):
            self._made[marker] = digest
            write_text(self._record, json.dumps(self._made, indent=2) + "\n")

    def _digest(self, marker: str) -> str | None:
        file = self.home / marker
        try:
            return hashlib.sha256(file.read_bytes()).hexdigest()
        except OSError:
            return "unreadable" if file.exists() else None
