"""Audits of recordings: every rule beside the baselines, and every score on train rooms."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from agents.backends import Price
from conformal import AuditRow, Contender, Outcomes, audit, audit_baseline, audit_fresh
from escape_eval.calibration.fit import check_fit, drift_between, setup_changes
from escape_eval.calibration.replays import Replay, from_room
from escape_eval.calibration.rules import RULES, RuleSpec, rule_class, rule_for
from escape_eval.calibration.schema import Calibration, Ending, Room, Setup
from escape_eval.calibration.scores import fit_combination, require_train
from levels.errors import UserError
from levels.frozen import Frozen, optional

ALPHAS = (0.05, 0.1, 0.2)
RESPLITS = 1000
MAX_RESPLITS = 100_000
# It is there to show what the paper's way of merging costs, so its failure fails no audit.
KNOWN_INVALID = "plain-min"
PAPER_ROW = "paper's rule"


class AuditReport(Frozen):
    """`audit.json`. In "scores" mode each row is the episode rule on another score."""

    version: Literal[1]
    mode: Literal["resplits", "fresh", "scores"]
    setup: Setup
    score: str | None
    calibration_rooms: int
    test_rooms: int
    resplits: int
    seed: int
    rows: tuple[AuditRow, ...]
    notes: tuple[str, ...]
    price: Price | None = optional(None)
    """Without one, the rows' costs are in tokens."""

    @property
    def broken(self) -> list[AuditRow]:
        return [row for row in self.rows if row.verdict == "broken" and row.rule != KNOWN_INVALID]


def audit_recording(
    recording: Calibration,
    *,
    fresh: Calibration | None = None,
    paper: Calibration | None = None,
    alphas: Sequence[float] = ALPHAS,
    rules: Sequence[str] | None = None,
    score: str | None = None,
    delta: float = 0.1,
    resplits: int = RESPLITS,
    calibration_size: int | None = None,
    seed: int = 0,
    allow_shift: bool = False,
    give_up: float | None = None,
    price: Price | None = None,
) -> AuditReport:
    """Resplit the recording, or calibrate on all of it once and play the `fresh` rooms."""
    notes = [] if fresh is None else _check_fresh(recording, fresh, allow_shift)
    played = Replay(recording, score, fresh.rooms if fresh else (), price)
    suitable = (name for name in RULES.names() if RuleSpec(kind=name).unfitted().suits(played))
    if give_up:
        suitable = (name for name in suitable if rule_class(name).promise != "selective")
    kinds = dict.fromkeys(rules or suitable)
    specs = [RuleSpec.named(kind, delta=delta, give_up=give_up) for kind in kinds]
    contenders = [_contender(played, spec, spec.kind, None if fresh else seed) for spec in specs]
    if not rules and (singleton := played.singleton()):
        contenders.append(played.in_rooms(singleton))
    rooms = len(played.rooms)
    if fresh:
        size = first = len(recording.rooms)
        rows = audit_fresh(contenders, np.arange(rooms) < size, alphas)
    else:
        size, first = _split_size(rooms, calibration_size, resplits), 0
        rows = audit(contenders, alphas, resplits, size, seed)
    rows += [audit_baseline(n, from_room(ended, first)) for n, ended in played.baselines().items()]
    if paper:
        rows.append(_paper_row(paper, fresh or recording, notes))
    notes += _too_few(specs, alphas, size, played.variants or 1) + _errors(played.rooms)
    if played.chained:
        notes.append("a whole room counts as right only if every lock's first answer is")
    return AuditReport(
        version=1,
        mode="fresh" if fresh else "resplits",
        setup=recording.setup,
        score=played.confidence.score,
        calibration_rooms=size,
        test_rooms=rooms - size,
        resplits=1 if fresh else resplits,
        seed=seed,
        rows=tuple(rows),
        notes=tuple(notes),
        price=price,
    )


def compare_scores(
    train: Calibration,
    alphas: Sequence[float] = ALPHAS,
    resplits: int = RESPLITS,
    calibration_size: int | None = None,
    seed: int = 0,
) -> tuple[AuditReport, Calibration]:
    """The episode rule on each score of a train recording, which comes back with a combination."""
    require_train(train)
    size = _split_size(len(train.rooms), calibration_size, resplits)
    baselines = list(Replay(train).baselines().items())
    train = train.model_copy(update={"combination": fit_combination(train)})
    contenders = [_contender(Replay(train, score), RuleSpec(), score) for score in train.scores]
    rows = audit(contenders, alphas, resplits, size, seed)
    rows += [audit_baseline(name, ended) for name, ended in baselines if "confidence" not in name]
    notes = ["the combination was fitted on these rooms, so its figures here are a little hopeful"]
    report = AuditReport(
        version=1,
        mode="scores",
        setup=train.setup,
        score=None,
        calibration_rooms=size,
        test_rooms=len(train.rooms) - size,
        resplits=resplits,
        seed=seed,
        rows=tuple(rows),
        notes=(*notes, *_too_few([RuleSpec()], alphas, size, 1), *_errors(train.rooms)),
    )
    return report, train


def _contender(played: Replay, spec: RuleSpec, name: str, seed: int | None = None) -> Contender:
    """With a seed, each resplit breaks ties anew, by a stream apart from the one that deals it."""
    ties = played.tiebreaks if seed is None else np.random.default_rng(seed).spawn(1)[0]
    rule = played.in_rooms(rule_for(played, spec).contender(played, ties), spec.give_up)
    return replace(rule, name=name)


def _split_size(rooms: int, wanted: int | None, resplits: int) -> int:
    if not 2 <= resplits <= MAX_RESPLITS:
        raise UserError(f"resplits must be 2 to {MAX_RESPLITS:,}, not {resplits}")
    size = rooms // 2 if wanted is None else wanted
    if not 0 < size < rooms:
        raise UserError(f"{rooms} rooms cannot be split into {size} to calibrate and some to test")
    return size


def _check_fresh(calibration: Calibration, fresh: Calibration, allow_shift: bool) -> list[str]:
    if not fresh.variants.items() >= calibration.variants.items():
        raise UserError("the fresh rooms were not recorded with the calibration's scores")
    problems = check_fit(calibration, fresh.setup, fresh.rooms, allow_shift)
    firsts = [(room.steps[0].candidate, room.steps[0].scores) for room in fresh.rooms if room.steps]
    drift = drift_between(calibration, firsts)
    return [*(f"not guaranteed: {problem}" for problem in problems), *([drift] if drift else [])]


def _paper_row(paper: Calibration, ours: Calibration, notes: list[str]) -> AuditRow:
    """The paper's decisions never depend on a calibration, so its recording is its result."""
    if not paper.of_votes:
        raise UserError(f"--paper takes a recording of conformal-paper, not of {paper.setup.agent}")
    own = {name: getattr(ours.setup, name) for name in ("agent", "prompts", "options")}
    changes = setup_changes(ours.setup, paper.setup.model_copy(update=own))
    notes += [f"in the paper's recording, {change}" for change in changes]
    same = len({room.fingerprint for room in paper.rooms} & {r.fingerprint for r in ours.rooms})
    notes.append(
        f"the paper's rule played {len(paper.rooms)} rooms, {same} of them among these; its looks "
        "are those before it decided, and it then takes every image for its answer"
    )
    failed = Ending(looks=0, committed=True, correct=False)
    endings = [room.ending or failed for room in paper.rooms]
    columns = {n: np.array([getattr(end, n) for end in endings]) for n in Ending.model_fields}
    return audit_baseline(PAPER_ROW, Outcomes(**columns))


def _too_few(specs: list[RuleSpec], alphas: Sequence[float], size: int, variants: int) -> list[str]:
    notes = []
    for spec in specs:
        needs = {a: spec.model_copy(update={"alpha": a}).rooms_needed(variants) for a in alphas}
        if short := [f"{n} at alpha {alpha:g}" for alpha, n in needs.items() if n > size]:
            notes.append(f"{spec.kind} has {size} calibration rooms, and needs {', '.join(short)}")
    return notes


def _errors(rooms: Sequence[Room]) -> list[str]:
    failed = sum(room.ending is None for room in rooms)
    return [f"{failed} rooms broke off, and count as wrong where they did"] if failed else []
