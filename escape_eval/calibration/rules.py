"""From a calibration to the rule that an agent plays by."""

import logging
import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, Self, get_args

from pydantic import Field

from agents.trace import Assessment, Verdict
from conformal import MERGES, MergedRule, SelectiveRule, StopRule, rooms_needed
from escape_eval.calibration.schema import PAPER_AGENT, Calibration
from escape_eval.calibration.scores import (
    Confidence,
    correct_by_step,
    has_chained_locks,
    require_measured,
    variants_by_step,
)
from levels.errors import UserError
from levels.frozen import Frozen

log = logging.getLogger(__name__)

RuleKind = Literal[
    "episode",
    "smoothed",
    "per-task",
    "beta",
    "learn-then-test",
    "bonferroni",
    "twice-mean",
    "calibrated-min",
    "plain-min",
]
RULE_KINDS: tuple[RuleKind, ...] = get_args(RuleKind)
FOR_CHAINED_LOCKS: tuple[RuleKind, ...] = ("episode", "smoothed", "beta")
DEFAULT_ROOMS, MOST_UNASKED_ROOMS = 39, 10_000
# What the rules that merge p-values can count on before any reply has been seen.
_USUAL_VARIANTS = 5


class RuleSpec(Frozen):
    """Which rule to make of a calibration. docs/calibration.md compares the kinds."""

    kind: RuleKind = "episode"
    alpha: float = Field(default=0.1, gt=0, lt=1)
    score: str | None = None
    """None stands for the calibration's own default."""
    delta: float = Field(default=0.1, gt=0, lt=1)
    """For beta and learn-then-test: the share of calibration sets that may miss the bound."""

    @classmethod
    def named(cls, kind: str, **fields: Any) -> Self:
        if kind not in RULE_KINDS:
            raise UserError(f"unknown rule {kind!r}; choose {', '.join(RULE_KINDS)}")
        return cls.model_validate({"kind": kind, **fields})

    def rooms_needed(self, variants: int = 1) -> int:
        if self.kind == "learn-then-test":
            return SelectiveRule.rooms_needed(self.alpha, self.delta)
        price = {"bonferroni": variants, "twice-mean": 2}.get(self.kind, 1)
        return rooms_needed(
            self.alpha / price or self.alpha, self.delta if self.kind == "beta" else None
        )

    def require_chains(self) -> None:
        if self.kind not in FOR_CHAINED_LOCKS:
            raise UserError(f"rooms of several locks take the rules {', '.join(FOR_CHAINED_LOCKS)}")

    def require_rooms(self, rooms: int, variants: int = 1) -> None:
        if rooms < (needed := self.rooms_needed(variants)):
            each = " of a task" if self.kind == "per-task" else ""
            raise UserError(
                f"{self._needs(needed)}{each}, and there are {rooms}; "
                "use more rooms or a higher alpha"
            )

    def rooms_to_record(self, asked: int | None) -> int:
        """How many rooms of a suite to calibrate on."""
        if asked is not None:
            self.require_rooms(asked)
            return asked
        if (needed := self.rooms_needed(_USUAL_VARIANTS)) > MOST_UNASKED_ROOMS:
            raise UserError(
                f"{self._needs(needed)}, and no more than {MOST_UNASKED_ROOMS:,} are recorded "
                "unless you give their number; use a higher alpha"
            )
        return max(DEFAULT_ROOMS, needed)

    def _needs(self, rooms: int) -> str:
        return (
            f"at alpha = {self.alpha:g} the {self.kind} rule needs at least "
            f"{Decimal(rooms):.10g} calibration rooms"
        )


def tiebreak(seed: int) -> float:
    """The episode's one draw. A new draw at each step would give a tie many chances to commit."""
    return random.Random(f"tiebreak/{seed}").random()


@dataclass(frozen=True)
class CalibratedRule:
    """What `make_agent("conformal", model, rule=...)` takes."""

    spec: RuleSpec
    confidence: Confidence
    rule: StopRule | SelectiveRule | MergedRule | Mapping[str, StopRule]

    @property
    def abstains(self) -> bool:
        """Whether the agent should abstain, and not guess, when the views run out."""
        return isinstance(self.rule, SelectiveRule)

    def decide(self, assessment: Assessment, seed: int) -> Verdict:
        confidence = self.confidence(assessment.candidate, assessment.scores)
        rule = self.rule.get(assessment.task) if isinstance(self.rule, Mapping) else self.rule
        p_value: float | None
        if rule is None:
            commit, p_value = False, 1.0
        elif isinstance(rule, SelectiveRule):
            commit, p_value = rule.should_commit(confidence), None
        elif isinstance(rule, MergedRule):
            p_value = rule.p_value(assessment.variant_scores[self.confidence.score])
            commit = p_value <= rule.alpha and confidence > -math.inf
        else:
            draw = tiebreak(seed) if self.spec.kind == "smoothed" else None
            commit, p_value = rule.should_commit(confidence, draw), rule.p_value(confidence, draw)
        return Verdict(commit=commit, confidence=confidence, p_value=p_value, alpha=self.spec.alpha)


def make_rule(calibration: Calibration, spec: RuleSpec) -> CalibratedRule | list[float]:
    """The value for the `rule` of the agent that the calibration was recorded with."""
    if calibration.setup.agent == PAPER_AGENT:
        return [max(vote, 1 - vote) for room in calibration.rooms for vote in room.votes]
    confidence = Confidence.of(calibration, spec.score)
    require_measured(calibration, confidence.score)
    if has_chained_locks(calibration):
        spec.require_chains()
    spec.require_rooms(len(calibration.rooms), calibration.variants.get(confidence.score) or 1)
    return CalibratedRule(spec, confidence, _fit(calibration, spec, confidence))


def _fit(
    calibration: Calibration, spec: RuleSpec, confidence: Confidence
) -> StopRule | SelectiveRule | MergedRule | Mapping[str, StopRule]:
    rooms = calibration.rooms
    correct = map(correct_by_step, rooms)
    if spec.kind in MERGES:
        variants = variants_by_step(calibration, confidence.score)
        return MergedRule.fit(variants, correct, spec.alpha, spec.kind)
    if spec.kind == "learn-then-test":
        return SelectiveRule.fit(map(confidence.by_step, rooms), correct, spec.alpha, spec.delta)
    if spec.kind == "per-task":
        return _fit_per_task(calibration, spec, confidence)
    delta = spec.delta if spec.kind == "beta" else None
    rule = StopRule([confidence.worst(room) for room in rooms], spec.alpha, delta)
    top = max(confidence(step.candidate, step.scores) for room in rooms for step in room.steps)
    if top == -math.inf:
        log.warning(
            "no calibration step has a %s score above minus infinity, so the rule may never "
            "commit; the model gives no likely answer in these rooms",
            confidence.score,
        )
    elif spec.kind != "smoothed" and rule.can_commit and top <= rule.threshold:
        log.warning(
            "wrong answers reach the top %s score, so the rule may never commit; "
            "try another score, or --rule smoothed to break the ties",
            confidence.score,
        )
    return rule


def _fit_per_task(
    calibration: Calibration, spec: RuleSpec, confidence: Confidence
) -> dict[str, StopRule]:
    worst: dict[str, list[float]] = {}
    for room in calibration.rooms:
        worst.setdefault(room.task, []).append(confidence.worst(room))
    spec.require_rooms(max(map(len, worst.values())))
    rules, needed = {}, spec.rooms_needed()
    for task, scores in worst.items():
        if len(scores) >= needed:
            rules[task] = StopRule(scores, spec.alpha)
        else:
            message = "the rule never commits on %s, which has %d calibration rooms and needs %d"
            log.warning(message, task, len(scores), needed)
    return rules
