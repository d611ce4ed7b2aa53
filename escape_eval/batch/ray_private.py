"""A Ray instance that listens on loopback and contacts no other machine.

Ray's settings do not reach that far, so this module, and no other, uses its internals. Before
raising `NEWEST`, search Ray's source for 169.254, metadata.google and `from_perspective`.
"""

import os
from contextlib import ExitStack
from typing import Any

NEWEST = (2, 61)
_SETTINGS = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


def start_private(ray: Any, **options: Any) -> None:
    """An unknown release, or a name that Ray has dropped, raises before anything has started."""
    node, constants = ray._private.node, ray._private.ray_constants
    version = tuple(map(int, ray.__version__.split(".")[:2]))
    if version > NEWEST or not hasattr(node.Node, "start_api_server"):
        newest = ".".join(map(str, NEWEST))
        raise RuntimeError(f"Ray {ray.__version__} may not stay private; install Ray {newest}")

    class Head(node.Node):  # type: ignore[name-defined]
        def start_api_server(self, *_: Any, **__: Any) -> None:
            """Even with the dashboard and usage reports off, it asks cloud metadata services."""

    with ExitStack() as undo:
        for name, value in _SETTINGS.items():
            undo.callback(_set_variable, name, os.environ.get(name))
            os.environ[name] = value
        # Otherwise Ray finds the public address by a route to 8.8.8.8, and listens on it. Its own
        # processes read the first variable; this one did so on import.
        undo.callback(setattr, constants, "ENABLE_RAY_CLUSTER", constants.ENABLE_RAY_CLUSTER)
        undo.callback(setattr, node, "Node", node.Node)
        constants.ENABLE_RAY_CLUSTER, node.Node = False, Head
        # Finding a TPU would also lead to the metadata service.
        ray.init("local", include_dashboard=False, resources={"TPU": 0}, **options)


def _set_variable(name: str, value: str | None) -> None:
    os.environ.pop(name, None)
    os.environ.update({} if value is None else {name: value})
