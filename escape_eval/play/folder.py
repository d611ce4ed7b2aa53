"""A person's run folder: an ordinary run, plus the room in progress.

Each move is written to playing.json (version 1: the level's `index` and `fingerprint`, `actions`
and `seconds`) before its result is shown, and a restart replays them. `seconds` includes breaks
while the server is up.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import Field

from escape_eval.batch.plan import check_levels
from escape_eval.log import Episode
from escape_eval.rating.climb import Climb
from escape_eval.rating.result import Rating, write_rating
from escape_eval.runs import RunConfig, RunRecord
from escape_eval.store.files import (
    LOG_FILE,
    PLAYING_FILE,
    check_writable,
    load,
    locked,
    save,
)
from escape_eval.store.folder import earlier_record, like_folder, take_stock, write_up
from escape_eval.store.journal import appending, read_episodes, tidy
from escape_eval.store.record import Launch, describe_levels, installed_versions
from levels.errors import UserError
from levels.frozen import Frozen

AGENT = "human"


class Playing(Frozen):
    """`playing.json`. The environment has no chance in it, so the actions restore the room."""

    version: Literal[1]
    index: int
    fingerprint: str
    actions: tuple[str, ...] = ()
    seconds: float = Field(default=0.0, ge=0, allow_inf_nan=False)


class Folder:
    """Make one with `opened`. In a rating, `waiting` holds only the rooms chosen so far."""

    def __init__(self, config: RunConfig, path: Path) -> None:
        self.config, self.path = config, path
        self.levels = config.open_levels()
        self._indices = config.planned(self.levels)
        if not config.rated:
            check_levels(config, self.levels, self._indices, plays_rooms=True)
        self.rating: Rating | None = None
        self._record = RunRecord(
            version=1,
            config=config,
            planned=len(self._indices),
            # As a part of the run's identity, the name keeps one person out of another's run.
            agent={"player": config.agent_label},
            levels=describe_levels(self.levels),
        )
        self._launch, self._started = Launch(versions=installed_versions()), time.monotonic()

    @classmethod
    @contextmanager
    def opened(cls, config: RunConfig, path: Path) -> Iterator["Folder"]:
        check_writable(path)
        folder = cls(like_folder(config, path), path)
        with locked(path):
            folder._resume()
            folder._write_up()
            try:
                yield folder
            finally:
                folder._write_up(seconds=round(time.monotonic() - folder._started, 3))

    @property
    def left(self) -> int:
        return len(self.waiting) + (0 if self._climb is None else self._climb.unchosen)

    def keep(self, playing: Playing) -> None:
        save(self.path / PLAYING_FILE, playing)

    def log(self, episode: Episode) -> None:
        """Safe to repeat after a failure: a level's last line is the one that counts."""
        log = self.path / LOG_FILE
        tidy(log)
        with appending(log) as append:
            append(episode)
        self._write_up(episodes=self._launch.episodes + 1)
        (self.path / PLAYING_FILE).unlink(missing_ok=True)
        self.waiting.remove(episode.index)
        if self._climb is not None:
            self._climb.note(episode)
            self._choose()

    def _choose(self) -> None:
        if self._climb is not None and self.left and not self.waiting:
            self.waiting.append(self._climb.choose())

    def _resume(self) -> None:
        earlier = earlier_record(self.path, self._record)
        self._earlier = earlier.launches if earlier else ()
        logged = read_episodes(self.path / LOG_FILE)
        self._climb = Climb(self.config, logged) if self.config.rated else None
        indices = self._indices if self._climb is None else self._climb.taken
        _, self.waiting = take_stock(self.path, self.levels, indices)
        self.playing = self._left_off()
        if self.playing:
            self.waiting.remove(self.playing.index)
            self.waiting.insert(0, self.playing.index)
        self._choose()

    def _left_off(self) -> Playing | None:
        file = self.path / PLAYING_FILE
        if not file.exists():
            return None
        playing = load(Playing, file)
        logged = read_episodes(self.path / LOG_FILE)
        if any(episode.index == playing.index and episode.outcome for episode in logged):
            # The process died between logging the episode and removing this file.
            file.unlink()
            return None
        if self._climb is not None and self._climb.unchosen and playing.index not in self.waiting:
            self._climb.taken.append(playing.index)
            self.waiting.append(playing.index)
        if playing.index not in self.waiting:
            raise UserError(
                f"{self.path} has a room in progress that is not among the {len(self._indices)} "
                "asked for; ask for more episodes, or choose another folder"
            )
        if self.levels[playing.index].fingerprint() != playing.fingerprint:
            raise UserError(
                f"the room in progress in {self.path} has changed or moved in the order; "
                f"delete {file} to start it again"
            )
        return playing

    def _write_up(self, **changes: float) -> None:
        launch = self._launch.model_copy(update=changes)
        record = self._record.model_copy(update={"launches": (*self._earlier, launch)})
        self.summary = write_up(self.path, record)
        self.rating = write_rating(self.path) if self.config.rated else None
        self._launch = launch
