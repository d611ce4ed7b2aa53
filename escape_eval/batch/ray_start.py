"""Start a private Ray instance, or join a cluster."""

import logging
import socket
from typing import Any
from urllib.parse import urlsplit

from escape_eval.batch.ray_private import start_private
from levels.errors import UserError

LOCAL = "local"
_CONNECT_SECONDS = 5
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


def start_ray(address: str) -> tuple[Any, bool]:
    """The `ray` module, connected, and whether this call made the connection."""
    try:
        import ray
    except ImportError as error:
        raise UserError('Ray is not installed: run `pip install ".[ray]"` in the clone') from error
    if ray.is_initialized():
        return ray, False
    try:
        if address == LOCAL:
            start_private(ray, **_QUIET)
        else:
            _check_reachable(address)
            ray.init(address, **_QUIET)
    except (AttributeError, ImportError, OSError, RuntimeError, ValueError) as error:
        raise UserError(f"cannot use Ray at {address}: {error}") from error
    return ray, True


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for many minutes."""
    if address == "auto":
        return
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not (parts.hostname and parts.port):
        raise ValueError("write HOST:PORT, ray://HOST:PORT, auto or local")
    socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
