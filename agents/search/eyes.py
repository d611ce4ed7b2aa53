"""Perfect sight. It knows the level, and tells only of what is or was in front of the player."""

from collections.abc import Sequence

from escape_env import engine
from escape_env.actions import parse_action
from escape_env.evidence import clues_in, looks_for, zoom_to
from escape_env.pointing import DEFAULT_EXTENT, Look
from escape_env.requirements import Job, clue_choices
from levels.boxes import WHOLE
from levels.picture import Picture
from levels.question import KeyStep, Solution
from levels.schema import Level


class _Puzzle:
    """How much of one lock's evidence has been seen."""

    def __init__(self, solution: Solution, choices: Sequence[Sequence[Job]]) -> None:
        self.solution = solution
        self.untold = list(solution.paths[0] if solution.paths else ())
        self._choices = [{job.view for job in jobs} for jobs in choices]
        # A view may show its clue only once something has been opened.
        self._after = {
            job.view: {need for need in job.needs if not need.startswith("\n")}
            for jobs in choices
            for job in jobs
        }
        self._seen: set[str] = set()
        self._unread = {sighting.clue for sighting in solution.sightings}

    def see(self, state: engine.State) -> None:
        if state.events.issuperset(self._after.get(state.view, ())):
            self._seen |= {state.view} if state.window == WHOLE else set()
            self._unread -= clues_in(self.solution, Look(state.view, state.window))

    def legible(self, step: KeyStep) -> bool:
        clues = {one.clue for one in self.solution.sightings if one.view == step.view}
        return step.kind == "see" and step.view in self._seen and not clues & self._unread

    @property
    def settled(self) -> bool:
        sights = [step for step in self.untold if step.kind == "see" and step.view]
        covered = self.solution.sightings or any(views <= self._seen for views in self._choices)
        return bool(covered) and not self._unread and all(map(self.legible, sights))


class Eyes:
    """`extent` is that of zoom's coordinates, or None where zoom is off."""

    def __init__(self, level: Level, extent: int | None) -> None:
        self._level, self._extent, self._state = level, extent, engine.start(level)
        choices = clue_choices(level)
        self._puzzles = {
            lock.name: _Puzzle(lock.solution, choices[lock.name])
            for lock in level.locks
            if lock.solution
        }
        self._see()

    def follow(self, action: str) -> None:
        extent = self._extent or DEFAULT_EXTENT
        self._state = engine.apply(self._level, self._state, parse_action(action), extent).state
        self._see()

    @property
    def sight(self) -> tuple[str, int]:
        """Differs for each view, and each change of one."""
        return engine.sight_of(self._level.view(self._state.view), self._state)

    def read(self) -> list[str]:
        """The key steps that have become legible, each once."""
        found = []
        for puzzle in self._puzzles.values():
            found += [step.text for step in puzzle.untold if puzzle.legible(step)]
            puzzle.untold = [step for step in puzzle.untold if not puzzle.legible(step)]
        return found

    def solve(self, lock: str) -> tuple[list[str], str] | None:
        """The key steps that are left, and the answer. None until all evidence has been seen."""
        puzzle = self._puzzles[lock]
        if not puzzle.settled:
            return None
        steps, puzzle.untold = puzzle.untold, []
        return [step.text for step in steps], puzzle.solution.model_reply()

    def shows_a_clue(self) -> bool:
        view = self._state.view
        return any(
            view in {step.view for path in one.solution.paths for step in path}
            or any(view in views for views in one.solution.evidence)
            or not one.solution.evidence
            for one in self._puzzles.values()
        )

    def leads(self) -> Sequence[str]:
        return self._picture.leads()

    def zooms(self) -> list[str]:
        """From the whole view to all that is too small to read, whether it matters or not."""
        view = self._state.view
        recorded = [one for puzzle in self._puzzles.values() for one in puzzle.solution.sightings]
        if not (self._extent and recorded):
            return []
        details = self._picture.details(view) or [one for one in recorded if one.view == view]
        shown = Solution(answer="?", sightings=tuple(details))
        return [zoom_to(shown, look, self._extent) for look in looks_for(shown, [view], True)[1:]]

    @property
    def _picture(self) -> Picture:
        return self._level.view(self._state.view).picture_after(self._state.events)

    def _see(self) -> None:
        for puzzle in self._puzzles.values():
            puzzle.see(self._state)
