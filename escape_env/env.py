"""`EscapeRoom-v0`: the engine behind gymnasium's interface."""

import math
import operator
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from escape_env import engine
from escape_env.actions import Refused, parse_action, quote
from escape_env.engine import Attempt, Transition
from escape_env.observe import boxes_on_screen, describe_state, describe_window, narrate
from escape_env.pointing import DEFAULT_COORDINATES, Coordinates, extent_of
from escape_env.spaces import UnicodeText
from levels.boxes import WHOLE, Box
from levels.errors import LevelError, UserError
from levels.picture import DEFAULT_SIZE, render
from levels.schema import Level
from levels.source import Source
from levels.suite import load_suite

Observation = dict[str, Any]
Info = dict[str, Any]
Reward = Literal["score", "strict"]

MIN_IMAGE_SIZE, MAX_IMAGE_SIZE = 32, 2048
MAX_TEXT = 100_000
MAX_ACTION = 1_000_000
FULL_SIZE = 1024


class EscapeRoomEnv(gym.Env[Observation, str]):
    """A main scene, close-ups to inspect, and locks to open. See docs/environment.md."""

    metadata = {"render_modes": ["rgb_array", "ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        suite: str | None = None,
        split: str = "test",
        *,
        size: int | None = None,
        levels: str | os.PathLike[str] | Sequence[Level] | None = None,
        image_size: int = DEFAULT_SIZE,
        max_steps: int | None = None,
        look_cost: float = 0.0,
        dense_reward: bool = False,
        hints: bool = False,
        zoom: bool | None = None,
        coordinates: Coordinates = DEFAULT_COORDINATES,
        reward: Reward = "score",
        render_mode: str | None = None,
    ) -> None:
        if not (
            isinstance(image_size, int | np.integer)
            and MIN_IMAGE_SIZE <= image_size <= MAX_IMAGE_SIZE
        ):
            limits = f"{MIN_IMAGE_SIZE} to {MAX_IMAGE_SIZE}"
            raise UserError(f"image_size must be {limits}, as one whole number, not {image_size!r}")
        if max_steps is not None and max_steps < 1:
            raise UserError(f"max_steps must be at least 1, not {max_steps}")
        if not (math.isfinite(look_cost) and look_cost >= 0):
            raise UserError(f"look_cost must be 0 or more, not {look_cost}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise UserError(f"render_mode must be rgb_array or ansi, not {render_mode!r}")
        if zoom not in (None, True, False):
            raise UserError(f"zoom must be True, False or None, not {zoom!r}")
        _require_one_of("coordinates", coordinates, get_args(Coordinates))
        _require_one_of("reward", reward, get_args(Reward))
        self._zoom, self._reward = zoom, reward
        self.extent = extent_of(coordinates, image_size)
        self.levels = _open_levels(suite, split, size, levels)
        self.image_size, self.render_mode = image_size, render_mode
        self._max_steps, self._look_cost = max_steps, look_cost
        self._dense_reward, self.gives_hints = dense_reward, hints
        self._level: Level | None = None
        self.observation_space = gym.spaces.Dict(
            image=gym.spaces.Box(0, 255, (image_size, image_size, 3), np.uint8),
            text=UnicodeText(MAX_TEXT),
        )
        self.action_space = UnicodeText(MAX_ACTION)

    @property
    def level(self) -> Level:
        """The level in play, solution included: for harnesses, not for agents."""
        if self._level is None:
            raise gym.error.ResetNeeded("Call reset() first.")
        return self._level

    def can_point(self, level: Level) -> bool:
        """Whether zoom and click are on in that level."""
        return level.pointing if self._zoom is None else bool(self._zoom)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._index = self._choose_level(options or {})
        self._level = level = self.levels[self._index]
        self.state = engine.start(level)
        self.attempts: list[Attempt] = []
        self._frames: dict[tuple[str, int, Box], NDArray[np.uint8]] = {}
        self._places: dict[tuple[str, frozenset[str]], Mapping[str, Box]] = {}
        self._looks = 0
        self._steps_left = self._max_steps or default_step_limit(level, self.can_point(level))
        return self._observe("You enter the room.", refused=False)

    def step(self, action: str) -> tuple[Observation, float, bool, bool, Info]:
        level = self.level
        if self.state.outcome:
            raise gym.error.ResetNeeded("The episode is over. Call reset().")
        refused = False
        try:
            result = self._carry_out(action)
        except Refused as refusal:
            refused, result = True, Transition(self.state, f"Invalid action. {refusal}")
        self.state = result.state
        self._steps_left -= 1
        if result.attempt:
            self.attempts.append(result.attempt)
        terminated = self.state.outcome is not None
        truncated = not terminated and self._steps_left == 0
        if truncated:
            self.state = replace(self.state, outcome="timeout")
        obs, info = self._observe(result.message, refused)

        reward = 0.0
        if self._dense_reward and result.attempt and result.attempt.strict and not terminated:
            reward = 1 / len(level.locks)
        if self.state.outcome:
            info |= self._verdict()
            paid = (len(info["opened"]) - info["strict"]) / len(level.locks)
            # A dense reward pays early for each lock, so the exit pays only what is left.
            early = paid if self._dense_reward and info["strict"] else 0.0
            reward += info[self._reward] - early - self._look_cost * self._looks
        return obs, reward, terminated, truncated, info

    def full_view(self, name: str) -> Image.Image:
        """A view that was inspected, as last seen, with no letterbox and at full resolution."""
        level = self.level
        stages = [stage for seen, stage in self.state.sights if seen == name]
        if not stages:
            raise UserError(f"{name!r} has not been inspected; seen: {', '.join(self.state.seen)}")
        view = level.view(name)
        picture = view.changes[stages[-1] - 1].picture if stages[-1] else view.picture
        return picture.draw(max(self.image_size, FULL_SIZE))

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return self._frame()
        if self.render_mode == "ansi":
            _ = self.level
            return "".join(
                c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in self._text
            )
        return None

    def _choose_level(self, options: dict[str, Any]) -> int:
        if unknown := set(options) - {"level"}:
            raise UserError(f"unknown reset option {unknown.pop()!r}; the only one is 'level'")
        count, chosen = len(self.levels), options.get("level")
        if chosen is None:
            return int(self.np_random.integers(count))
        if not hasattr(chosen, "__index__") or not 0 <= chosen < count:
            raise LevelError(f"level must be an index from 0 to {count - 1}, not {chosen!r}")
        return operator.index(chosen)

    def _carry_out(self, text: str) -> Transition:
        if isinstance(text, str) and len(text) > MAX_ACTION:
            raise Refused(f"An action has at most {MAX_ACTION:,} characters.")
        action = parse_action(text, self.can_point(self.level))
        if action.verb == "hint" and not self.gives_hints:
            raise Refused("Hints are switched off.")
        if action.verb == "press" and not self.level.buttons:
            raise Refused(f"{quote(text)} is not an action.")
        result = engine.apply(self.level, self.state, action, self.extent)
        self._looks += engine.is_look(action.verb, result.message)
        return result

    def _frame(self) -> NDArray[np.uint8]:
        level, state = self.level, self.state
        key = (*engine.sight_of(level.view(state.view), state), state.window)
        if key not in self._frames:
            # Zooms are without number and seldom repeat, so only the last is kept.
            self._frames = {at: frame for at, frame in self._frames.items() if at[2] == WHOLE}
            picture = engine.picture_shown(level, state)
            self._frames[key] = np.asarray(render(picture, self.image_size))
        return self._frames[key].copy()

    def _places_in_view(self) -> Mapping[str, Box]:
        key = self.state.view, self.state.events
        if key not in self._places:
            self._places[key] = engine.places_in_view(self.level, self.state)
        return self._places[key]

    def _observe(self, message: str, refused: bool) -> tuple[Observation, Info]:
        info = describe_state(self.level, self.state, self.gives_hints)
        info |= {
            "level": self._index,
            "looks": self._looks,
            "steps_left": self._steps_left,
            "message": message,
            "invalid": refused,
        }
        image = self._frame()
        if self.can_point(self.level):
            info |= describe_window(self.state, self._places_in_view(), self.extent)
            if info["task"] == "escape":
                targets = engine.targets_in_view(self.level, self.state)
                info["targets"] = boxes_on_screen(self.state, targets, self.extent)
        self._text = narrate(info, self.gives_hints)
        if len(self._text) > MAX_TEXT:
            raise LevelError(f"{self.level.id}: its text is over {MAX_TEXT:,} characters")
        return {"image": image, "text": self._text}, info

    def _verdict(self) -> Info:
        strict = int(self.state.outcome == "correct")
        answered = self.level.is_single_question and self.state.outcome in ("correct", "wrong")
        last = self.attempts[-1] if answered else None
        solution = self.level.exit.solution
        return {
            "outcome": self.state.outcome,
            "score": float(last.score if last else strict),
            "strict": strict,
            "parsed": last.parsed if last else None,
            "solution": solution.model_reply() if solution else None,
        }


def default_step_limit(level: Level, zoom: bool = False) -> int:
    """Enough to see, and to zoom on, every view twice for each lock, and to handle every item."""
    looks = (4 if zoom else 2) * len(level.views)
    return 10 + len(level.locks) * (looks + 2) + 4 * (len(level.items) + len(level.buttons))


def _require_one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UserError(f"{name} must be {' or '.join(choices)}, not {value!r}")


def _open_levels(
    suite: str | None,
    split: str,
    size: int | None,
    levels: str | os.PathLike[str] | Sequence[Level] | None,
) -> Sequence[Level]:
    if levels is None:
        return load_suite(suite or "starter", split, size)
    if suite is not None or size is not None:
        raise UserError("give either a suite (with its size) or levels, not both")
    if isinstance(levels, str | os.PathLike):
        return Source(path=os.fspath(levels)).open()
    if not len(levels):
        raise LevelError("the list of levels is empty")
    return levels
