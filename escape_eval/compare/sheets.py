"""What a comparison needs of each run, read from its log in one pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from conformal import Estimate
from escape_eval.compare.names import RunNames, name_runs
from escape_eval.compare.table import Column, Row
from escape_eval.grading import Grades, read_grades
from escape_eval.intervals import mean_interval
from escape_eval.log import Episode
from escape_eval.room_metrics import RoomResult, room_result
from escape_eval.runs import Figures, Run, Summary
from escape_eval.store.summary import Tally, summarise

RUN_COLUMNS = [Column("run", "run"), Column("levels", "levels")]


@dataclass(frozen=True)
class ScoredEpisode:
    """One episode, without its steps."""

    fingerprint: str
    family: str
    tags: dict[str, str]
    """The task and the suite's dials are among them."""
    score: float
    strict: int
    looks: int
    fewest_looks: int | None
    tokens: int
    failed: bool
    unparsed: bool
    committed: bool
    wrong_commit: bool
    chance: float | None
    """Of a blind guess, if there is a closed list of answers."""
    room: RoomResult | None


@dataclass(frozen=True)
class RunSheet:
    run: Run
    names: RunNames
    summary: Summary
    played: list[ScoredEpisode]
    """Errors included."""
    grades: Grades | None

    @property
    def finished(self) -> list[ScoredEpisode]:
        return [result for result in self.played if not result.failed]

    @property
    def title(self) -> str:
        return f"{self.names.run} on {self.names.levels}"

    def row(self) -> Row:
        """The cells of `RUN_COLUMNS`."""
        return {"run": self.names.run, "levels": self.names.levels}


def read_sheets(runs: Sequence[Run]) -> list[RunSheet]:
    """In the order given, but with the runs on each set of levels together."""
    sheets = [_read(run, names) for run, names in zip(runs, name_runs(runs), strict=True)]
    order = list(dict.fromkeys(sheet.names.levels for sheet in sheets))
    return sorted(sheets, key=lambda sheet: order.index(sheet.names.levels))


def estimate(results: Sequence[ScoredEpisode], name: str) -> Estimate | None:
    """The mean of a field, with its interval."""
    return mean_interval([float(getattr(r, name)) for r in results], [r.family for r in results])


def mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return sum(listed) / len(listed) if listed else None


def figures_of(episode: Episode) -> Figures:
    """One episode as its run's summary counts it."""
    tally = Tally()
    tally.add(episode)
    return tally.figures()


def _read(run: Run, names: RunNames) -> RunSheet:
    played: list[ScoredEpisode] = []
    dials = run.record.dial_tags()

    def noted() -> Iterator[Episode]:
        for episode in run.episodes():
            played.append(_result(episode, dials))
            yield episode

    summary = summarise(run.record, noted(), run.folder)
    return RunSheet(run, names, summary, played, read_grades(run.folder))


def _result(episode: Episode, dials: dict[str, str]) -> ScoredEpisode:
    return ScoredEpisode(
        fingerprint=episode.fingerprint,
        family=episode.family,
        tags=dials | episode.tags | {"task": episode.task},
        score=episode.score,
        strict=episode.strict,
        looks=episode.looks,
        fewest_looks=episode.fewest_looks,
        tokens=episode.tokens,
        failed=episode.error is not None,
        unparsed=episode.outcome == "unparsed",
        committed=episode.reason is not None and figures_of(episode).commits > 0,
        wrong_commit=episode.wrong_commit,
        chance=_chance(episode),
        room=room_result(episode),
    )


def _chance(episode: Episode) -> float | None:
    if episode.task not in ("choice", "true_false") or not episode.locks:
        return None
    lock = episode.locks[-1]
    options = len(lock.question.options) if lock.question and episode.task == "choice" else 2
    return min(1.0, lock.attempts / options) if options else None
