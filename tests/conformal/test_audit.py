import numpy as np
import pytest
from scipy import stats

from conformal import (
    Contender,
    Episodes,
    SelectiveRule,
    StopRule,
    audit,
    audit_baseline,
    audit_fresh,
)
from tests.conformal.rooms import every_rule, simulate


def pooled(rng, rooms, signal=2.5):
    confidence, correct = simulate(rng, rooms, signal=signal)
    return confidence.mean(axis=2), correct


def per_step_rule(episodes, promise="marginal", delta=None):
    """Calibrated on single steps: it forgets that an episode has several chances to err."""

    def calibrate(mask):
        scores = np.where(episodes.correct, -np.inf, episodes.confidence)[mask].ravel()
        return lambda alpha: episodes.stop_above(StopRule(scores, alpha).threshold)

    return Contender("per-step", len(episodes), calibrate, promise, delta)


def test_every_valid_rule_passes_and_the_plain_minimum_does_not():
    rows = audit(every_rule(np.random.default_rng(0), 400), resplits=200)
    assert {row.rule for row in rows if row.verdict == "broken"} == {"plain-min"}
    episodes = Episodes.of(*pooled(np.random.default_rng(0), 400))
    baseline = audit_baseline("everything", episodes.stop_at(episodes.steps))
    assert (baseline.verdict, baseline.forced, baseline.looks.value) == ("no promise", 1, 5)
    everything = baseline.accuracy.value
    for row in rows[:3]:
        assert row.wrong_commits.value == pytest.approx(row.alpha, abs=0.01)
        assert row.accuracy.value >= everything - row.alpha - 0.01
    for row in rows:
        parts = row.accuracy.value + row.wrong_commits.value + row.forced_errors + row.abstained
        assert parts == pytest.approx(1)


@pytest.mark.parametrize(
    ("promise", "delta"), [("marginal", None), ("high-probability", 0.1), ("selective", 0.1)]
)
def test_an_invalid_rule_is_flagged(promise, delta):
    rule = per_step_rule(Episodes.of(*pooled(np.random.default_rng(1), 400)), promise, delta)
    assert audit([rule], [0.1], resplits=100)[0].verdict == "broken"
    assert audit_fresh([rule], np.arange(400) < 200)[0].verdict == "broken"


def test_a_rule_is_judged_by_its_own_promise():
    # Half of the rooms never reach the threshold, so errors are twice as common among commits.
    confidence, correct = pooled(np.random.default_rng(2), 1000)
    confidence[::2] = -np.inf
    honest = Contender.episode(Episodes.of(confidence, correct))
    boastful = Contender("boastful", 1000, honest.calibrate, "selective", 0.1)
    assert [row.verdict for row in audit([honest, boastful], [0.1], 100)] == ["kept", "broken"]


def test_more_resplits_do_not_narrow_the_interval():
    rule = Contender.episode(Episodes.of(*pooled(np.random.default_rng(3), 100)))
    few, many = (audit([rule], [0.1], resplits)[0].wrong_commits for resplits in (100, 1000))
    assert many.high - many.low == pytest.approx(few.high - few.low, rel=0.1)
    assert many.high - many.low > 0.1


def test_fresh_rooms_by_hand():
    confidence = [[0, 5]] * 9 + [[1, 5], [0, 5], [0, 0], [0, 0]]
    correct = [[0, 1]] * 9 + [[0, 1], [0, 1], [0, 1], [0, 0]]
    (row,) = audit_fresh([Contender.episode(Episodes.of(confidence, correct))], np.arange(13) < 9)
    assert (row.wrong_commits.value, row.wrong_given_commit.value) == (0.25, 0.5)
    assert (row.accuracy.value, row.looks.value) == (0.5, 0.75)
    assert (row.forced, row.forced_errors) == (0.5, 0.25)
    exact = stats.binomtest(1, 4).proportion_ci()
    assert (row.wrong_commits.low, row.wrong_commits.high) == pytest.approx(exact)


def test_fresh_audit_allows_for_an_unlucky_calibration_and_sees_a_shift():
    rng, mask = np.random.default_rng(4), np.arange(519) < 19

    def trial(shift):
        worst = rng.normal(size=(519, 1)) + shift * ~mask[:, None]
        episodes = Episodes(worst, np.zeros((519, 1), bool), np.ones(519, int))
        return audit_fresh([Contender.episode(episodes)], mask)[0]

    same = [trial(0) for _ in range(150)]
    assert sum(row.wrong_commits.low > 0.1 for row in same) > 20
    assert sum(row.verdict == "broken" for row in same) <= 5
    assert sum(trial(2).verdict == "broken" for _ in range(20)) >= 18


def test_selective_replay_uses_the_live_threshold():
    confidence, correct = pooled(np.random.default_rng(5), 300)
    episodes = Episodes.of(confidence, correct)
    live = episodes.stop_above(SelectiveRule.fit(confidence[:200], correct[:200]).threshold)
    replay = Contender.selective(episodes).calibrate(np.arange(300) < 200)(0.1)
    assert replay.committed.any()
    assert replay.looks.tolist() == live.looks.tolist()


def test_refuses_what_cannot_be_audited():
    rng = np.random.default_rng(6)
    small, large = (Contender.episode(Episodes.of(*pooled(rng, n))) for n in (10, 20))
    with pytest.raises(ValueError, match="same rooms"):
        audit([small, large])
    with pytest.raises(ValueError, match="cannot be split"):
        audit([small], calibration_size=10)
    with pytest.raises(ValueError, match="some true and some false"):
        audit_fresh([small], [True] * 10)


@pytest.mark.parametrize("seed", range(4))
def test_a_smoothed_rule_on_tied_scores_errs_at_alpha_and_is_not_flagged(seed):
    # Every score ties and is wrong, so the draws alone decide.
    episodes = Episodes.of([[1.0]] * 20, [[False]] * 20)
    for row in audit([Contender.smoothed(episodes, np.random.default_rng(seed))], resplits=400):
        assert row.verdict == "kept"
        assert row.wrong_commits.value == pytest.approx(row.alpha, abs=0.025)
