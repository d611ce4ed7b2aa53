"""The actions as function tools, and what a player who uses them is told."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

from escape_env.actions import POINTING, UNREADABLE, Action, Refused, parse_action, quote, spell
from escape_env.observe import tell_coordinates, tell_goal, tell_position, tell_scenes, verbs_of
from escape_env.pointing import MAX_DEPTH, numbers_in

Json = dict[str, Any]

# What each tool does, and what its parameters are.
_TOOLS: dict[str, tuple[str, dict[str, str]]] = {
    "inspect": (
        "Look at a scene. This also zooms back out.",
        {"scene": "The scene's name, as it is listed."},
    ),
    "zoom": (
        f"Enlarge a part of the picture in front of you. Zooms go {MAX_DEPTH} deep.",
        {"box": "Left, top, right and bottom, each from 0 to {extent}."},
    ),
    "click": (
        "Go to the place at a point of the picture in front of you.",
        {"x": "From 0 at the left to {extent}.", "y": "From 0 at the top to {extent}."},
    ),
    "answer": ("Give your final answer to the question.", {"text": "The answer."}),
    "take": ("Pick up an item that lies in front of you.", {"item": "The item's name."}),
    "press": ("Work a switch or a handle in front of you.", {"button": "The button's name."}),
    "use": (
        "Try an item that you hold on a lock.",
        {"item": "The item's name.", "lock": "The lock's name."},
    ),
    "combine": (
        "Put together two items that you hold.",
        {"first": "One item's name.", "second": "The other item's name."},
    ),
    "enter": (
        "Enter a code at a lock. A lock allows only so many attempts.",
        {"code": "The code.", "lock": "The lock's name."},
    ),
    "hint": ("Ask for a hint.", {"lock": "The lock's name, if there are several."}),
    "abstain": ("Give up this room, with no answer.", {}),
}
_NUMBER = {"type": "number"}
_TYPES: dict[str, Json] = {
    "box": {"type": "array", "items": _NUMBER, "minItems": 4, "maxItems": 4},
    "x": _NUMBER,
    "y": _NUMBER,
}
_EDGES = (("left", "top", "right", "bottom"), ("x1", "y1", "x2", "y2"))


def tool_schemas(info: Mapping[str, Any], hints: bool = False) -> list[Json]:
    """The episode's actions as function tools, in the form that chat-completions APIs take.

    They are the same at each step. `hints` is as for the environment.
    """
    return schemas_of(verbs_of(dict(info), hints), info.get("extent"))


def schemas_of(verbs: Iterable[str], extent: int | None) -> list[Json]:
    tools, verbs = [], list(verbs)
    for verb in verbs:
        description, parameters = _TOOLS[verb]
        if verb == "click" and "take" in verbs:
            description += " On an item or a button there, it takes or presses that."
        properties = {
            name: _TYPES.get(name, {"type": "string"}) | {"description": text.format(extent=extent)}
            for name, text in parameters.items()
        }
        schema = {"type": "object", "properties": properties, "required": _required(verb)}
        function = {"name": verb, "description": description, "parameters": schema}
        tools.append({"type": "function", "function": function})
    # A copy, since callers adapt these to their provider in place.
    copied: list[Json] = json.loads(json.dumps(tools))
    return copied


def tool_action(name: str, arguments: str | Mapping[str, Any] | None = None) -> str:
    """The text for `env.step` of a tool call. `arguments` may be JSON text.

    A call that cannot be read gives an action that costs a step and is explained.
    """
    try:
        return spell(read_call(name, arguments))
    except Refused as refusal:
        return f"{UNREADABLE} {refusal}"


def read_call(name: str, arguments: str | Mapping[str, Any] | None) -> Action:
    """Arguments that the tool does not have are passed over. Raises `Refused`."""
    verb = name.strip().lower().removeprefix("functions.")
    if verb not in _TOOLS:
        raise Refused(f"There is no tool {quote(name)}.")
    given, wanted = _as_object(arguments), parameters_of(verb)
    for edges in _EDGES:
        if verb == "zoom" and set(edges) <= set(given):
            given = {"box": [given[edge] for edge in edges]}
    if len(given) == 1 and not set(given) & set(wanted):
        # A lone argument can mean one thing only, whatever it is called.
        (value,) = given.values()
        if verb == "click" and isinstance(value, list) and len(value) == 2:
            given = dict(zip(wanted, value, strict=True))
        elif len(_required(verb)) == 1 and (verb != "answer" or "answer" in given):
            given = {wanted[0]: value}
    if missing := [one for one in _required(verb) if given.get(one) is None]:
        raise Refused(f"{verb} needs the argument {missing[0]!r}.")
    words = [_as_text(one, given[one]) for one in wanted if given.get(one) is not None]
    return Action(verb, " ".join(words)) if verb == "click" else Action(verb, *words)


def call_for(action: str) -> tuple[str, Json]:
    """The tool and the arguments that stand for an action. Raises `Refused`."""
    read = parse_action(action)
    values: list[Any] = [read.thing, read.target]
    if read.verb in POINTING:
        numbers = [int(n) if n.is_integer() else n for n in numbers_in(read)]
        if not all(map(math.isfinite, numbers)):
            raise Refused("JSON has only finite numbers.")
        values = [numbers] if read.verb == "zoom" else numbers
    return read.verb, dict(zip(parameters_of(read.verb), values, strict=False))


def parameters_of(verb: str) -> list[str]:
    return list(_TOOLS[verb][1])


def tell_start(info: Json) -> str:
    """The goal and the state. The actions are left to the tools."""
    lines = [*tell_goal(info), tell_scenes(info), *tell_position(info)]
    lines += [tell_coordinates(info)] if "extent" in info else []
    return "\n".join([*lines, f"Steps left: {info['steps_left']}."])


def tell_result(info: Json, before: Json) -> str:
    """What an action did. The scenes are listed again only if they have changed."""
    lines = [info["message"], *([tell_scenes(info)] if info["scenes"] != before["scenes"] else [])]
    return "\n".join([*lines, *tell_position(info), f"Steps left: {info['steps_left']}."])


def _required(verb: str) -> list[str]:
    return [] if verb == "hint" else parameters_of(verb)


def _as_object(arguments: str | Mapping[str, Any] | None) -> Json:
    given: Any = arguments
    if isinstance(arguments, str):
        try:
            # Numbers stay as written: a code may have more digits than Python converts.
            given = json.loads(arguments.strip() or "{}", parse_int=str, parse_float=str)
        except (ValueError, RecursionError) as error:
            raise Refused(f"The arguments are not JSON: {error}.") from None
    if not isinstance(given, Mapping | None):
        raise Refused("The arguments are not a JSON object.")
    return dict(given or {})


def _as_text(name: str, value: object) -> str:
    parts = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(part, str | int | float) for part in parts):
        kind = "numbers" if name in _TYPES else "text"
        raise Refused(f"The argument {name!r} takes {kind}.")
    return (" " if name in _TYPES else ", ").join(map(str, parts))
