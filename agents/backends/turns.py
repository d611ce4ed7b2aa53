"""Forms of a conversation that several back ends need."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import JsonValue

from agents.backends.base import Part, Turn


def images_after_tools(turns: Sequence[Turn]) -> list[Turn]:
    """Move the images of each run of tool turns to a user turn after it.

    Servers and chat templates refuse an image in a tool message, or take it without seeing it. A
    user turn that follows already is joined to the new one, since some insist that roles alternate.
    """
    moved: list[Turn] = []
    images: list[Part] = []
    for turn in turns:
        if turn.role == "tool":
            images += turn.images
            moved.append(replace(turn, parts=(turn.text,)))
            continue
        if turn.role == "user":
            moved.append(Turn.user(*images, *turn.parts))
        else:
            moved += [Turn.user(*images), turn] if images else [turn]
        images = []
    return [*moved, Turn.user(*images)] if images else moved


def describe_parts(parts: Sequence[Part]) -> list[JsonValue]:
    """Parts as plain data for a key, with each image as its digest."""
    return [part if isinstance(part, str) else {"image": part.digest} for part in parts]


def describe_turns(turns: Sequence[Turn]) -> list[JsonValue]:
    return [
        [
            turn.role,
            describe_parts(turn.parts),
            [call.model_dump() for call in turn.tool_calls],
            turn.call_id,
            turn.echo,
        ]
        for turn in turns
    ]
