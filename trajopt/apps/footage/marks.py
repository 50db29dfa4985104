"""What the user marked in a picture or video, and the folder beside the problem that keeps it."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import Field, ValidationError

from trajopt.apps.footage import camera
from trajopt.core.geometry import Array
from trajopt.errors import ProblemError
from trajopt.files.atomic import explained, retried, write_bytes
from trajopt.files.text import read_text
from trajopt.problem.messages import explain
from trajopt.problem.schema import Length, Point, Schema
from trajopt.wording import say

MARKS = "marks.json"
MAX_FRAMES = 200
MAX_SECONDS = 36_000
MEDIA = r"^[0-9a-f]{24}\.(jpg|mp4|webm)$"  # a file is named by a digest of its content

Wheel: TypeAlias = Literal["rear_left", "rear_right", "front_left", "front_right"]
MediaName: TypeAlias = Annotated[str, Field(pattern=MEDIA)]
Pixels: TypeAlias = Annotated[int, Field(ge=1, le=8192)]


class Landmark(Schema):
    """A `pixel`, and its place on the `ground` (m) once the user has typed that."""

    pixel: Point
    ground: Point | None = None


class Frame(Schema):
    """A frame of the video: its own `time` (s), its picture, and where wheels touch the ground."""

    time: Annotated[float, Field(ge=0, le=MAX_SECONDS)]
    picture: MediaName
    wheels: dict[Wheel, Point]


class Marks(Schema):
    """A `picture` of `size` pixels, which may be a frame of a `video`, and its calibration.

    That is by four `landmarks`, or by the `distance` between two. The plan is then upright, and
    only the first landmark needs a place on the ground.
    """

    format_version: Literal[2] = 2
    picture: MediaName
    size: tuple[Pixels, Pixels]
    video: MediaName | None = None
    method: Literal["distance", "points"] = "points"
    landmarks: Annotated[tuple[Landmark, ...], Field(max_length=4)] = ()
    distance: Length | None = None
    frames: Annotated[tuple[Frame, ...], Field(max_length=MAX_FRAMES)] = ()

    @property
    def files(self) -> set[str]:
        return {self.picture, self.video or self.picture, *(frame.picture for frame in self.frames)}

    @property
    def origin(self) -> Array:
        """The first landmark's place. The `homography` measures the ground from there."""
        return np.array((self.landmarks and self.landmarks[0].ground) or (0.0, 0.0))

    def homography(self, lang: str) -> Array:
        """Give the map from pixels to the ground. Raises `ProblemError` if it is not yet known."""
        pixels = np.array([landmark.pixel for landmark in self.landmarks])
        places = [landmark.ground for landmark in self.landmarks if landmark.ground]
        try:
            if self.method == "distance" and len(pixels) >= 2 and self.distance:
                return camera.from_distance(pixels, self.distance)
            if self.method == "points" and len(places) == 4:
                return camera.from_points(pixels, np.array(places) - self.origin)
        except ValueError as error:
            raise ProblemError(say(f"footage.{error}", lang)) from None
        raise ProblemError(say(f"footage.needs_{self.method}", lang))


def folder_of(problem_file: Path) -> Path:
    """Give the folder of a problem's picture, video and marks."""
    return problem_file.with_suffix(".ground")


def media_name(digest: "hashlib._Hash", suffix: str) -> str:
    return f"{digest.hexdigest()[:24]}.{suffix}"


def load_marks(folder: Path) -> Marks | None:
    """Read the marks, if there are any. Raises `ProblemError` if they are damaged."""
    file = folder / MARKS
    try:
        return Marks.model_validate_json(read_text(file)) if file.exists() else None
    except ValidationError as error:
        raise ProblemError(explain(error), file=file) from None


def save_marks(folder: Path, marks: Marks | None) -> None:
    """Replace or remove the marks. Their pictures stay, so that this can be undone."""
    if marks:
        write_bytes(folder / MARKS, marks.model_dump_json(indent=1).encode())
    else:
        with explained(folder / MARKS):
            retried(lambda: (folder / MARKS).unlink(missing_ok=True))


def delete_unused(folder: Path) -> None:
    """Delete our copies of pictures and videos that the marks do not use, and an empty folder.

    A file that Windows holds open is left for the next time. So is all, if the marks are damaged.
    """
    with suppress(ProblemError, OSError):
        used = marks.files if (marks := load_marks(folder)) else set()
        for file in list(folder.iterdir()):
            if is_media(file.name) and file.name not in used:
                with suppress(OSError):
                    file.unlink()
        folder.rmdir()


def is_media(name: str) -> bool:
    return re.fullmatch(MEDIA, name) is not None
