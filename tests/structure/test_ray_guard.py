"""The guards of a private Ray instance, on a stand-in that starts nothing."""

import os
from types import SimpleNamespace

import pytest

from escape_eval.batch.ray_private import start_private


class Node:
    def start_api_server(self):
        return "started"


def fake_ray(version, seen):
    node, constants = SimpleNamespace(Node=Node), SimpleNamespace(ENABLE_RAY_CLUSTER=True)

    def init(address, **options):
        variable = os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"]
        server = node.Node().start_api_server()
        seen.append((server, constants.ENABLE_RAY_CLUSTER, variable, options["resources"]))

    inside = SimpleNamespace(node=node, ray_constants=constants)
    return SimpleNamespace(__version__=version, init=init, _private=inside)


def test_the_guards_hold_while_ray_starts_and_no_longer():
    seen, before = [], dict(os.environ)
    start_private(ray := fake_ray("2.61.3", seen))
    assert seen == [(None, False, "0", {"TPU": 0})] and dict(os.environ) == before
    assert ray._private.node.Node is Node and ray._private.ray_constants.ENABLE_RAY_CLUSTER


def test_a_newer_ray_is_not_started():
    seen = []
    with pytest.raises(RuntimeError, match="may not stay private"):
        start_private(fake_ray("2.62.0", seen))
    assert not seen
