"""Any rule on any recording, with no model call."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from conformal import MERGES, Contender, Episodes, Outcomes
from escape_eval.calibration.chains import Chains
from escape_eval.calibration.rules import RuleKind, RuleSpec, tiebreak
from escape_eval.calibration.schema import PAPER_AGENT, Calibration, Room
from escape_eval.calibration.scores import (
    Confidence,
    correct_by_step,
    has_chained_locks,
    variants_by_step,
)
from levels.errors import UserError

FIXED_CONFIDENCES = (0.5, 0.9)


class Replay:
    """Recorded rooms as arrays, under one score. `more` rooms follow the recording's own."""

    def __init__(
        self, recording: Calibration, score: str | None = None, more: Sequence[Room] = ()
    ) -> None:
        if recording.setup.agent == PAPER_AGENT:
            raise UserError(
                f"a recording of {PAPER_AGENT} has no candidates to replay a rule on; "
                "give it with --paper, beside a recording of conformal"
            )
        self.recording = recording.model_copy(update={"rooms": (*recording.rooms, *more)})
        self.rooms = self.recording.rooms
        self.confidence = Confidence.of(recording, score)
        self._correct = [correct_by_step(room) for room in self.rooms]
        chained = has_chained_locks(self.recording)
        self.chains = Chains(self.rooms, self.confidence) if chained else None

    @cached_property
    def episodes(self) -> Episodes:
        """For single questions."""
        return Episodes.of(map(self.confidence.by_step, self.rooms), self._correct)

    def contenders(
        self, kinds: Sequence[RuleKind], delta: float, rng: np.random.Generator | None = None
    ) -> list[Contender]:
        """With `rng`, ties are broken anew for each resplit. Without, as they were in play."""
        tiebreaks = rng or np.array([tiebreak(room.seed) for room in self.rooms])
        if self.chains:
            return [self.chains.contender(kind, delta, tiebreaks) for kind in kinds]
        episodes, found = self.episodes, {}
        if merges := [kind for kind in kinds if kind in MERGES]:
            variants = variants_by_step(self.recording, self.confidence.score)
            found = {rule.name: rule for rule in Contender.merged(variants, self._correct, merges)}
        makers = {
            "episode": lambda: Contender.episode(episodes),
            "smoothed": lambda: Contender.smoothed(episodes, tiebreaks),
            "per-task": lambda: Contender.per_group(episodes, [room.task for room in self.rooms]),
            "beta": lambda: Contender.episode(episodes, delta),
            "learn-then-test": lambda: Contender.selective(episodes, delta),
        }
        return [replace(found.get(kind) or makers[kind](), name=kind) for kind in kinds]

    def singleton(self) -> Contender | None:
        """Only where every room is a closed choice with one right option, recorded to its end."""
        if any(room.right_option is None or room.ending is None for room in self.rooms):
            return None
        options = [list(room.steps[0].option_probabilities) for room in self.rooms]
        pairs = list(zip(self.rooms, options, strict=True))
        return Contender.singleton(
            [
                [
                    [step.option_probabilities.get(name, 0.0) for name in names]
                    for step in room.steps
                ]
                for room, names in pairs
            ],
            [names.index(str(room.right_option)) for room, names in pairs],
        )

    def baselines(self) -> dict[str, Outcomes]:
        if self.chains:
            cuts = {f"confidence > {p}": math.log(p / (1 - p)) for p in FIXED_CONFIDENCES}
            cuts = {"look at everything": math.inf} | cuts
            return {name: self.chains.stop_above(cut) for name, cut in cuts.items()}
        episodes = self.episodes
        found = {"look at everything": episodes.stop_at(episodes.steps)}
        # A room that broke off has no oracle's stop, and counts as wrong here too.
        stops = [room.oracle_step if room.ending else len(room.steps) for room in self.rooms]
        if None not in stops:
            found["oracle's stop"] = episodes.stop_at(np.array(stops))
        for share in FIXED_CONFIDENCES:
            found[f"confidence > {share}"] = episodes.stop_above(math.log(share / (1 - share)))
        for looks in range(1, int(episodes.steps.max()) - 1):
            found[f"{looks} look{'s' * (looks > 1)}"] = episodes.stop_at(looks)
        return found


def replay(calibration: Calibration, spec: RuleSpec, rooms: Sequence[Room]) -> Outcomes:
    """What the rule that `make_rule(calibration, spec)` gives would have done in these rooms."""
    known = len(calibration.rooms)
    (rule,) = Replay(calibration, spec.score, rooms).contenders([spec.kind], spec.delta)
    ended = from_room(rule.calibrate(np.arange(rule.rooms) < known)(spec.alpha), known)
    abstains = rule.promise == "selective"
    return replace(ended, correct=ended.correct & ended.committed) if abstains else ended


def from_room(outcomes: Outcomes, first: int) -> Outcomes:
    return Outcomes(outcomes.looks[first:], outcomes.committed[first:], outcomes.correct[first:])
