"""A run as a person plays it: room after room, with the state on the server."""

import hashlib
import logging
import os
import threading
from typing import Any

from escape_env.env import Info
from escape_eval.batch.player import unplayed
from escape_eval.log import Episode
from escape_eval.play.folder import Folder, Playing
from escape_eval.play.moves import Move
from escape_eval.play.visit import Visit
from levels.errors import LevelError

logger = logging.getLogger("escape_eval")

State = dict[str, Any]


class Stale(Exception):
    """The request was made for an earlier state, as by a second tab or a double click."""


class Game:
    """Each change must quote the `turn` of the state that it was chosen in.

    A turn follows from the run's progress alone, so a page's next move outlives a restart.
    """

    def __init__(self, folder: Folder) -> None:
        self._folder, self._env = folder, folder.config.make_env(folder.levels)
        self._lock = threading.Lock()
        self._name = hashlib.sha256(os.fsencode(folder.path.resolve())).hexdigest()[:16]
        self._visit: Visit | None = None
        self._ending: State | None = None
        self._unlogged: Episode | None = None
        self._number = 0
        if folder.playing:
            self._enter(folder.playing)

    def state(self) -> State:
        with self._lock:
            return self._state()

    def picture(self, key: str) -> bytes | None:
        with self._lock:
            return self._visit.sights.files.get(key) if self._visit else None

    def sight(self) -> tuple[Info, bytes] | None:
        """The `info` and the picture, as PNG, of a room in progress."""
        with self._lock:
            return self._visit.sight() if self._visit and not self._ending else None

    def act(self, turn: str, move: Move | str) -> State:
        with self._lock:
            if turn != self._turn or self._visit is None or self._ending:
                raise Stale
            action = move if isinstance(move, str) else self._visit.action_for(move)
            # On disk before its result is shown, so that stopping the server undoes no attempt.
            self._folder.keep(self._visit.saved(action))
            self._play(self._visit, action)
            return self._state()

    def advance(self, turn: str) -> State:
        """Enter the next room. One that is in progress cannot be left this way."""
        with self._lock:
            if turn != self._turn or (self._visit and not self._ending):
                raise Stale
            self._log()
            self._visit, self._ending = None, None
            if self._folder.waiting:
                self._enter()
            return self._state()

    def keep_time(self) -> None:
        """Save the time spent in the room since its last move."""
        with self._lock:
            if self._visit and not self._ending:
                self._folder.keep(self._visit.saved())

    @property
    def _turn(self) -> str:
        if self._visit and not self._ending:
            return self._visit.turn
        return f"{self._name}.{self._folder.left}"

    def _enter(self, earlier: Playing | None = None) -> None:
        folder, index = self._folder, self._folder.waiting[0]
        seconds = earlier.seconds if earlier else 0
        self._number = folder.summary.planned - folder.left + 1
        try:
            visit = Visit(self._env, index, folder.config.seed, self._name, seconds)
        except LevelError as error:
            self._end(unplayed(folder.levels, index, str(error)))
            return
        if earlier is None:
            folder.keep(visit.saved())
        self._visit = visit
        for action in earlier.actions if earlier else ():
            if not self._ending:
                self._play(visit, action)

    def _play(self, visit: Visit, action: str) -> None:
        try:
            visit.step(action)
        except LevelError as error:
            self._visit = None
            self._end(visit.episode(error=str(error)))
            return
        if visit.done:
            self._end(visit.episode())

    def _end(self, episode: Episode) -> None:
        # The cause of an error goes to the terminal only: that room will be played again.
        self._ending = self._visit.ending(episode) if self._visit else {"outcome": "error"}
        self._unlogged = episode
        self._log()

    def _log(self) -> None:
        if (episode := self._unlogged) is None:
            return
        self._folder.log(episode)
        self._unlogged = None
        if episode.error is None:
            logger.info("%s: %s at step %d", episode.level, episode.outcome, len(episode.steps))
        else:
            logger.warning("%s is logged as an error: %s", episode.level, episode.error)

    def _state(self) -> State:
        summary, rating = self._folder.summary, self._folder.rating
        return {
            "turn": self._turn,
            "hints": self._folder.config.hints,
            "run": {
                "number": self._number,
                "planned": summary.planned,
                "left": self._folder.left,
                "finished": summary.episodes,
                "correct": summary.outcomes.get("correct", 0),
                "score": summary.score,
                "rating": rating and [rating.value_text(), rating.interval_text()],
            },
            "room": self._visit and self._visit.told(),
            "ending": self._ending,
        }
