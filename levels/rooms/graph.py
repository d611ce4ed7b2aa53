"""The skeleton of a room: which locks must be opened before which."""

from random import Random
from typing import NamedTuple

from levels.art.furniture import COMMON
from levels.schema import EXIT

MAX_DEPTH = 6
MAX_BRANCHES = 2
# More would leave no place for the first clues and a red herring.
_MAX_CONTAINERS = 6
_CONTAINERS = tuple(piece.label for piece in COMMON if piece.mount == "container")


class Node(NamedTuple):
    """A lock, named after the furniture that it is on."""

    name: str
    feeders: tuple[str, ...]
    """The containers that each hold a part of what opens it."""


def most_branches(depth: int) -> int:
    return min(MAX_BRANCHES, depth - 1, _MAX_CONTAINERS + 1 - depth)


def draw_graph(rng: Random, depth: int, branches: int) -> list[Node]:
    """A chain of `depth` locks that ends at the door, and side locks that join it.

    Each lock comes after its feeders, and feeds one lock, since a container shows one thing.
    """
    names = rng.sample(_CONTAINERS, depth - 1 + branches)
    chain, spare = [*names[: depth - 1], EXIT], names[depth - 1 :]
    joins = dict(zip(rng.sample(range(1, depth), branches), spare, strict=True))
    nodes: list[Node] = []
    for place, name in enumerate(chain):
        feeders = chain[place - 1 : place] if place else []
        if place in joins:
            # Anywhere before the lock that it feeds, so that a number does not tell a branch.
            nodes.insert(rng.randint(0, len(nodes)), Node(joins[place], ()))
            feeders.append(joins[place])
        nodes.append(Node(name, tuple(feeders)))
    return nodes
