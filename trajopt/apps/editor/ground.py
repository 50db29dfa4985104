"""The page's requests about a picture or video of the ground."""

import hashlib
import threading
import uuid
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from trajopt.apps.editor import messages
from trajopt.apps.editor.session import Session
from trajopt.apps.footage.clips import frame_times
from trajopt.apps.footage.comparison import compared, remarks, save_comparison
from trajopt.apps.footage.fitting import Fit, fit_drive
from trajopt.apps.footage.marks import (
    Marks,
    delete_unused,
    folder_of,
    load_marks,
    media_name,
    save_marks,
)
from trajopt.apps.footage.top_view import extent, top_view
from trajopt.errors import ProblemError
from trajopt.files.atomic import explained, move
from trajopt.files.folders import output_folder
from trajopt.problem.messages import explain
from trajopt.vehicles.car import Car
from trajopt.wording import Message, bad_input, message_of, worded

UPLOAD_LIMITS = {"jpg": 30_000_000, "mp4": 1_000_000_000, "webm": 1_000_000_000}  # bytes
_MARKING = threading.Lock()


def folder(session: Session) -> Path:
    """Give the folder of the open problem's marks."""
    if session.draft is None:
        raise bad_input("output.no_problem_open")
    return folder_of(session.draft.file)


async def store(session: Session, chunks: AsyncIterator[bytes], suffix: str) -> str:
    """Keep an uploaded picture or video beside the problem, and give its name there."""
    staged, digest = folder(session) / f".{uuid.uuid4().hex}.tmp", hashlib.sha256()
    with explained(staged.parent):
        staged.parent.mkdir(parents=True, exist_ok=True)
        try:
            with staged.open("wb") as stream:
                async for chunk in chunks:
                    stream.write(chunk)
                    digest.update(chunk)
            if not (target := staged.with_name(media_name(digest, suffix))).exists():
                move(staged, target)
        finally:
            staged.unlink(missing_ok=True)
    return target.name


def mark(session: Session, fields: Mapping[str, Any], edition: str) -> messages.Json:
    """Save the marks, or remove them if there are no `fields`. Gives what `describe` does.

    They are a change to the `edition` that the page saw. If another page has changed that since,
    nothing is saved, and the reply is `outdated`.
    """
    try:
        marks = Marks.model_validate(fields) if fields else None
    except ValidationError as error:
        raise ProblemError(explain(error)) from None
    with _MARKING:
        old = load_marks(pictures := folder(session))
        if not (outdated := edition != _edition(old)):
            added = (marks.files if marks else set()) - (old.files if old else set())
            if not all((pictures / name).is_file() for name in added):
                raise ProblemError(Message("footage.file_gone"))
            save_marks(pictures, marks)
    return describe(session) | {"outdated": outdated}


def tidy(session: Session) -> None:
    """Delete the pictures that only an undo could need. For when no page is open."""
    if session.draft:
        delete_unused(folder(session))


def times(session: Session) -> messages.Json:
    """Give the name of the marks' video, and the time of each of its frames if those are known."""
    video = _marks(session).video
    return {"video": video, "times": frame_times(folder(session) / video) if video else []}


def describe(session: Session) -> messages.Json:
    """Give the marks, and as much as follows from them. A `note` says what is missing."""
    marks, lang, scene = load_marks(folder(session)), session.lang, session.found
    found: messages.Json = {"marks": marks, "edition": _edition(marks), "note": ""}
    found["mostBytes"] = UPLOAD_LIMITS["mp4"]
    if marks is None:
        return found
    try:
        found["toPixels"] = np.linalg.inv(marks.homography(lang))
        found |= {"origin": marks.origin, "extent": extent(marks) + marks.origin}
        if marks.video and scene.backdrop:
            fit, optimal = _fit(scene.backdrop.car, marks.model_dump_json(), lang), None
            with suppress(ProblemError):
                optimal = session.fresh_result().trajectory
            found["drive"] = messages.motion(scene.backdrop.car, fit.trajectory)
            found |= {"start": fit.start, "note": remarks(fit, optimal, lang)}
            found["isLoose"] = not fit.is_fixed
            if scene.problem:
                found["rows"] = compared(scene.problem.scenario, fit, optimal, lang)
    except ProblemError as error:
        found["note"] = worded(message_of(error), lang)
    return found


def from_above(session: Session) -> bytes:
    """Give the calibrated picture as it lies on the plan."""
    return top_view(_marks(session), folder(session))


def save(session: Session) -> Path:
    """Save the problem, and the comparison as `trajopt video` would. Gives its folder."""
    file, result, marks = session.save(), session.fresh_result(), _marks(session)
    fit = _fit(result.scenario.car, marks.model_dump_json(), session.lang)
    output = output_folder(session.output, file)
    return save_comparison(result, marks, fit, folder(session), output, session.lang)


def _edition(marks: Marks | None) -> str:
    return hashlib.sha256(marks.model_dump_json().encode()).hexdigest() if marks else ""


def _marks(session: Session) -> Marks:
    if (marks := load_marks(folder(session))) is None:
        raise bad_input("output.no_picture_loaded")
    return marks


@lru_cache(maxsize=1)
def _fit(car: Car, marks: str, lang: str) -> Fit:
    """Most edits change neither the car nor the marks."""
    return fit_drive(car, Marks.model_validate_json(marks), lang)
