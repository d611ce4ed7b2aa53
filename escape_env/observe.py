"""What the player is told: `info` as data, and the same as text. No secret passes here.

The keys of `info`:

- `level`, `task`, `question`, `options`: the level's index, and what it asks.
- `scenes`, `labels`, `view`, `seen`, `unseen`: the views. One that changes is unseen again.
- `locks`: the closed locks found, with `name`, `view`, `question` and `attempts_left`.
  `lock_question` makes a `Question` of one.
- `opened`, `items`, `inventory`, `hints`: locks opened, items in this view, items held, hints
  taken.
- `looks`, `steps_left`, `message`, `invalid`: counters, and the response to the last action.
- With zoom: `boxes` of the places in the picture, the `window` of the view that is shown,
  `zooms_left`, and the `extent` at which coordinates end.
- In whole rooms: the locks `waiting` for something, `buttons`, `via`, the `targets` to click on,
  and each lock's `number` and `hints_left`.
- At the end: `outcome`, `score`, `strict`, the answer that was `parsed`, and a `solution`.
"""

from collections.abc import Mapping
from typing import Any

from escape_env import engine
from escape_env.actions import POINTING, USAGE
from escape_env.engine import State
from escape_env.pointing import MAX_DEPTH, in_coordinates, on_screen, spelled
from levels.boxes import Box
from levels.question import Question
from levels.schema import Level, Lock

ESCAPE_GOAL = "Open the locks and get out of the room."


def describe_state(level: Level, state: State, hints: bool = False) -> dict[str, Any]:
    """The public part of a state, in plain values."""
    views = engine.open_views(level, state)
    question = level.exit.question if level.is_single_question else None
    locks = engine.known_locks(level, state)
    info: dict[str, Any] = {
        "task": level.task,
        "question": question.text if question else ESCAPE_GOAL,
        "options": question.options if question else (),
        "scenes": tuple(view.name for view in views),
        "labels": tuple(view.label for view in views),
        "view": state.view,
        "seen": state.seen,
        "unseen": tuple(view.name for view in engine.unseen_views(level, state)),
        "locks": tuple(_describe_lock(lock, state) for lock in locks),
        "opened": tuple(lock.name for lock in level.locks if lock.name in state.events),
        "items": tuple(item.name for item in engine.items_in_view(level, state)),
        "inventory": state.inventory,
        "hints": len(state.hints),
    }
    if info["task"] == "escape":
        info["waiting"] = tuple(lock.name for lock in engine.waiting_locks(level, state))
        numbers = {lock.name: number for number, lock in enumerate(level.locks, 1)}
        for lock, told in zip(locks, info["locks"], strict=True):
            told["number"] = numbers[lock.name]
            told["hints_left"] = len(lock.hints) - state.hints.count(lock.name) if hints else 0
    if level.buttons:
        info["buttons"] = tuple(button.name for button in engine.buttons_in_view(level, state))
    if any(view.via for view in level.views):
        info["via"] = {view.name: view.via for view in views if view.via}
    return info


def describe_window(state: State, places: Mapping[str, Box], extent: int) -> dict[str, Any]:
    """What is told besides, where zoom and click are on."""
    return {
        "extent": extent,
        "window": in_coordinates(state.window, extent),
        "zooms_left": MAX_DEPTH - state.depth,
        "boxes": boxes_on_screen(state, places, extent),
    }


def boxes_on_screen(
    state: State, boxes: Mapping[str, Box], extent: int
) -> dict[str, tuple[float, ...]]:
    shown = {name: on_screen(state.window, box) for name, box in boxes.items()}
    return {name: in_coordinates(box, extent) for name, box in shown.items() if box}


def _describe_lock(lock: Lock, state: State) -> dict[str, Any]:
    return {
        "name": lock.name,
        "view": lock.view,
        "question": lock.question.model_dump() if lock.question else None,
        "attempts_left": engine.attempts_left(lock, state),
    }


def lock_question(lock: dict[str, Any]) -> Question | None:
    """The question of an entry of `info["locks"]`, or None if the lock takes an item."""
    return Question(**lock["question"]) if lock["question"] else None


def verbs_of(info: dict[str, Any], hints: bool) -> list[str]:
    """The actions that this episode has. They are the same at each of its steps."""
    return verbs_for(info["task"], "extent" in info, hints, "buttons" in info)


def verbs_for(task: str, pointing: bool, hints: bool, buttons: bool = False) -> list[str]:
    verbs = ["inspect", *(POINTING if pointing else ())]
    verbs += ["take", "use", "combine", "enter"] if task == "escape" else ["answer"]
    return verbs + ["press"] * buttons + ["hint"] * hints + ["abstain"]


def is_zoomed(info: dict[str, Any]) -> bool:
    return bool(info.get("zooms_left", MAX_DEPTH) < MAX_DEPTH)


def offers_hints(text: str) -> bool:
    """From an observation's text, since `info` does not say."""
    return f" | {USAGE['hint']} | {USAGE['abstain']}\n" in text


def narrate(info: dict[str, Any], hints: bool) -> str:
    """The text of an observation."""
    lines = [*tell_goal(info), tell_scenes(info), *tell_position(info)]
    lines.append(f"Actions: {' | '.join(USAGE[verb] for verb in verbs_of(info, hints))}")
    if "extent" in info:
        lines.append(tell_coordinates(info))
    return "\n".join([*lines, info["message"]])


def tell_goal(info: dict[str, Any]) -> list[str]:
    options = f"Options: {', '.join(info['options'])}"
    return [info["question"], options] if info["options"] else [info["question"]]


def tell_scenes(info: dict[str, Any]) -> str:
    return "Scenes: " + ", ".join(
        f"{name} ({label})" if label else name
        for name, label in zip(info["scenes"], info["labels"], strict=True)
    )


def tell_coordinates(info: dict[str, Any]) -> str:
    edge = info["extent"]
    return (
        f"Coordinates are in the picture in front of you, from 0 0 at its top left "
        f"to {edge} {edge} at its bottom right."
    )


def tell_position(info: dict[str, Any]) -> list[str]:
    """Where the player is, and in a whole room what it has found and holds."""
    lines = [f"In front of you: {info['view']}"]
    if is_zoomed(info):
        lines[0] += (
            f", zoomed to its part {spelled(info['window'])}. "
            f"Further zooms: {info['zooms_left']}. To zoom out: inspect {info['view']}."
        )
    if info["task"] == "escape":
        lines += [_narrate_lock(lock) for lock in info["locks"]]
        lines += [f"Lock: {name}. It does not respond yet." for name in info["waiting"]]
        lines.append(f"Items here: {', '.join(info['items']) or 'none'}")
        if "buttons" in info:
            lines.append(f"Buttons here: {', '.join(info['buttons']) or 'none'}")
        lines.append(f"Inventory: {', '.join(info['inventory']) or 'empty'}")
    return lines


def _narrate_lock(lock: dict[str, Any]) -> str:
    name = f"Lock: {lock['name']} (in {lock['view']})."
    if not lock["question"]:
        return f"{name} It takes an item."
    return f"{name} {lock['question']['text']} Attempts left: {lock['attempts_left']}."
