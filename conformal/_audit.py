"""Audits: what stop rules really do on held-out rooms, each judged against its own promise.

Intervals are Clopper-Pearson's, with each room counted once however many resplits reuse it. On
resplits a promise is broken, at level 0.0001, if the mean rate is above alpha or, with `delta`, if
too many resplits have too many errors. On fresh rooms it is broken, at level 0.01, if the count is
too high for the beta-binomial of one calibration set or, with `delta`, for a binomial at alpha.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from conformal._checks import Bools, Floats, flags, rate
from conformal._contenders import Contender, Promise
from conformal._episodes import Outcomes

Verdict = Literal["kept", "broken", "no promise"]

# How often a rule that keeps its promise is flagged all the same, for each row.
RESPLIT_FALSE_ALARMS = 1e-4
FRESH_FALSE_ALARMS = 0.01
# A resplit counts against a promise with delta when its errors are too many at this level.
_EXCESS_LEVEL = 0.05


@dataclass(frozen=True)
class Estimate:
    """A mean with a 95% interval in which each room counts once, however often it was reused."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class AuditRow:
    """One rule at one alpha. Shares are of all held-out rooms, but for `wrong_given_commit`."""

    rule: str
    alpha: float | None
    promise: Promise | None
    delta: float | None
    verdict: Verdict
    wrong_commits: Estimate
    wrong_given_commit: Estimate | None
    accuracy: Estimate
    looks: Estimate
    forced: float
    forced_errors: float
    abstained: float
    cost: Estimate | None = None
    give_up: float | None = None
    given_up: Estimate | None = None
    """Of the solvable rooms. `give_up` is its bound."""


def audit(
    contenders: Sequence[Contender],
    alphas: Sequence[float] = (0.05, 0.1, 0.2),
    resplits: int = 1000,
    calibration_size: int | None = None,
    seed: int = 0,
) -> list[AuditRow]:
    """Split the rooms at random, calibrate on one part (half by default) and play the other.

    Resplits are exchangeable by construction, so this tests the rules and cannot see a shift.
    """
    rooms = _room_count(contenders)
    size = rooms // 2 if calibration_size is None else calibration_size
    if not 0 < size < rooms:
        raise ValueError(f"{rooms} rooms cannot be split into {size} to calibrate and some to test")
    if resplits < 2:
        raise ValueError(f"an audit needs at least 2 resplits, not {resplits}")
    rng, mask = np.random.default_rng(seed), np.arange(rooms) < size
    masks = (mask[rng.permutation(rooms)] for _ in range(resplits))
    return _rows(contenders, alphas, masks, size, independent=rooms)


def audit_fresh(
    contenders: Sequence[Contender], calibration: ArrayLike, alphas: Sequence[float] = (0.1,)
) -> list[AuditRow]:
    """Calibrate once, on the rooms flagged in `calibration`, and play the others."""
    mask = flags(calibration, "calibration", ndim=1)
    size = int(mask.sum())
    if len(mask) != _room_count(contenders) or not 0 < size < len(mask):
        raise ValueError("calibration needs a flag for each room, some true and some false")
    return _rows(contenders, alphas, [mask], size, independent=len(mask) - size)


def audit_baseline(name: str, outcomes: Outcomes) -> AuditRow:
    """The same figures for a policy that needs no calibration and promises nothing."""
    rooms = len(outcomes.looks)
    return _figures(name, np.array(_count(outcomes, np.ones(rooms, np.bool_))) / rooms, rooms)


def _room_count(contenders: Sequence[Contender]) -> int:
    counts = {contender.rooms for contender in contenders}
    if len(counts) != 1:
        raise ValueError("an audit needs at least one rule, and the same rooms for every rule")
    return counts.pop()


def _rows(
    contenders: Sequence[Contender],
    alphas: Sequence[float],
    masks: Iterable[Bools],
    size: int,
    independent: int,
) -> list[AuditRow]:
    levels = list(dict.fromkeys(rate(alpha, "alpha") for alpha in alphas))
    if not levels:
        raise ValueError("an audit needs at least one alpha")
    tallies: list[dict[float, list[tuple[float, ...]]]] = [
        {alpha: [] for alpha in levels} for _ in contenders
    ]
    for mask in masks:
        held_out = ~mask
        for contender, tally in zip(contenders, tallies, strict=True):
            play = contender.calibrate(mask)
            for alpha, counts in tally.items():
                counts.append(_count(play(alpha), held_out, contender.solvable))
    return [
        _row(contender, alpha, np.array(counts, dtype=np.float64), size, independent)
        for contender, tally in zip(contenders, tallies, strict=True)
        for alpha, counts in tally.items()
    ]


def _count(ended: Outcomes, among: Bools, solvable: Bools | None = None) -> tuple[Any, ...]:
    """Commits, wrong commits, right answers; looks and cost, each with its squares; and the rooms
    that were given up, that are solvable, and both."""
    commits, looks = ended.committed & among, ended.looks * among
    marked = (commits, commits & ~ended.correct, among & ended.correct)
    spent: tuple[Any, ...] = (0, 0)
    quits: tuple[Any, ...] = (0, 0, 0)
    if ended.cost is not None:
        spent = ((cost := ended.cost * among).sum(), cost @ cost)
    if ended.gave_up is not None and solvable is not None:
        gone = ended.gave_up & among
        quits = ((gone & ~commits).sum(), (solvable & among).sum(), (gone & solvable).sum())
    return (*map(np.count_nonzero, marked), looks.sum(), looks @ looks, *spent, *quits)


def _row(rule: Contender, alpha: float, counts: Floats, size: int, independent: int) -> AuditRow:
    tested, abstains = rule.rooms - size, rule.promise == "selective"
    trials = counts[:, 0] if abstains else np.full(len(counts), float(tested))
    verdict: Verdict = "no promise"
    if rule.promise:
        verdict = "broken" if _broken(rule, alpha, counts[:, 1], trials, size) else "kept"
    if rule.give_up and rule.solvable is not None:
        solvable, lost = counts[counts[:, -2] > 0, -2:].T
        known = int(rule.solvable.sum() - solvable[0]) if len(solvable) else 0
        if len(solvable) and _above_on_average(rule.give_up, lost, solvable, known):
            verdict = "broken"
    return replace(
        _figures(rule.name, counts.mean(axis=0) / tested, independent, abstains),
        alpha=alpha,
        promise=rule.promise,
        delta=rule.delta,
        verdict=verdict,
        give_up=rule.give_up,
    )


def _figures(name: str, means: Floats, rooms: int, abstains: bool = False) -> AuditRow:
    commits, wrong, right, looks, squares, cost, costs, gone, solvable, lost = map(float, means)
    return AuditRow(
        rule=name,
        alpha=None,
        promise=None,
        delta=None,
        verdict="no promise",
        wrong_commits=_share(wrong, rooms),
        wrong_given_commit=_share(wrong / commits, rooms * commits) if commits else None,
        accuracy=_share(commits - wrong if abstains else right, rooms),
        looks=_mean(looks, squares - looks**2, rooms),
        forced=0.0 if abstains else max(0.0, 1 - commits - gone),
        forced_errors=0.0 if abstains else max(0.0, 1 - right - wrong - gone),
        abstained=1 - commits if abstains else gone,
        cost=_mean(cost, costs - cost**2, rooms) if cost else None,
        given_up=_share(lost / solvable, rooms * solvable) if solvable else None,
    )


def _broken(rule: Contender, alpha: float, wrong: Floats, trials: Floats, size: int) -> bool:
    from scipy import stats

    if rule.promise == "marginal":
        return _above_on_average(alpha, wrong, trials, size)
    splits = len(wrong)
    p = stats.binom.sf(wrong - 1, trials, alpha)
    if splits == 1:
        return bool(p[0] <= FRESH_FALSE_ALARMS)
    allowed = 1 - (1 - (rule.delta or 0.0)) * (1 - _EXCESS_LEVEL)
    return stats.binom.sf((p <= _EXCESS_LEVEL).sum() - 1, splits, allowed) <= RESPLIT_FALSE_ALARMS


def _above_on_average(bound: float, events: Floats, trials: Floats, size: int) -> bool:
    from scipy import stats

    if (splits := len(events)) == 1:
        # One calibration set has a rate of its own, spread around the bound as a Beta.
        a, b = bound * (size + 1), (1 - bound) * (size + 1)
        return stats.betabinom.sf(events[0] - 1, int(trials[0]), a, b) <= FRESH_FALSE_ALARMS
    # Given the rooms, resplits are independent and a valid rule's mean is at most the bound.
    # The floor keeps a handful of resplits that happen to agree from raising an alarm.
    rates = events / trials
    variance = max(rates.var(ddof=1), bound * (1 - bound) / trials.mean())
    slack = stats.t.isf(RESPLIT_FALSE_ALARMS, splits - 1) * np.sqrt(variance / splits)
    return bool(rates.mean() - slack > bound)


def _share(value: float, rooms: float) -> Estimate:
    """Clopper and Pearson's interval, which also takes the fractional counts of resplits."""
    from scipy.special import betaincinv

    value = min(1.0, max(0.0, value))
    hits, misses = value * rooms, (1 - value) * rooms
    low = float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0
    return Estimate(value, low, high)


def _mean(value: float, variance: float, rooms: int) -> Estimate:
    from scipy.special import stdtrit

    freedom = max(1, rooms - 1)
    half = float(stdtrit(freedom, 0.975) * np.sqrt(max(0.0, variance) / freedom))
    return Estimate(value, max(0.0, value - half), value + half)
