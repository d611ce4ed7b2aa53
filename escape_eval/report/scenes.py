"""Find the levels of a run again, and what the player had in front of it at each step."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from escape_env import engine
from escape_env.actions import POINTING, Refused, parse_action
from escape_env.pointing import DEFAULT_EXTENT, numbers_in
from escape_eval.log import Episode, Step
from escape_eval.runs import Run
from levels.errors import LevelError, UserError
from levels.schema import Level
from levels.source import Source


class Shelf:
    """Levels that are handed out only to an episode with the same fingerprint."""

    def __init__(self, levels: Sequence[Level], *, searchable: bool = True) -> None:
        self._levels, self._searchable = levels, searchable

    def find(self, episode: Episode) -> Level | None:
        level = self._open(episode.index)
        if level and level.fingerprint() == episode.fingerprint:
            return level
        # A folder added or removed moves every level after it.
        place = self._places.get(episode.fingerprint) if self._searchable else None
        return None if place is None else self._open(place)

    @cached_property
    def _places(self) -> dict[str, int]:
        opened = ((place, self._open(place)) for place in range(len(self._levels)))
        return {level.fingerprint(): place for place, level in opened if level}

    def _open(self, index: int) -> Level | None:
        try:
            return self._levels[index] if 0 <= index < len(self._levels) else None
        except (UserError, OSError):
            return None


class LevelFinder:
    """Looks where the run says, then in `elsewhere`."""

    def __init__(self, run: Run, elsewhere: Sequence[Path] = ()) -> None:
        source, self._shelves = run.config.source, []
        self._missing = ""
        if source.path is None:
            self._open_suite(run)
            return
        for path in elsewhere:
            self._shelves.append(Shelf(_open_files(source, path)))
        # A relative path was meant from where the run began, which is often above its folder.
        written = Path(source.path).expanduser()
        guesses = [written, *(above / written for above in run.folder.resolve().parents)]
        for path in dict.fromkeys(guess.resolve() for guess in guesses if guess.exists()):
            try:
                self._shelves.append(Shelf(_open_files(source, path)))
            except (UserError, OSError):
                continue
        self._missing = (
            "its files have changed or gone since the run"
            if self._shelves
            else f"the levels are no longer at {source.path}"
        ) + "; --levels PATH says where the originals are"

    def _open_suite(self, run: Run) -> None:
        self._missing = "the suite no longer builds this level as it was played"
        try:
            self._shelves.append(Shelf(run.config.open_levels(), searchable=False))
        except UserError as error:
            self._missing = f"the suite cannot be opened: {error}"

    def find(self, episode: Episode) -> Level:
        """The very level that was played, or a `LevelError` that says why not."""
        if not episode.fingerprint:
            raise LevelError("the level could not be opened in the run")
        for shelf in self._shelves:
            if level := shelf.find(episode):
                return level
        raise LevelError(self._missing)


def _open_files(source: Source, path: Path) -> Sequence[Level]:
    columns = source.columns if path.is_file() else None
    return source.model_copy(update={"path": str(path), "columns": columns}).open()


def states_of(level: Level, episode: Episode) -> Iterator[engine.State]:
    """The state before each step. Progress is taken from the log wherever scoring decides it."""
    state = engine.start(level)
    for step in episode.steps:
        if (state.view, state.window) != (step.view, step.window):
            raise LevelError("the logged actions no longer lead to the views that were seen")
        yield state
        if step.invalid or step is episode.steps[-1] or (step.attempt and not step.attempt.strict):
            continue
        try:
            action = parse_action(step.action)
            state = engine.apply(level, state, action, episode.extent or DEFAULT_EXTENT).state
        except Refused as refusal:
            raise LevelError(f"a logged action is no longer allowed: {refusal}") from refusal
        if step.attempt and step.attempt.lock not in state.events:
            raise LevelError("a logged answer no longer opens its lock")


def aim_of(step: Step, episode: Episode) -> list[float] | None:
    """The box of a zoom or the point of a click, as fractions of the picture."""
    if (
        step.invalid
        or not episode.extent
        or (action := parse_action(step.action)).verb not in POINTING
    ):
        return None
    return [round(number / episode.extent, 4) for number in numbers_in(action)]
