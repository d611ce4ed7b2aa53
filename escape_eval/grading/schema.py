"""Verdicts on replies, and the file that holds a run's grades. Figures are percentages."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue, PrivateAttr

from escape_eval.grading.cases import cases_of
from escape_eval.log import Episode
from levels.frozen import Frozen, optional
from levels.question import KeyStep

StepKind = Literal["description", "inference", "background"]
StepError = Literal["visual perception", "visual reasoning", "logical reasoning", "calculation"]
ReflectionError = Literal["ineffective", "repetition", "incompleteness", "interference"]
Finding = Literal["found", "missed", "not available"]
Interval = tuple[float, float]

_FINDINGS: dict[bool | None, Finding] = {True: "found", False: "missed", None: "not available"}


class StepVerdict(Frozen):
    """On one sentence of a reply. None means that the judge cannot tell."""

    kind: StepKind | None = None
    correct: bool | None = None
    relevant: bool | None = None
    error: StepError | None = None


class Reflection(Frozen):
    step: int
    """The sentence that starts it, counted from 0."""
    valid: bool | None
    error: ReflectionError | None = None


class Judgment(Frozen):
    """A judge's verdicts on one reply. A part is None if judging it failed."""

    key_steps: tuple[tuple[bool | None, ...], ...] | None = None
    """For each solution path, whether each of its steps is in the reply."""
    steps: tuple[StepVerdict, ...] | None = None
    reflections: tuple[Reflection, ...] | None = None
    failures: tuple[str, ...] = ()

    def best_path(self) -> tuple[int, float] | None:
        """The path with the highest recall over its judged steps. A tie goes to the first."""
        recalls = [
            (number, sum(judged) / len(judged))
            for number, path in enumerate(self.key_steps or ())
            if (judged := [found for found in path if found is not None])
        ]
        return max(recalls, key=lambda pair: pair[1], default=None)


class GradedReply(Frozen):
    """The last reply at one lock."""

    index: int
    level: str
    family: str
    lock: str
    digest: str
    """Of the reply's text, so that a verdict is never shown beside another reply."""
    paths: tuple[tuple[KeyStep, ...], ...]
    """The key steps, without their facts."""
    steps: tuple[str, ...]
    judgment: Judgment


class Coverage(Frozen):
    judged: int
    total: int


class Quality(Frozen):
    """Means over replies of each reply's ratio. None means not available."""

    graded: int
    failed: int
    """Replies for which some part of the judgment failed."""
    f1: float | None
    precision: float | None
    recall: float | None
    caption_recall: float | None
    conclusion_recall: float | None
    efficiency: float | None
    relevance: float | None
    """Rescaled, so that a raw 80 is 0."""
    raw_relevance: float | None
    reflection: float | None
    replies: dict[str, int]
    """How many replies each mean is over."""
    coverage: dict[str, Coverage]
    step_errors: dict[StepError, int]
    reflection_errors: dict[ReflectionError, int]


class Gain(Frozen):
    """Accuracy on the same questions, asked both ways."""

    questions: int
    direct: float
    steps: float
    difference: float
    interval: Interval | None


class Gains(Frozen):
    stability: Gain | None
    efficacy: Gain | None
    robustness: float | None


class Robustness(Frozen):
    all: Gains
    direct_share: float
    """Of the direct run's replies, those under 20 words."""
    truly_direct: Gains
    unpaired: int
    """Levels that only one side finished."""


class Grades(Frozen):
    """`grades/JUDGE.json` in a run's folder."""

    version: Literal[1]
    judge: str
    judge_settings: dict[str, JsonValue]
    made: datetime
    log: str
    """The SHA-256 of `episodes.jsonl` when it was graded."""
    summary: Quality
    skipped: dict[str, int]
    """Episodes and locks with nothing to grade, by reason."""
    intervals: dict[str, Interval] = Field(default_factory=dict)
    """95% intervals over rooms."""
    repeats: int = 0
    repeat_failures: int = 0
    repeat_intervals: dict[str, Interval] = Field(default_factory=dict)
    """95% intervals over repeated, sampled judging of the same replies."""
    robustness: Robustness | None = None
    misread: int = optional(0)
    """Replies in whose room the judge calls a step of the true solution wrong."""
    replies: tuple[GradedReply, ...]

    _stale: bool = PrivateAttr(default=False)

    @property
    def stale(self) -> bool:
        """Whether the run's log had changed by the time these grades were read."""
        return self._stale

    def misread_warning(self) -> str | None:
        if not self.misread:
            return None
        return (
            f"for {self.misread} of the {self.summary.graded} replies, {self.judge} calls a step "
            "of the room's solution wrong, so its grades are unreliable; name a model with --judge"
        )

    def columns(self) -> dict[str, float | None]:
        """The leaderboard's nine figures."""
        summary, gains = self.summary, self.robustness.all if self.robustness else None
        return {
            "F1": summary.f1,
            "precision": summary.precision,
            "recall": summary.recall,
            "efficiency": summary.efficiency,
            "relevance": summary.relevance,
            "reflection": summary.reflection,
            "robustness": gains.robustness if gains else None,
            "stability": gains.stability.difference if gains and gains.stability else None,
            "efficacy": gains.efficacy.difference if gains and gains.efficacy else None,
        }

    def key_steps(self, episode: Episode, lock: str) -> list[tuple[KeyStep, Finding]]:
        """The best solution path at a lock. Empty if this reply was not graded."""
        case = next((case for case in cases_of(episode) if case.lock == lock), None)
        if case is None or not case.solution.paths:
            return []
        wanted = (episode.index, lock, case.digest)
        for reply in self.replies:
            if (reply.index, reply.lock, reply.digest) == wanted:
                number, _ = reply.judgment.best_path() or (0, None)
                path, verdicts = case.solution.paths[number], reply.judgment.key_steps
                found = verdicts[number] if verdicts else (None,) * len(path)
                return [(step, _FINDINGS[each]) for step, each in zip(path, found, strict=True)]
        return []
