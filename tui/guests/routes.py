"""The HTTP side of the guests' page. Without the link's token, nothing at all is served."""

import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from plenum.core.engine.engine import Engine
from plenum.core.errors import PlenumError
from plenum.core.session.guest_desk import GuestDesk, Refused

STATIC = Path(__file__).parent / "static"
LONGEST_BODY = 8_192
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class _Body(BaseModel):
    model_config = ConfigDict(strict=True)


class _Join(_Body):
    name: str


class _Vote(_Body):
    choice: str | None
    reason: str = ""
    round: int


class _Send(_Body):
    nonce: str = Field(min_length=1, max_length=64)
    form: str
    about: str | None = None
    text: str
    anonymous: bool = False


class _Second(_Body):
    id: int
    on: bool


B = TypeVar("B", bound=_Body)


def guest_app(engine: Engine) -> Starlette:
    desk, guests = GuestDesk(engine), engine.run.guests

    async def serve(request: Request) -> Response:
        token, slash, path = request.path_params["path"].partition("/")
        link = guests.link
        if not (link and link.open and secrets.compare_digest(token.encode("utf-8", "replace"), link.token.encode())):
            gone = "This link is not, or no longer, that of a meeting. Ask the chair for the new one."
            return PlainTextResponse(gone, 404, _HEADERS)
        try:
            response = await _answer(desk, request, path) if slash else RedirectResponse(f"{token}/")
        except Refused as refused:
            response = JSONResponse({"error": str(refused)}, refused.status)
        except PlenumError:
            # The cause names the chair's files.
            response = JSONResponse({"error": "The chair's computer could not store that. Try again."}, 503)
        response.headers.update(_HEADERS)
        return response

    return Starlette(routes=[Route("/{path:path}", serve, methods=["GET", "POST"])])


async def _answer(desk: GuestDesk, request: Request, path: str) -> Response:
    files = {f"static/{file.name}": file for file in STATIC.iterdir()} if "." in path else {"": STATIC / "index.html"}
    if request.method != "POST" and (file := files.get(path)):
        return Response(file.read_bytes(), media_type=_TYPES.get(file.suffix))
    # No other site can set this header, since no preflight is ever granted.
    secret, query = request.headers.get("x-guest", ""), request.query_params
    if not re.fullmatch("[0-9a-f]{32}", secret) or request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise Refused("Open the meeting's link in a browser.", 403)
    if request.method == "POST":
        _carry_out(desk, secret, path, await _body(request))
    elif path == "open":
        return JSONResponse(desk.open(secret, query.get("ref", "")))
    elif path == "evidence":
        number = query.get("n", "")
        return JSONResponse(desk.evidence(secret, int(number) if re.fullmatch("[0-9]{1,6}", number) else -1))
    elif path != "state":
        raise Refused("There is no such page.")
    elif query.get("seen") == str(desk.version):
        return Response(status_code=204)
    return JSONResponse(desk.state(secret))


def _carry_out(desk: GuestDesk, secret: str, path: str, body: bytes) -> None:
    def given(kind: type[B], act: Callable[[B], Any]) -> Callable[[], Any]:
        return lambda: act(kind.model_validate_json(body))

    acts = {
        "join": given(_Join, lambda it: desk.join(secret, it.name)),
        "vote": given(_Vote, lambda it: desk.vote(secret, it.choice, it.reason, it.round)),
        "send": given(_Send, lambda it: desk.send(secret, it.nonce, it.form, it.about or "", it.text, it.anonymous)),
        "second": given(_Second, lambda it: desk.second(secret, it.id, it.on)),
    }
    if path not in acts:
        raise Refused("A guest cannot do that.")
    try:
        acts[path]()
    except ValidationError:
        raise Refused("That request was not understood. Reload the page.") from None


async def _body(request: Request) -> bytes:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > LONGEST_BODY:
                raise Refused("That is too long. Shorten it.", 413)
    except ClientDisconnect:
        raise Refused("The request was cut off.") from None
    return body
