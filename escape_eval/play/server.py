"""Listen on loopback, and nowhere else."""

import asyncio
import os
import socket
from contextlib import suppress

import uvicorn

from escape_eval.play.app import make_app
from escape_eval.play.game import Game
from levels.errors import UserError

HOST, USUAL_PORT = "127.0.0.1", 8642
# Uvicorn ticks ten times a second.
_TICKS_BETWEEN_SAVES = 20


class _Server(uvicorn.Server):
    """Saves a room's time as it passes, so that even a kill loses only seconds of it."""

    def __init__(self, config: uvicorn.Config, game: Game) -> None:
        super().__init__(config)
        self._game = game

    async def on_tick(self, counter: int) -> bool:
        stopping = await super().on_tick(counter)
        if stopping or (counter + 1) % _TICKS_BETWEEN_SAVES == 0:
            # The next move reports a disk that cannot be written.
            with suppress(OSError):
                await asyncio.to_thread(self._game.keep_time)
        return stopping


def listen(port: int | None) -> socket.socket:
    """With no port: the usual one, so that an open tab outlives a restart, or else any."""
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = os.strerror(error.errno or 0)
        raise UserError(f"cannot listen on port {port}: {cause}; choose another --port") from error


def address(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def make_server(game: Game, listener: socket.socket) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    config = uvicorn.Config(
        make_app(game, listener.getsockname()[1]),
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    return _Server(config, game)
