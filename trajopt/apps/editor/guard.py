"""Keeping other users, other sites and other computers out of the editor."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "media-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "Cache-Control": "no-store",
}


class Guard:
    """Lets a request through only if its path begins with the token and it comes from the page.

    A wrong Host header betrays a site that points its own name at this computer.
    """

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = (f"{HOST}:{port}", f"localhost:{port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the address that `trajopt edit` printed.", 403)
        await (self._app if self._allows(scope) else refusal)(scope, receive, send_with_headers)

    def _allows(self, scope: Scope) -> bool:
        headers, token = Headers(scope=scope), scope["path"].removeprefix("/").partition("/")[0]
        host = headers.get("host")
        return (
            secrets.compare_digest(token.encode(errors="replace"), self._token)
            and host in self._hosts
            and headers.get("origin", f"http://{host}") == f"http://{host}"
        )
