"""One episode as a person plays it, and what the page is told of it."""

import hashlib
import time
from contextlib import suppress
from typing import Any

from escape_env import engine
from escape_env.actions import POINTING, Action, Refused, parse_action, spell
from escape_env.env import EscapeRoomEnv, Info
from escape_eval.episode import Recorder
from escape_eval.log import Episode
from escape_eval.play.folder import Playing
from escape_eval.play.keypads import keypad
from escape_eval.play.moves import Move
from escape_eval.play.sights import Sights
from escape_eval.play.verdict import solution_in_words, why_that_score


class Visit:
    """Until the end it tells only what `obs` and `info` do, hotspots, icons and keypads apart."""

    def __init__(self, env: EscapeRoomEnv, index: int, seed: int, run: str, seconds: float) -> None:
        self._env, self._index = env, index
        self._recorder = Recorder(env, index, seed)
        self._fingerprint = env.level.fingerprint()
        # The same after a restart, so that an open page keeps what was typed in this room.
        self._key = hashlib.sha256(f"{run} {index} {self._fingerprint}".encode()).hexdigest()[:16]
        self._started = time.monotonic() - seconds
        self._actions: list[str] = []
        self._journal: list[dict[str, Any]] = []
        self.sights = Sights(env.level)
        self.sights.note(self._recorder.obs, self._recorder.info)

    @property
    def done(self) -> bool:
        return self._recorder.done

    @property
    def turn(self) -> str:
        return f"{self._key}.{len(self._actions)}"

    def action_for(self, move: Move) -> str:
        """Raises `Refused` for a slip of the hand, which then costs no step."""
        if move.verb not in POINTING or "extent" not in self._recorder.info:
            return move.spell()
        if move.verb == "zoom":
            self._foreseen(move.spell())
            return move.spell()
        return self._click_for(move, self._recorder.info)

    def _click_for(self, move: Move, info: Info) -> str:
        """What is lit up is a box, in whose corners a click can reach something else."""
        verbs = dict.fromkeys(info["items"], "take") | dict.fromkeys(
            info.get("buttons", ()), "press"
        )
        meant = spell(Action(verbs.get(move.target, "inspect"), move.target))
        boxes = info["boxes"] | info.get("targets", {})
        left, top, right, bottom = boxes.get(move.target, (0, 0, 0, 0))
        for action in (move.spell(), f"click {(left + right) / 2:g} {(top + bottom) / 2:g}"):
            with suppress(Refused):
                if self._foreseen(action) == self._foreseen(meant):
                    return action
        return meant

    def _foreseen(self, action: str) -> engine.State:
        env = self._env
        return engine.apply(env.level, env.state, parse_action(action), env.extent).state

    def sight(self) -> tuple[Info, bytes]:
        return self._recorder.info, self.sights.files[self.sights.latest]

    def saved(self, *further: str) -> Playing:
        return Playing(
            version=1,
            index=self._index,
            fingerprint=self._fingerprint,
            actions=(*self._actions, *further),
            seconds=self._seconds(),
        )

    def step(self, action: str) -> None:
        tried, reached = len(self._env.attempts), self._recorder.info["scenes"]
        before = self._env.state
        self._recorder.step(action)
        self._actions.append(action)
        info = self._recorder.info
        entry = {"text": info["message"], "kind": "refused"}
        entry["reveals"] = [name for name in info["scenes"] if name not in reached]
        if not info["invalid"]:
            verb, thing, _ = parse_action(action)
            if verb == "click" and (done := self._env.state.events - before.events):
                verb = "take" if done & {*info["inventory"]} else "press"
            entry |= {"kind": verb, "lock": thing if verb == "hint" else ""}
        for attempt in self._env.attempts[tried:]:
            kind = "opened" if attempt.strict else "wrong"
            entry |= {"kind": kind, "lock": attempt.lock, "reply": attempt.reply}
        self._journal.append(entry)
        self.sights.note(self._recorder.obs, info)

    def episode(self, error: str | None = None) -> Episode:
        changes: dict[str, Any] = {"seconds": self._seconds()}
        if error is not None:
            changes |= {"outcome": None, "score": 0.0, "strict": 0}
        return self._recorder.episode(error).model_copy(update=changes)

    def told(self) -> dict[str, Any]:
        info = self._recorder.info
        return {
            "key": self._key,
            "whole": info["task"] == "escape",
            "goal": info["question"],
            "view": info["view"],
            "extent": info.get("extent"),
            "zooms_left": info.get("zooms_left"),
            "zoomed": self.sights.zoomed,
            "scenes": self.sights.scenes(info),
            "locks": [self._lock(lock) for lock in info["locks"]],
            "waiting": info.get("waiting", ()),
            "opened": info["opened"],
            "inventory": [self._held(name, info) for name in info["inventory"]],
            "steps_left": info["steps_left"],
            "journal": list(self._journal),
        }

    def _lock(self, told: dict[str, Any]) -> dict[str, Any]:
        lock = self._env.level.lock(told["name"])
        shown = ("name", "view", "question", "attempts_left", "hints_left")
        keys = lock.question and lock.solution and keypad(lock.question, lock.solution)
        return {key: told.get(key) for key in shown} | {"keypad": keys}

    def _held(self, name: str, info: Info) -> dict[str, Any]:
        """With the scenes that it opens, as a booklet does its pages."""
        opens = [view for view in info["scenes"] if name in self._env.level.view(view).needs]
        return {**self.sights.item(name), "opens": opens}

    def ending(self, episode: Episode) -> dict[str, Any]:
        """What may be said only once the episode is over."""
        level = self._env.level
        solution = level.exit.solution
        marked = level.is_single_question and episode.outcome in ("correct", "wrong")
        paths = solution.paths[:1] if solution else ()
        return {
            "outcome": episode.outcome,
            "score": episode.score,
            "solution": solution and solution_in_words(solution),
            "why": why_that_score(episode.attempts[-1], solution) if solution and marked else "",
            "way": [step.text for path in paths for step in path],
            "level": episode.level,
            "steps": len(episode.steps),
            "shortest": episode.shortest,
            "hints": episode.hints,
            "seconds": episode.seconds,
        }

    def _seconds(self) -> float:
        return round(time.monotonic() - self._started, 3)
