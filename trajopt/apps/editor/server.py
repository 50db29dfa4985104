"""The web server: the page's files, and the requests that the page makes."""

import logging
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route

from trajopt.apps.editor import ground, messages
from trajopt.apps.editor.draft import Draft
from trajopt.apps.editor.forms import forms
from trajopt.apps.editor.guard import HOST, Guard
from trajopt.apps.editor.session import TAB_LANGUAGE, Session
from trajopt.apps.editor.starters import on_offer
from trajopt.apps.footage.marks import is_media
from trajopt.errors import TrajoptError
from trajopt.files.text import MAX_BYTES
from trajopt.wording import Language, Message, bad_input, message_of, strerror, worded

PAGE = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_MEDIA = {".jpg": "image/jpeg", ".mp4": "video/mp4", ".webm": "video/webm"}


class Command(BaseModel):
    """A request of the page, which has `seen` this version of the state."""

    seen: int = -1
    revision: int = -1
    fields: dict[str, Any] = {}
    name: str = ""
    kind: str = ""
    flag: bool = False
    lang: Language | None = None  # of the tab; in `hello`, of the browser
    chosen_lang: Language | None = None


def _hello(session: Session, command: Command) -> messages.Json:
    lang = command.chosen_lang or session.first_lang or command.lang or "en"
    words, is_open = messages.words(lang), session.draft is not None
    return {"lang": lang, "words": words, "forms": forms(), "isOpen": is_open}


def _on_draft(action: Callable[[Draft, Command], None]) -> Callable[[Session, Command], None]:
    def run(session: Session, command: Command) -> None:
        with session.changing() as draft:
            action(draft, command)

    return run


COMMANDS: dict[str, Callable[[Session, Command], object]] = {
    "hello": _hello,
    "wait": lambda session, command: None,
    "offer": lambda session, command: on_offer(session.folder),
    "open": lambda session, command: session.open(command.kind, command.name),
    "edit": lambda session, command: session.edit(command.fields, command.revision),
    "undo": _on_draft(lambda draft, command: draft.undo()),
    "redo": _on_draft(lambda draft, command: draft.redo()),
    "settle": _on_draft(lambda draft, command: draft.settle(keep_edits=command.flag)),
    "teach": lambda session, command: session.teach(command.flag),
    "save": lambda session, command: session.save(),
    "ground": lambda session, command: ground.describe(session),
    "mark": lambda session, command: ground.mark(session, command.fields, command.name),
    "frame-times": lambda session, command: ground.times(session),
    "save-comparison": lambda session, command: ground.save(session),
    "begin": lambda session, command: session.begin(command.name),
    "cancel": lambda session, command: session.cancel(),
    "comparison": lambda session, command: session.comparison(),
}


class Server:
    """Serves a session at `url`, on this computer only. Port 0 takes any that is free."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise bad_input(
                "output.port_in_use", "--port", port=port, reason=strerror(error)
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port, self._token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.url = f"http://{HOST}:{self._port}/{self._token}/"
        self._running: uvicorn.Server | None = None

    def run(self, session: Session) -> None:
        """Answer requests until Ctrl-C or `stop`, and then close the session."""
        routes = [
            Route("/", _page_file),
            Route("/{name}", _page_file),
            Route("/do/{name}", _do, methods=["POST"]),
            Route("/upload/{suffix}", _upload, methods=["POST"]),
            Route("/ground/{name}", _ground_file),
        ]
        app = Starlette(
            routes=[Mount(f"/{self._token}", routes=routes)],
            exception_handlers={TrajoptError: _refusal},
        )
        app.state.session = session
        config = uvicorn.Config(
            Guard(app, self._token, self._port),
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,  # a paused video keeps its request open
        )
        self._running = running = uvicorn.Server(config)
        log = logging.getLogger("uvicorn.error")

        def is_news(record: logging.LogRecord) -> bool:
            return not running.should_exit  # a request that is cut off by Ctrl-C is no fault

        log.addFilter(is_news)
        ground.tidy(session)
        try:
            running.run([self._socket])
        finally:
            log.removeFilter(is_news)
            session.close()
            ground.tidy(session)

    def stop(self) -> None:
        if self._running:
            self._running.should_exit = True


async def _page_file(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    for file in PAGE.iterdir():
        if file.name == name and file.suffix in _TYPES:
            return Response(file.read_bytes(), media_type=_TYPES[file.suffix])
    raise HTTPException(404)


async def _do(request: Request) -> Response:
    """Run a command, and answer with its `value` or `error`, and the new state."""
    name, session = request.path_params["name"], request.app.state.session
    if name not in COMMANDS:
        raise HTTPException(404)
    _check_size(request, MAX_BYTES)
    try:
        command = Command.model_validate_json(await request.body())
    except ValidationError:
        raise HTTPException(400) from None

    def answer() -> bytes:
        reply: messages.Json
        TAB_LANGUAGE.set(command.lang or "")  # this thread has its own copy of the context
        try:
            reply = {"value": COMMANDS[name](session, command)}
        except TrajoptError as error:
            reply = {"error": worded(message_of(error), session.lang)}
        return messages.encoded(reply | session.state(command.seen, wait=name == "wait"))

    return Response(await run_in_threadpool(answer), media_type="application/json")


async def _upload(request: Request) -> Response:
    if (suffix := request.path_params["suffix"]) not in ground.UPLOAD_LIMITS:
        raise HTTPException(404)
    _check_size(request, ground.UPLOAD_LIMITS[suffix])
    return PlainTextResponse(
        await ground.store(request.app.state.session, request.stream(), suffix)
    )


def _ground_file(request: Request) -> Response:
    name, session = request.path_params["name"], request.app.state.session
    if name == "top":
        return Response(ground.from_above(session), media_type="image/webp")
    if not (is_media(name) and (file := ground.folder(session) / name).is_file()):
        raise HTTPException(404)
    return FileResponse(file, media_type=_MEDIA[file.suffix])


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(worded(message_of(error), request.app.state.session.lang), 409)


def _check_size(request: Request, limit: int) -> None:
    length = request.headers.get("content-length")
    if length is None or "transfer-encoding" in request.headers or int(length) > limit:
        raise HTTPException(413, Message("output.upload_limit", limit=limit / 1e6))
