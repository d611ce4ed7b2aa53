"""The routes. They are for the page alone, and may change with it."""

import logging
from collections.abc import Awaitable, Callable
from importlib import resources
from pathlib import PurePath

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from escape_env.actions import Refused
from escape_eval.play.game import Game, Stale, State
from escape_eval.play.guard import HEADERS, refusal
from escape_eval.play.moves import Move
from levels.frozen import Frozen

logger = logging.getLogger("escape_eval")

# Not from `mimetypes`, which on Windows asks the registry and can get scripts wrong.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


# FastAPI warns of a model that is built late.
class Next(Frozen, defer_build=False):
    turn: str


class Act(Next):
    move: Move


def make_app(game: Game, port: int) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    # Read once, so that no request ever names a path on disk.
    assets = {
        file.name: (file.read_bytes(), _TYPES[PurePath(file.name).suffix])
        for file in (resources.files(__package__) / "assets").iterdir()
        if PurePath(file.name).suffix in _TYPES
    }

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        refused = refusal(request.method, request.headers, port)
        response = _problem(*refused) if refused else await answer(request)
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.get("/")
    def page() -> Response:
        return asset("index.html")

    @app.get("/assets/{name}")
    def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        content, kind = assets[name]
        return Response(content, media_type=kind)

    @app.get("/pictures/{key}")
    def picture(key: str) -> Response:
        if (content := game.picture(key)) is None:
            raise HTTPException(404)
        return Response(content, 200, {"Cache-Control": "private, max-age=3600"}, "image/png")

    @app.get("/api/state")
    def state() -> Response:
        return JSONResponse(game.state())

    @app.post("/api/act")
    def act(body: Act) -> Response:
        return _changed(lambda: game.act(body.turn, body.move))

    @app.post("/api/next")
    def advance(body: Next) -> Response:
        return _changed(lambda: game.advance(body.turn))

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        # FastAPI's own reply repeats the input, and fails on text that is not valid Unicode.
        return _problem(422, f"That cannot be sent: {error.errors()[0]['msg']}.")

    return app


def _changed(change: Callable[[], State]) -> Response:
    try:
        return JSONResponse(change())
    except Refused as error:
        return _problem(422, str(error))
    except Stale:
        return _problem(409, "This page was out of date, so nothing was done. It has caught up.")
    except OSError as error:
        logger.warning("the run cannot be saved: %s", error)
        return _problem(507, f"The run cannot be saved: {error.strerror}. Fix that, and go on.")


def _problem(status: int, text: str) -> Response:
    return JSONResponse({"detail": text}, status)
