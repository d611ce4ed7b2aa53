"""What a stop rule is, how it is named, and how one is made of a calibration."""

import logging
import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from inspect import isabstract
from itertools import compress
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from agents.trace import Assessment, Verdict
from conformal import MERGES, Contender, NeverCommitsWarning, Outcomes, rooms_needed
from conformal._checks import Bools, Floats
from conformal._contenders import AtAlpha, Promise, Tiebreaks, drawing
from escape_eval.calibration.replays import Replay, RoomScores, Steps, from_room, tiebreak
from escape_eval.calibration.schema import Calibration, Room
from escape_eval.calibration.scores import Confidence, require_measured
from levels.errors import UserError
from levels.frozen import Frozen, optional
from levels.registry import Registry

log = logging.getLogger(__name__)

DEFAULT_ROOMS, MOST_UNASKED_ROOMS = 39, 10_000
# What the rules that merge p-values can count on before any reply has been seen.
_USUAL_VARIANTS = 5
_BUILT_IN = {
    "episode": "EpisodeRule",
    "smoothed": "Smoothed",
    "per-task": "PerTask",
    "beta": "Beta",
}
_BUILT_IN |= {"learn-then-test": "LearnThenTest"} | dict.fromkeys(MERGES, "Merged")
RULES: Registry[type["CalibratedRule"]] = Registry(
    "rule", {name: f"escape_eval.calibration.built_in:{kind}" for name, kind in _BUILT_IN.items()}
)


def register_rule(name: str, rule: type["CalibratedRule"]) -> None:
    RULES.register(name, rule)


def rule_class(name: str) -> type["CalibratedRule"]:
    found = RULES.get(name)
    if not (isinstance(found, type) and issubclass(found, CalibratedRule)) or isabstract(found):
        raise UserError(f"{name!r} is not a subclass of CalibratedRule with `fit` and `commits`")
    if found.promise not in (None, *_CLAIMS):
        raise UserError(f"the promise of {name!r} must be None or one of {', '.join(_CLAIMS)}")
    return found


class RuleSpec(Frozen):
    """Which rule to make of a calibration. docs/calibration.md compares the kinds."""

    kind: str = "episode"
    """A registered name, or `module:Name`."""
    alpha: float = Field(default=0.1, gt=0, lt=1)
    score: str | None = None
    """None stands for the calibration's own default."""
    delta: float = Field(default=0.1, gt=0, lt=1)
    """For beta and learn-then-test: the share of calibration sets that may miss the bound."""
    give_up: Annotated[float, Field(gt=0, lt=1)] | None = optional(None)
    """The share of solvable rooms that may be given up. By default none is."""

    @model_validator(mode="after")
    def _can_give_up(self) -> Self:
        if self.give_up and rule_class(self.kind).promise == "selective":
            raise ValueError(
                f"{self.kind} cannot give up: that takes right commits away, and so could raise "
                "P(wrong | commit) above its bound"
            )
        return self

    @field_validator("kind")
    @classmethod
    def _is_a_rule(cls, kind: str) -> str:
        rule_class(kind)
        return kind

    @classmethod
    def named(cls, kind: str, **fields: Any) -> Self:
        return cls(kind=cls._is_a_rule(kind), **fields)

    def unfitted(self) -> "CalibratedRule":
        return rule_class(self.kind)(self)

    def rooms_needed(self, variants: int = 1) -> int:
        return self.unfitted().rooms_needed(variants)

    def require_chains(self) -> None:
        if not rule_class(self.kind).whole_rooms:
            able = (name for name in RULES.names() if rule_class(name).whole_rooms)
            raise UserError(f"rooms of several locks take the rules {', '.join(able)}")

    def require_rooms(self, rooms: int, variants: int = 1) -> None:
        if rooms < (needed := self.rooms_needed(variants)):
            raise self._too_few(needed, f"there are {rooms}; use more rooms or")

    def rooms_to_record(self, asked: int | None) -> int:
        """How many rooms of a suite to calibrate on."""
        if asked is not None:
            self.require_rooms(asked)
        elif (needed := self.rooms_needed(_USUAL_VARIANTS)) > MOST_UNASKED_ROOMS:
            limit = f"no more than {MOST_UNASKED_ROOMS:,} are recorded"
            raise self._too_few(needed, f"{limit} unless you give their number; use")
        return asked or max(DEFAULT_ROOMS, needed)

    def _too_few(self, needed: int, fix: str) -> UserError:
        return UserError(
            f"at alpha = {self.alpha:g} the {self.kind} rule needs at least {Decimal(needed):.10g} "
            f"{rule_class(self.kind).counts}, and {fix} a higher alpha"
        )


_CLAIMS = {
    "marginal": "P(wrong commit) <= {alpha:g}, on average over calibration sets",
    "high-probability": "P(wrong commit) <= {alpha:g}, for all but {delta:g} of calibration sets",
    "selective": "P(wrong | commit) <= {alpha:g}, for all but {delta:g} of calibration sets",
}


class CalibratedRule(ABC):
    """A stop rule. Subclasses write `fit` and `commits`, which live play and replays both call."""

    promise: ClassVar[Promise | None] = None
    """What it bounds by alpha, and what an audit holds it to. A "selective" rule abstains."""
    whole_rooms: ClassVar[bool] = False
    """Whether the promise holds in rooms of several locks, as it does if `fit` reads only W."""
    counts: ClassVar[str] = "calibration rooms"
    """What `rooms_needed` counts."""
    reads: ClassVar[tuple[str, ...]] = ()
    """Which of the episode's "task" and "seed" it needs, for a user's own loop to supply."""
    confidence: Confidence
    patience = math.inf
    """How many steps with no likely answer it sits out before it gives up."""

    def __init__(self, spec: RuleSpec) -> None:
        self.spec, self.alpha, self.delta = spec, spec.alpha, spec.delta

    @abstractmethod
    def fit(self, rooms: Sequence[RoomScores]) -> None:
        """An audit may give fewer rooms than `rooms_needed`."""

    @abstractmethod
    def commits(self, steps: Steps) -> Bools:
        """A flag for each row, from that row alone. Minus infinity never commits anyway."""

    def p_values(self, steps: Steps) -> Floats | None:
        """For logs and reports."""
        return None

    def rooms_needed(self, variants: int = 1) -> int:
        return rooms_needed(self.alpha)

    def suits(self, played: Replay) -> bool:
        """Whether an audit that names no rule shows this one."""
        return self.whole_rooms or not played.chained

    def review(self, rooms: Sequence[RoomScores]) -> None:  # noqa: B027
        """After `fit` for live play: refuse, or warn of, a fit that is of no use."""

    def claim(self) -> str:
        claim = _CLAIMS.get(self.promise or "", "").format(alpha=self.alpha, delta=self.delta)
        if claim and self.spec.give_up:
            claim += f"; P(give up | solvable) <= {self.spec.give_up:g}, on average over them"
        return claim

    def in_words(self) -> str:
        """When it commits, and when it gives up."""
        threshold = getattr(getattr(self, "rule", self), "threshold", None)
        words = "has no single threshold"
        if threshold is not None and not self.reads:
            words = self.confidence.in_words(threshold)
        if self.patience < math.inf:
            steps = f"{self.patience + 1:.0f} step{'s' * (self.patience > 0)}"
            return f"{words}. It gives up after {steps} with no confidence above 50%"
        return f"{words}. It never gives up" if self.spec.give_up else words

    @property
    def caveat(self) -> str | None:
        """Why nothing is guaranteed, if nothing is."""
        return None if self.promise else f"the rule {self.spec.kind} states no promise"

    @property
    def abstains(self) -> bool:
        return self.promise == "selective"

    def decide(self, assessment: Assessment, seed: int) -> Verdict:
        confidence = self.confidence(assessment.candidate, assessment.scores)
        variants = assessment.variant_scores.get(self.confidence.score, ())
        row = (confidence, variants, assessment.task, tiebreak(seed))
        step = Steps(*(np.array([value]) for value in row))
        commit, p = self._commits(step).item(), self.p_values(step)
        p_value = None if p is None else p[0]
        return Verdict(commit=commit, confidence=confidence, p_value=p_value, alpha=self.alpha)

    def gives_up(self, assessments: Sequence[Assessment]) -> bool:
        """After a step that did not commit, given all of that lock's steps so far."""
        return len(assessments) > self.patience and all(
            self.confidence(each.candidate, each.scores) <= self.confidence.likely
            for each in assessments
        )

    def contender(self, played: Replay, tiebreaks: Tiebreaks) -> Contender:
        """For `Replay.in_rooms`. The built-in rules have quicker ways to the same decisions."""
        draw = drawing(tiebreaks, len(played.rooms))

        def calibrate(mask: Bools) -> AtAlpha:
            rooms, steps = list(compress(played.scored, mask)), played.steps(draw())

            def play(alpha: float) -> Outcomes:
                rule = rule_for(played, self.spec.model_copy(update={"alpha": alpha}))
                with warnings.catch_warnings(action="ignore", category=NeverCommitsWarning):
                    rule.fit(rooms)
                return played.stop_where(rule._commits(steps))

            return play

        delta = None if self.promise in ("marginal", None) else self.delta
        return Contender(self.spec.kind, len(played.rooms), calibrate, self.promise, delta)

    def _commits(self, steps: Steps) -> Bools:
        flags = np.asarray(self.commits(steps))
        if flags.dtype != np.bool_ or flags.shape != steps.confidence.shape:
            raise UserError(f"{self.spec.kind}: `commits` must give True or False for each step")
        return flags & (steps.confidence > -math.inf)


def rule_for(played: Replay, spec: RuleSpec) -> CalibratedRule:
    """Not yet fitted, but known to fit the kind of recording."""
    if played.chained:
        spec.require_chains()
    rule = spec.unfitted()
    rule.confidence = played.confidence
    return rule


def make_rule(calibration: Calibration, spec: RuleSpec) -> CalibratedRule | list[float]:
    """The value for the `rule` of the agent that the calibration was recorded with."""
    if calibration.of_votes:
        return [max(vote, 1 - vote) for room in calibration.rooms for vote in room.votes]
    played = Replay(calibration, spec.score)
    require_measured(calibration, played.confidence.score)
    rule = rule_for(played, spec)
    spec.require_rooms(len(played.rooms), played.variants or 1)
    rule.fit(played.scored)
    rule.review(played.scored)
    if spec.give_up:
        rule.patience = played.patience(spec.give_up)
        if rule.patience == math.inf:
            message = (
                "the rule never gives up: at %g that takes %d solvable rooms played to the end"
            )
            log.warning(message, spec.give_up, rooms_needed(spec.give_up))
    return rule


def replay(calibration: Calibration, spec: RuleSpec, rooms: Sequence[Room]) -> Outcomes:
    """What the rule that `make_rule(calibration, spec)` gives would have done in these rooms."""
    known, played = len(calibration.rooms), Replay(calibration, spec.score, rooms)
    plain = CalibratedRule.contender(rule := rule_for(played, spec), played, played.tiebreaks)
    plain = played.in_rooms(plain, spec.give_up)
    ended = from_room(plain.calibrate(np.arange(plain.rooms) < known)(spec.alpha), known)
    return replace(ended, correct=ended.correct & ended.committed) if rule.abstains else ended
