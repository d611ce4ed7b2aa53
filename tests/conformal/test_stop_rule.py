import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from conformal import (
    Episodes,
    NeverCommitsWarning,
    StopRule,
    fit_per_group,
    rooms_needed,
    worst_scores,
)
from tests.conformal.rooms import simulate

INF = np.inf
ROOMS = st.lists(
    st.lists(
        st.tuples(st.sampled_from([-INF, 0.0, 1.0, 2.0, 3.0, INF]), st.booleans()),
        min_size=1,
        max_size=4,
    ),
    min_size=2,
    max_size=12,
)


def wrong_commit(rule, confidence, correct, tiebreak=None):
    steps = zip(confidence, correct, strict=True)
    return next((not right for s, right in steps if rule.should_commit(s, tiebreak)), False)


def test_only_wrong_record_steps_count():
    confidence = [[0.2, 0.9, 0.8], [0.5, 0.5], [0.1, 0.3, 0.7], [-INF], [0.4]]
    correct = [[0, 1, 0], [1, 0], [0, 1, 0], [0], [1]]
    assert worst_scores(confidence, correct).tolist() == [0.2, -INF, 0.7, -INF, -INF]


def test_commits_strictly_above_the_threshold():
    rule = StopRule.fit([[w, 99] for w in range(19)], [[False, True]] * 19, alpha=0.1)
    assert (rule.threshold, rule.p_value(17), rule.p_value(17.5)) == (17, 0.15, 0.1)
    assert [rule.should_commit(s) for s in (17, 17.5)] == [False, True]
    assert pickle.loads(pickle.dumps(rule)).threshold == 17


def test_minus_infinity_never_commits():
    rule = StopRule([-INF] * 9, alpha=0.5)
    assert rule.should_commit(-1e300)
    assert not rule.should_commit(-INF)
    assert not rule.should_commit(-INF, tiebreak=0.0)


@pytest.mark.filterwarnings("ignore::conformal.NeverCommitsWarning")
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(ROOMS, st.sampled_from([0.1, 0.25, 0.5]))
def test_leave_one_out_never_exceeds_alpha(rooms, alpha):
    """The bound in its exact finite form: it holds for any rooms whatever."""
    confidence = [[s for s, _ in room] for room in rooms]
    correct = [[right for _, right in room] for room in rooms]
    episodes, wrong = Episodes.of(confidence, correct), 0
    for i in range(len(rooms)):
        rule = StopRule(np.delete(episodes.worst, i), alpha)
        live = wrong_commit(rule, confidence[i], correct[i])
        replay = episodes.stop_above(rule.threshold)
        assert live == (replay.committed[i] and not replay.correct[i])
        wrong += live
    assert wrong <= alpha * len(rooms)


def test_bound_is_met_and_nearly_reached_on_fresh_rooms():
    confidence, correct = simulate(np.random.default_rng(0), 40 * 1500, variants=1)
    episodes = Episodes(confidence[..., 0], correct, np.full(len(correct), 6))
    wrong = [
        wrong_commit(StopRule(episodes.worst[i + 1 : i + 40]), episodes.confidence[i], correct[i])
        for i in range(0, len(correct), 40)
    ]
    assert np.mean(wrong) == pytest.approx(0.1, abs=0.025)


@pytest.mark.filterwarnings("ignore::conformal.NeverCommitsWarning")
def test_one_tiebreak_an_episode_keeps_the_bound():
    rule, draws = StopRule([1.0] * 19), (np.arange(200) + 0.5) / 200
    assert np.mean([wrong_commit(rule, [1.0] * 4, [False] * 4, u) for u in draws]) == 0.1


def test_beta_correction_holds_for_most_calibration_sets():
    # With uniform W, a threshold t has the true error rate 1 - t.
    sets = np.random.default_rng(1).random((2000, 100))
    plain = np.mean([1 - StopRule(w, 0.1).threshold > 0.1 for w in sets])
    corrected = np.mean([1 - StopRule(w, 0.1, delta=0.1).threshold > 0.1 for w in sets])
    assert plain > 0.4
    assert corrected == pytest.approx(stats.binom.cdf(5, 100, 0.1), abs=0.015)
    assert corrected <= 0.1 < stats.binom.cdf(6, 100, 0.1)


def test_each_group_gets_its_own_threshold():
    confidence = [[w, 99] for w in [*range(9), *range(50, 59)]]
    rules = fit_per_group(confidence, [[0, 1]] * 18, ["easy"] * 9 + ["hard"] * 9)
    assert {group: rule.threshold for group, rule in rules.items()} == {"easy": 8, "hard": 58}


@pytest.mark.parametrize(
    ("alpha", "delta", "needed"),
    [
        (0.1, None, 9),
        (0.05, None, 19),
        (0.3, None, 3),
        (1 / 3, None, 2),
        (0.1, 0.1, 22),
        (0.5, 0.25, 2),
    ],
)
def test_too_few_rooms_gives_the_number_needed(alpha, delta, needed):
    assert rooms_needed(alpha, delta) == needed
    assert StopRule(np.zeros(needed), alpha, delta).should_commit(1)
    with pytest.warns(NeverCommitsWarning, match=f"needs {needed} calibration rooms"):
        assert not StopRule(np.zeros(needed - 1), alpha, delta).should_commit(INF)


def test_warns_when_ties_or_errors_block_every_commit():
    with pytest.warns(NeverCommitsWarning, match="top confidence"):
        StopRule.fit([[1.0, 1.0]] * 9, [[0, 1]] * 9)
    with pytest.warns(NeverCommitsWarning, match="1 of 9 rooms"):
        StopRule([0] * 8 + [INF])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[1]], [[1], [0]]), "1 rooms but correct has 2"),
        (([[1, 2]], [[1]]), "room 0 has 2 confidences"),
        (([[]], [[]]), "at least one step"),
        (([], []), "no rooms"),
        (([0.5], [1]), "dimension"),
        (([[np.nan]], [[1]]), "NaN"),
        (([[1]], [[0.67]]), "True and False"),
        (([[1]], [[1]], 10), "alpha"),
        (([[1]], [[1]], np.nan), "alpha"),
        (([[1]], [[1]], 0.1, 0), "delta"),
    ],
)
def test_refuses_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        StopRule.fit(*arguments)
