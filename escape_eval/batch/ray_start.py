"""Start a private Ray instance, or join a cluster."""

import logging
import os
import socket
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from levels.errors import UserError

LOCAL = "local"
_CONNECT_SECONDS = 5
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
_PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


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
            _start_private(ray)
        else:
            _check_reachable(address)
            ray.init(address, **_QUIET)
    except (AttributeError, ImportError, OSError, RuntimeError, ValueError) as error:
        raise UserError(f"cannot use Ray at {address}: {error}") from error
    return ray, True


def _start_private(ray: Any) -> None:
    """An instance that listens on loopback and contacts no other machine.

    Ray has no public option for that. If a release drops a name patched here, `patch` raises
    before anything has started.
    """
    with (
        # Otherwise Ray finds the public address by a route to 8.8.8.8, and listens on it. Its own
        # processes read the variable; this one did so on import.
        patch.dict(os.environ, _PRIVATE),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage reports off, this server asks cloud metadata services
        # where it runs.
        patch("ray._private.node.Node.start_api_server"),
    ):
        # Finding a TPU would also lead to the metadata service.
        ray.init(LOCAL, include_dashboard=False, resources={"TPU": 0}, **_QUIET)


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for many minutes."""
    if address == "auto":
        return
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not (parts.hostname and parts.port):
        raise ValueError("write HOST:PORT, ray://HOST:PORT, auto or local")
    socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
