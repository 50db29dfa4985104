"""Finished jobs, each in one small file that is named by its key."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trajopt.core.trajectory import Trajectory
from trajopt.files.atomic import write_bytes
from trajopt.studies.engine.jobs import Outcome
from trajopt.wording.message import with_data, with_messages


@dataclass(frozen=True)
class Store:
    """The folder of a study's finished jobs."""

    folder: Path

    def save(self, key: str, outcome: Outcome) -> None:
        """Save a job's outcome under its key."""
        columns = vars(outcome.trajectory) if outcome.trajectory else {}
        arrays = {name: column for name, column in columns.items() if column is not None}
        content = io.BytesIO()
        np.savez_compressed(content, row=np.bytes_(json.dumps(with_data(outcome.row))), **arrays)
        write_bytes(self._file(key), content.getvalue())

    def load(self, key: str) -> Outcome | None:
        """Read a job's outcome. Gives `None` if the job has not run, or its file is damaged."""
        try:
            with np.load(io.BytesIO(self._file(key).read_bytes())) as saved:
                arrays = dict(saved)
            row = json.loads(arrays.pop("row").item(), object_hook=with_messages)
        except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error):
            return None
        return Outcome(row, Trajectory(**arrays) if arrays else None)

    def _file(self, key: str) -> Path:
        return self.folder / f"{key}.npz"
