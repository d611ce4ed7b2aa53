"""Forms of a conversation that several back ends need."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from pydantic import JsonValue

from agents.backends.base import Part, Reply, Turn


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


def system_as_user(turns: Sequence[Turn]) -> list[Turn]:
    """For a model with no system role: such a turn opens the user turn that follows it."""
    folded: list[Turn] = []
    waiting: list[Part] = []
    for turn in turns:
        if turn.role == "system":
            waiting += [*turn.parts, "\n\n"]
            continue
        if turn.role == "user":
            folded.append(Turn.user(*waiting, *turn.parts))
        else:
            folded += [Turn.user(*waiting), turn] if waiting else [turn]
        waiting = []
    return [*folded, Turn.user(*waiting)] if waiting else folded


def named_calls(replies: Sequence[Reply], turns: Sequence[Turn]) -> list[Reply]:
    """Give an id to each call that has none, or one that the conversation has used."""
    named = []
    for reply in replies:
        used = {"", *(call.id for turn in turns for call in turn.tool_calls)}
        calls = []
        for number, call in enumerate(reply.tool_calls):
            # Mistral's templates insist on nine letters or digits.
            fresh = hashlib.sha256(f"{len(turns)}/{number}/{len(used)}".encode()).hexdigest()[:9]
            calls.append(call.model_copy(update={"id": fresh}) if call.id in used else call)
            used.add(calls[-1].id)
        named.append(reply.model_copy(update={"tool_calls": tuple(calls)}))
    return named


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
