"""One episode as a person plays it, and what the page is told of it."""

import secrets
import time
from typing import Any

from escape_env.actions import parse_action
from escape_env.env import EscapeRoomEnv, Info
from escape_eval.episode import Recorder
from escape_eval.log import Episode
from escape_eval.play.folder import Playing
from escape_eval.play.sights import Sights


class Visit:
    """Before the end, all that it tells comes from `obs` and `info`, hotspots and icons apart."""

    def __init__(self, env: EscapeRoomEnv, index: int, seed: int, seconds: float = 0.0) -> None:
        self._env, self._index = env, index
        self._recorder = Recorder(env, index, seed)
        self._fingerprint = env.level.fingerprint()
        self._key, self._started = secrets.token_hex(8), time.monotonic() - seconds
        self._actions: list[str] = []
        self._journal: list[dict[str, str]] = []
        self.sights = Sights(env.level)
        self.sights.note(self._recorder.obs, self._recorder.info)

    @property
    def done(self) -> bool:
        return self._recorder.done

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
        tried = len(self._env.attempts)
        self._recorder.step(action)
        self._actions.append(action)
        info = self._recorder.info
        entry = {"text": info["message"], "kind": "refused"}
        if not info["invalid"]:
            verb, thing, _ = parse_action(action)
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
        shown = ("name", "view", "question", "attempts_left", "hints_left")
        return {
            "key": self._key,
            "whole": info["task"] == "escape",
            "goal": info["question"],
            "view": info["view"],
            "extent": info.get("extent"),
            "zooms_left": info.get("zooms_left"),
            "zoomed": self.sights.zoomed,
            "scenes": self.sights.scenes(info),
            "locks": [{key: lock.get(key) for key in shown} for lock in info["locks"]],
            "waiting": info.get("waiting", ()),
            "opened": info["opened"],
            "inventory": [self.sights.item(name) for name in info["inventory"]],
            "steps_left": info["steps_left"],
            "journal": list(self._journal),
        }

    def ending(self, episode: Episode) -> dict[str, Any]:
        """What may be said only once the episode is over."""
        return {
            "outcome": episode.outcome,
            "score": episode.score,
            "solution": self._recorder.info["solution"],
            "level": episode.level,
            "steps": len(episode.steps),
            "shortest": episode.shortest,
            "hints": episode.hints,
            "seconds": episode.seconds,
        }

    def _seconds(self) -> float:
        return round(time.monotonic() - self._started, 3)
