"""Numbered actions with a mask, for learners that cannot write text."""

import copy
from contextlib import suppress
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from escape_env.env import EscapeRoomEnv, Info, Observation
from escape_env.observe import is_zoomed
from escape_env.pointing import spelled
from levels.errors import LevelError
from levels.question import DIGITS, KEYED_TASKS, LETTERS

SYMBOLS = DIGITS + LETTERS
MAX_CODE = 16
MAX_PRESSES = 2 * MAX_CODE
MAX_OPTIONS = 12
USUAL_SCENES, MANY_SCENES = 24, 48
# Nine overlapping halves of the picture, so that no small thing is always cut by an edge.
ZOOMS = tuple((x / 4, y / 4, x / 4 + 0.5, y / 4 + 0.5) for y in range(3) for x in range(3))


class DiscreteActions(
    gym.Wrapper[Observation, int, Observation, str], gym.utils.RecordConstructorArgs
):
    """Inspect, type a code a symbol at a time, choose an option, and handle items, by number.

    `actions[n]` is the (verb, argument) of action n. Scenes, locks and items are counted as
    `info` lists them at that step. Key presses cost no step of the room, so they have a limit of
    their own: past `MAX_PRESSES` in a row, each one counts as a malformed action. With
    `text=False` the observation holds only numbers, as stable-baselines3 requires.

    The observation gains `action_mask` (also `action_masks()`), `entry` (the symbols typed, 0 for
    none) and `lock` (the one selected). A masked action costs a step. Questions that need a
    sentence are refused.
    """

    def __init__(
        self,
        env: gym.Env[Observation, str],
        max_scenes: int | None = None,
        max_locks: int = 8,
        max_items: int = 8,
        *,
        text: bool = True,
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(
            self, max_scenes=max_scenes, max_locks=max_locks, max_items=max_items, text=text
        )
        # Gymnasium types the inner action as the outer one.
        super().__init__(env)  # type: ignore[arg-type]
        large, zooms, buttons = _first_level_needs(env.unwrapped)
        if max_scenes is None:
            max_scenes = MANY_SCENES if large else USUAL_SCENES
        slots = {
            "inspect": max_scenes,
            "choose": MAX_OPTIONS,
            "lock": max_locks,
            "take": max_items,
            "use": max_items,
        }
        pairs = [(a, b) for a in range(max_items) for b in range(a)]
        self.actions: list[tuple[str, Any]] = [
            *((verb, slot) for verb, count in slots.items() for slot in range(count)),
            *(("type", symbol) for symbol in SYMBOLS),
            *(("combine", pair) for pair in pairs),
            *((verb, None) for verb in ("erase", "submit", "abstain")),
        ]
        if getattr(env.unwrapped, "gives_hints", False):
            self.actions.append(("hint", None))
        self.actions += [("zoom", box) for box in ZOOMS if zooms]
        self.actions += [("press", slot) for slot in range(max_items) if buttons]
        self._limits = {"scenes": max_scenes, "locks": max_locks}
        self._limits |= dict.fromkeys(("inventory", "items"), max_items)
        self._entry: str = ""
        self._slot: int = 0
        self._presses: int = 0
        self._room = env
        numbers: gym.Space[Any] = gym.spaces.Discrete(len(self.actions))
        self.action_space = numbers
        assert isinstance(env.observation_space, gym.spaces.Dict)
        self._kept = [name for name in env.observation_space.spaces if text or name != "text"]
        self.observation_space = gym.spaces.Dict(
            [
                *((name, env.observation_space[name]) for name in self._kept),
                ("entry", gym.spaces.Box(0, len(SYMBOLS), (MAX_CODE,), np.int8)),
                ("lock", gym.spaces.Discrete(max_locks)),
                ("action_mask", gym.spaces.MultiBinary(len(self.actions))),
            ]
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        self._obs, self._info = self.env.reset(seed=seed, options=options)
        room = self.env.unwrapped
        assert isinstance(room, EscapeRoomEnv)
        if room.level.task in KEYED_TASKS:
            raise LevelError(
                f"{room.level.task} needs a sentence, which numbered actions cannot write"
            )
        self._entry, self._slot, self._presses = "", 0, 0
        return self._observe()

    def step(self, action: int) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        verb, argument = self.actions[action] if self.action_space.contains(action) else ("", None)
        text = self._translate(verb, argument) if self._allows(verb, argument) else "(masked)"
        if text is None:
            self._presses += 1
            obs, info = self._observe()
            return obs, 0.0, False, False, info
        self._obs, reward, terminated, truncated, info = self._room.step(text)
        if info["locks"] != self._info["locks"]:
            self._entry, self._slot = "", 0
        self._info, self._presses = info, 0
        obs, info = self._observe()
        return obs, reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that makes sense now."""
        return np.array([self._allows(*action) for action in self.actions], dtype=np.int8)

    @property
    def _lock(self) -> dict[str, Any] | None:
        return self._info["locks"][self._slot] if self._info["locks"] else None

    def _options(self) -> tuple[str, ...]:
        question = self._lock and self._lock["question"]
        if not question:
            return ()
        return ("true", "false") if question["task"] == "true_false" else question["options"]

    def _allows(self, verb: str, argument: Any) -> bool:
        info, lock = self._info, self._lock
        question = lock and lock["question"]
        keypad = question if question and not self._options() else None
        can_press = self._presses < MAX_PRESSES
        match verb:
            case "inspect":
                return argument < len(info["scenes"]) and (
                    is_zoomed(info) or info["scenes"][argument] != info["view"]
                )
            case "zoom":
                return bool(info.get("zooms_left"))
            case "choose":
                return argument < len(self._options())
            case "lock":
                return can_press and argument < len(info["locks"]) and argument != self._slot
            case "take":
                return argument < len(info["items"])
            case "press":
                return argument < len(info.get("buttons", ()))
            case "use":
                return bool(lock) and not question and argument < len(info["inventory"])
            case "combine":
                return argument[0] < len(info["inventory"])
            case "type" if keypad and can_press:
                room_left = len(self._entry) < min(keypad["length"] or MAX_CODE, MAX_CODE)
                return room_left and argument in (keypad["alphabet"] or SYMBOLS)
            case "hint":
                return bool(lock and lock.get("hints_left"))
            case "erase":
                return can_press and bool(self._entry)
            case "submit" if keypad and self._entry:
                return keypad["length"] in (None, len(self._entry))
        return verb == "abstain"

    def _translate(self, verb: str, argument: Any) -> str | None:
        """The text of an allowed action, or None for a key press, which it carries out."""
        info, lock = self._info, self._lock["name"] if self._lock else ""
        match verb:
            case "type":
                self._entry += argument
            case "erase":
                self._entry = self._entry[:-1]
            case "lock":
                self._entry, self._slot = "", argument
            case "inspect":
                return f"inspect {info['scenes'][argument]}"
            case "zoom":
                return f"zoom {spelled([edge * info['extent'] for edge in argument])}"
            case "choose":
                return f"enter {self._options()[argument]} at {lock}"
            case "submit":
                return f"enter {self._entry} at {lock}"
            case "hint":
                return f"hint {lock}"
            case "take":
                return f"take {info['items'][argument]}"
            case "press":
                return f"press {info['buttons'][argument]}"
            case "use":
                return f"use {info['inventory'][argument]} on {lock}"
            case "combine":
                return "combine {} with {}".format(*(info["inventory"][slot] for slot in argument))
            case _:
                return "abstain"
        return None

    def _observe(self) -> tuple[Observation, Info]:
        for name, limit in self._limits.items():
            if len(self._info[name]) > limit:
                raise LevelError(f"this level needs more than {limit} slots for its {name}")
        entry = np.zeros(MAX_CODE, np.int8)
        entry[: len(self._entry)] = [SYMBOLS.index(symbol) + 1 for symbol in self._entry]
        mask = self.action_masks()
        obs = {name: copy.deepcopy(self._obs[name]) for name in self._kept}
        obs |= {"entry": entry, "lock": self._slot, "action_mask": mask}
        return obs, copy.deepcopy(self._info) | {"entry": self._entry, "action_mask": mask.copy()}


def _first_level_needs(room: gym.Env[Any, Any]) -> tuple[bool, bool, bool]:
    """Whether rooms may have many places, whether zoom is on, and whether there are buttons."""
    # A level that cannot be read is reported when it is played.
    with suppress(LevelError):
        if isinstance(room, EscapeRoomEnv):
            level = room.levels[0]
            large = level.pointing or len(level.views) > USUAL_SCENES
            return large, room.can_point(level), bool(level.buttons)
    return False, False, False
