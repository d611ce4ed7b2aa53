"""`summary.json`: a run's figures, computed from its log alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from agents.trace import REASK
from escape_env.actions import UNREADABLE
from escape_env.diagnosis import diagnose
from escape_env.metrics import Consistency, VariantResult, variant_consistency
from escape_eval.log import Episode
from escape_eval.room_metrics import RoomFigures, RoomResult, room_figures, room_result
from escape_eval.store.record import Guarantee, RunRecord
from escape_eval.store.spending import Bill, Spending, calibration_spending, spending_warnings
from levels.frozen import Frozen, optional

_LATER = (
    *("mean_requests", "mean_images_sent", "mean_cost", "spending", "calibration_spending"),
    "look_ratio",
)


class Figures(Frozen):
    """Means and rates are over finished episodes, and None where there is none."""

    episodes: int
    errors: int
    score: float | None
    strict: float | None
    mean_looks: float | None
    mean_images: float | None
    unparsed_rate: float | None
    outcomes: dict[str, int]
    diagnoses: dict[str, int]
    """How many episodes show each."""
    commits: int
    """Episodes in which a stop rule chose to answer."""
    wrong_commits: int
    wrong_commit_rate: float | None
    """What alpha bounds. None for an agent that has no stop rule."""
    wrong_given_commit: float | None
    forced: int
    """Episodes with an answer given because the views or steps ran out."""
    forced_errors: int
    prompt_tokens: int
    completion_tokens: int
    """Of all logged replies, whether or not the cache supplied them."""
    mean_requests: float | None = None
    mean_images_sent: float | None = None
    """An image counts each time that a request carries it."""
    mean_cost: float | None = optional(None)
    """At the models' prices, or else as their providers say. Calibration is not in it."""
    look_ratio: float | None = optional(None)
    """Looks over the fewest that settle the room: the mean over solved rooms that need any."""
    gave_up: int = optional(0)
    """Episodes that the stop rule ended early, with no answer."""
    reasks: int = optional(0)
    """Replies that were unparsed, so that the model was asked for its final answer alone."""
    unreadable_actions: int = optional(0)
    """Steps that a player with tools lost because no action could be read from it."""
    readers: tuple[str, ...] = optional(())
    """The models of `escape score --reader`."""
    reader_tried: int = optional(0)
    reader_read: int = optional(0)
    reader_right: int = optional(0)
    """Of the replies that the rules left to a reader: all, those now parsed, and the correct."""
    fallbacks: dict[str, int] = optional({})
    """By kind, the choices that were made for the model because its reply gave none."""
    fallback_rate: float = optional(0.0)
    """The share of steps with such a choice."""

    def __eq__(self, other: object) -> bool:
        """A summary that was stored before some figures were added equals one that has them."""
        if not isinstance(other, Figures) or type(other) is not type(self):
            return NotImplemented
        both_count = "mean_requests" in self.model_fields_set & other.model_fields_set
        skipped = () if both_count else _LATER
        return all(value == getattr(other, name) for name, value in self if name not in skipped)

    def reader_note(self) -> str | None:
        if not self.readers:
            return None
        return (
            f"{', '.join(self.readers)} read an answer from {self.reader_read} of the "
            f"{self.reader_tried} replies that the rules left unparsed, and {self.reader_right} "
            "of those count as correct"
        )

    def fallback_warning(self) -> str | None:
        if not self.fallbacks:
            return None
        kinds = ", ".join(f"{kind}: {count}" for kind, count in self.fallbacks.items())
        return (
            f"a fallback chose for the model at {self.fallback_rate:.1%} of the steps ({kinds}), "
            "so the figures are not the model's alone"
        )


class Summary(Figures):
    version: Literal[1]
    planned: int
    complete: bool
    """Whether every planned episode finished."""
    guarantee: Guarantee | None
    tasks: dict[str, Figures]
    consistency: Consistency | None
    """None unless some room was played in several variants."""
    rooms: RoomFigures | None = None
    """None unless whole rooms were played."""
    spending: Spending | None = optional(None)
    calibration_spending: Spending | None = optional(None)

    def spending_warnings(self) -> list[str]:
        return list(spending_warnings(self.spending, self.calibration_spending))


class Tally:
    """Running totals."""

    def __init__(self, record: RunRecord | None = None) -> None:
        self._bill = Bill(record)
        self._counts: Counter[str] = Counter()
        self._outcomes: Counter[str] = Counter()
        self._diagnoses: Counter[str] = Counter()
        self._fallbacks: Counter[str] = Counter()
        self._readers: set[str] = set()
        self._score = self._look_ratios = 0.0

    def add(self, episode: Episode) -> None:
        replies = [reply for call in episode.calls for reply in call.replies]
        self._counts.update(
            prompt_tokens=sum(reply.prompt_tokens for reply in replies),
            completion_tokens=sum(reply.completion_tokens for reply in replies),
        )
        if episode.error is not None:
            self._counts["errors"] += 1
            return
        self._bill.add(episode)
        reasons = {reason for reason, _ in _answers(episode)}
        self._score += episode.score
        if fewest := episode.strict and episode.fewest_looks:
            self._look_ratios += episode.looks / fewest
            self._counts["look_ratios"] += 1
        self._outcomes[str(episode.outcome)] += 1
        self._diagnoses.update(_diagnoses(episode))
        for step in episode.steps:
            if step.extraction and (tried := step.attempt):
                self._readers.add(step.extraction.reader)
                read = tried.parsed is not None
                self._counts.update(reader_tried=1, reader_read=read, reader_right=tried.strict)
        fallbacks = [step.trace.fallback_kinds() for step in episode.steps]
        self._fallbacks.update(kind for kinds in fallbacks for kind in kinds)
        self._counts.update(
            episodes=1,
            steps=len(episode.steps),
            fallback_steps=sum(map(bool, fallbacks)),
            reasks=sum(call.purpose == REASK for call in episode.calls),
            unreadable=sum(step.action.startswith(UNREADABLE) for step in episode.steps),
            strict=episode.strict,
            looks=episode.looks,
            images=episode.images,
            ruled=episode.reason is not None,
            commits="committed" in reasons,
            wrong_commits=episode.wrong_commit,
            gave_up=episode.reason == "gave up",
            forced="forced" in reasons,
            forced_errors=("forced", 0) in _answers(episode),
        )

    def figures(self) -> Figures:
        counts, spent = self._counts, self._bill.total()

        def mean(total: float, among: str = "episodes") -> float | None:
            return total / counts[among] if counts[among] else None

        whole = ("episodes", "errors", "commits", "wrong_commits", "forced", "forced_errors")
        return Figures(
            **{name: counts[name] for name in (*whole, "prompt_tokens", "completion_tokens")},
            score=mean(self._score),
            strict=mean(counts["strict"]),
            mean_looks=mean(counts["looks"]),
            look_ratio=mean(self._look_ratios, "look_ratios"),
            mean_images=mean(counts["images"]),
            mean_requests=mean(spent.requests),
            mean_images_sent=mean(spent.images_sent),
            mean_cost=None if spent.cost is None else mean(spent.cost),
            unparsed_rate=mean(self._outcomes["unparsed"]),
            outcomes=dict(sorted(self._outcomes.items())),
            diagnoses=dict(sorted(self._diagnoses.items())),
            wrong_commit_rate=mean(counts["wrong_commits"]) if counts["ruled"] else None,
            wrong_given_commit=mean(counts["wrong_commits"], "commits"),
            gave_up=counts["gave_up"],
            reasks=counts["reasks"],
            unreadable_actions=counts["unreadable"],
            readers=tuple(sorted(self._readers)),
            **{name: counts[name] for name in ("reader_tried", "reader_read", "reader_right")},
            fallbacks=dict(sorted(self._fallbacks.items())),
            fallback_rate=mean(counts["fallback_steps"], "steps") or 0.0,
        )


def summarise(
    record: RunRecord, episodes: Iterable[Episode], folder: Path | None = None
) -> Summary:
    """With the run's `folder`, it also says what its calibration took."""
    total, bill = Tally(record), Bill(record)
    tasks: defaultdict[str, Tally] = defaultdict(lambda: Tally(record))
    variants = []
    # Many episodes have the same result, so counting them keeps memory flat.
    rooms: Counter[RoomResult] = Counter()
    for episode in episodes:
        total.add(episode)
        bill.add(episode)
        tasks[episode.task].add(episode)
        if result := room_result(episode):
            rooms[result] += 1
        if episode.error is None and (variant := episode.tags.get("variant")):
            variants.append(VariantResult(episode.family, variant, episode.score, episode.strict))
    figures = total.figures()
    return Summary(
        **dict(figures),
        version=1,
        planned=record.planned,
        complete=figures.episodes >= record.planned,
        guarantee=record.guarantee,
        tasks={task: tasks[task].figures() for task in sorted(tasks)},
        consistency=variant_consistency(variants),
        rooms=room_figures(rooms.elements()),
        spending=bill.total() if record.model else None,
        calibration_spending=folder and calibration_spending(record, folder),
    )


def _diagnoses(episode: Episode) -> set[str]:
    locks = {lock.name: lock for lock in episode.locks}
    looks = None if episode.task == "escape" else episode.looks
    found: set[str] = {
        name for tried in episode.attempts for name in diagnose(locks[tried.lock], tried, looks)
    }
    # A look that one lock does not need may serve another; `step_ratio` measures the waste.
    return found - {"wasted_looks"} if episode.task == "escape" else found


def _answers(episode: Episode) -> set[tuple[str | None, int]]:
    """The strict score of each answer, with the reason why exploring had stopped for it."""
    answers: set[tuple[str | None, int]] = set()
    reason = None
    for step in episode.steps:
        reason = step.trace.reason or reason
        if step.attempt:
            answers.add((reason, step.attempt.strict))
            reason = None
    return answers
