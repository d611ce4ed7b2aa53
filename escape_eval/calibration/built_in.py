"""The built-in stop rules. docs/calibration.md compares them."""

import logging
import math
from collections.abc import Sequence
from typing import ClassVar, cast

import numpy as np

from conformal import Contender, MergedRule, SelectiveRule, StopRule, p_values, rooms_needed
from conformal._checks import Bools, Floats
from conformal._contenders import Promise, Tiebreaks
from conformal._merge import Merge
from escape_eval.calibration.replays import Replay, RoomScores, Steps
from escape_eval.calibration.rules import CalibratedRule
from levels.errors import UserError

log = logging.getLogger(__name__)


class EpisodeRule(CalibratedRule):
    promise: ClassVar[Promise] = "marginal"
    whole_rooms = True

    @property
    def risk(self) -> float | None:
        return None if self.promise == "marginal" else self.delta

    def rooms_needed(self, variants: int = 1) -> int:
        return rooms_needed(self.alpha, self.risk)

    def fit(self, rooms: Sequence[RoomScores]) -> None:
        self.rule = StopRule([room.worst for room in rooms], self.alpha, self.risk)

    def commits(self, steps: Steps) -> Bools:
        return steps.confidence > self.rule.threshold

    def p_values(self, steps: Steps) -> Floats:
        return p_values(self.rule.worst, steps.confidence)

    def review(self, rooms: Sequence[RoomScores]) -> None:
        scores, name = np.concatenate([room.confidence for room in rooms]), self.confidence.score
        top = scores[scores < math.inf].max(initial=-math.inf)
        if top == -math.inf:
            log.warning(
                "no calibration step has a %s score above minus infinity, so the rule may never "
                "commit; the model gives no likely answer in these rooms",
                name,
            )
        elif not isinstance(self, Smoothed) and top <= self.rule.threshold < math.inf:
            log.warning(
                "wrong answers reach the top %s score, so the rule may never commit; "
                "try another score, or --rule smoothed to break the ties",
                name,
            )

    def contender(self, played: Replay, tiebreaks: Tiebreaks) -> Contender:
        if played.chained:
            return super().contender(played, tiebreaks)
        if isinstance(self, Smoothed):
            return Contender.smoothed(played.episodes, tiebreaks)
        return Contender.episode(played.episodes, self.risk)


class Beta(EpisodeRule):
    promise = "high-probability"


class Smoothed(EpisodeRule):
    reads = ("seed",)

    def commits(self, steps: Steps) -> Bools:
        return self.p_values(steps) <= self.alpha

    def p_values(self, steps: Steps) -> Floats:
        return p_values(self.rule.worst, steps.confidence, steps.tiebreak)


class PerTask(CalibratedRule):
    promise, counts, reads = "marginal", "calibration rooms of a task", ("task",)

    def fit(self, rooms: Sequence[RoomScores]) -> None:
        self._worst: dict[str, list[float]] = {}
        for room in rooms:
            self._worst.setdefault(room.task, []).append(room.worst)
        enough = {task: w for task, w in self._worst.items() if len(w) >= self.rooms_needed()}
        self.rule = {task: StopRule(worst, self.alpha) for task, worst in enough.items()}

    def commits(self, steps: Steps) -> Bools:
        return self.p_values(steps) <= self.alpha

    def p_values(self, steps: Steps) -> Floats:
        p = np.ones(len(steps.task))
        for task, rule in self.rule.items():
            p[steps.task == task] = p_values(rule.worst, steps.confidence[steps.task == task])
        return p

    def suits(self, played: Replay) -> bool:
        return not played.chained and len({room.task for room in played.rooms}) > 1

    def review(self, rooms: Sequence[RoomScores]) -> None:
        self.spec.require_rooms(max(map(len, self._worst.values())))
        for task in sorted(self._worst.keys() - self.rule.keys()):
            message = "the rule never commits on %s, which has %d calibration rooms and needs %d"
            log.warning(message, task, len(self._worst[task]), self.rooms_needed())

    def contender(self, played: Replay, tiebreaks: Tiebreaks) -> Contender:
        return Contender.per_group(played.episodes, [room.task for room in played.rooms])


class LearnThenTest(CalibratedRule):
    promise = "selective"

    def rooms_needed(self, variants: int = 1) -> int:
        return SelectiveRule.rooms_needed(self.alpha, self.delta)

    def fit(self, rooms: Sequence[RoomScores]) -> None:
        confidence, correct = [r.confidence for r in rooms], [r.correct for r in rooms]
        self.rule = SelectiveRule.fit(confidence, correct, self.alpha, self.delta)

    def commits(self, steps: Steps) -> Bools:
        return steps.confidence > self.rule.threshold

    def contender(self, played: Replay, tiebreaks: Tiebreaks) -> Contender:
        return Contender.selective(played.episodes, self.delta)


class Merged(CalibratedRule):
    """Registered under the name of each of `conformal.MERGES`."""

    promise = "marginal"

    @property
    def caveat(self) -> str | None:
        invalid = "the plain minimum of several p-values is not a valid p-value"
        return invalid if self.spec.kind == "plain-min" else None

    def rooms_needed(self, variants: int = 1) -> int:
        price = {"bonferroni": variants, "twice-mean": 2}.get(self.spec.kind, 1)
        return rooms_needed(self.alpha / price or self.alpha)

    def fit(self, rooms: Sequence[RoomScores]) -> None:
        self._require(rooms[0].variants.size)
        variants, correct = [r.variants for r in rooms], [r.correct for r in rooms]
        self.rule = MergedRule.fit(variants, correct, self.alpha, cast(Merge, self.spec.kind))

    def commits(self, steps: Steps) -> Bools:
        return self.p_values(steps) <= self.alpha

    def p_values(self, steps: Steps) -> Floats:
        return np.array([self.rule.p_value(row) for row in steps.variants])

    def suits(self, played: Replay) -> bool:
        return not played.chained and played.variants > 0

    def contender(self, played: Replay, tiebreaks: Tiebreaks) -> Contender:
        self._require(played.variants)
        return played.merged[self.spec.kind]

    def _require(self, variants: int) -> None:
        if not variants:
            score = self.confidence.score
            raise UserError(f"the score {score!r} has no variants whose p-values could be merged")
