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


def start_ray(address: str) -> tuple[Any, bool]:
    """The `ray` module, connected, and whether this call made the connection."""
    if address == LOCAL:
        # Read on import. Without the first, Ray listens on the machine's public address.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError as error:
        raise UserError("Ray is not installed: pip install 'escape-room-sim[ray]'") from error
    if ray.is_initialized():
        return ray, False
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            # Even with the dashboard and usage reports off, Ray starts a server whose only job
            # is to ask cloud metadata services where it runs. No public option stops that.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(LOCAL, include_dashboard=False, **quiet)
        else:
            _check_reachable(address)
            ray.init(address, **quiet)
    except (OSError, RuntimeError, ValueError) as error:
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
