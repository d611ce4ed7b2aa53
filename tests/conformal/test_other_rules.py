import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mapie.classification import SplitConformalClassifier
from mapie.risk_control import BinaryClassificationController
from sklearn.linear_model import LogisticRegression

from conformal import (
    MERGES,
    Contender,
    Episodes,
    MergedRule,
    NeverCommitsWarning,
    SelectiveRule,
    SetPredictor,
    SingletonRule,
    learn_then_test,
    merge_p_values,
)
from tests.conformal.rooms import simulate, simulate_choices

pytestmark = pytest.mark.filterwarnings("ignore::conformal.NeverCommitsWarning")


def test_merges_by_hand():
    p = [[0.01, 0.2, 0.09], [0.9, 0.8, 0.7]]
    assert merge_p_values(p, "bonferroni") == pytest.approx([0.03, 1])
    assert merge_p_values(p, "twice-mean") == pytest.approx([0.2, 1])
    assert merge_p_values(p, "plain-min") == pytest.approx([0.01, 0.7])
    with pytest.raises(ValueError, match="unknown merge"):
        merge_p_values(p, "fisher")


@pytest.mark.parametrize("method", ["bonferroni", "twice-mean", "calibrated-min"])
@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(seed=st.integers(0, 10**6), values=st.sampled_from([2, 5, 1000]))
def test_merged_rules_keep_the_bound_on_any_rooms(method, seed, values):
    rng = np.random.default_rng(seed)
    confidence, correct = rng.integers(values, size=(12, 3, 2)), rng.random((12, 3)) < 0.3
    wrong = 0
    for i in range(12):
        rule = MergedRule.fit(np.delete(confidence, i, 0), np.delete(correct, i, 0), 0.5, method)
        steps = zip(confidence[i], correct[i], strict=True)
        wrong += next((not right for s, right in steps if rule.should_commit(s)), False)
    assert wrong <= 6


@pytest.mark.parametrize("method", MERGES)
def test_merged_replay_is_live_play(method):
    confidence, correct = simulate(np.random.default_rng(0), 120)
    confidence = np.where(confidence < -1, -np.inf, confidence.round(1))
    rule = MergedRule.fit(confidence[:80], correct[:80], 0.2, method)
    replay = Contender.merged(confidence, correct, [method])[0].calibrate(np.arange(120) < 80)(0.2)
    live = [next((t for t, s in enumerate(r) if rule.should_commit(s)), None) for r in confidence]
    assert np.where(replay.committed, replay.looks, None).tolist() == live
    assert replay.committed.any()
    assert not rule.should_commit([-np.inf] * 5)


def test_learn_then_test_certifies_what_mapie_does():
    rng = np.random.default_rng(0)
    score = rng.random(1500)
    right, grid = rng.random(1500) < score**0.4, np.linspace(0.05, 0.95, 10)
    peer = BinaryClassificationController(
        lambda x: np.column_stack([1 - x[:, 0], x[:, 0]]),
        "precision",
        target_level=0.85,
        confidence_level=0.9,
        list_predict_params=grid,
        fwer_method="bonferroni",
    ).calibrate(score[:, None], right.astype(int))
    commits = score[:, None] > grid
    ours = grid[learn_then_test((commits & ~right[:, None]).sum(0), commits.sum(0), 0.15, 0.1)]
    assert 0 < len(ours) < len(grid)
    np.testing.assert_allclose(ours, np.sort(peer.valid_predict_params))
    rule = SelectiveRule.fit(score[:, None], right[:, None], 0.15, 0.1, thresholds=grid)
    assert rule.threshold == ours[0]


def test_selective_rule_bounds_the_error_among_commits():
    rng = np.random.default_rng(1)

    def rooms(count):
        confidence, correct = simulate(rng, count, variants=1, signal=4)
        return confidence[..., 0], correct

    future, risks = Episodes.of(*rooms(5000)), []
    for _ in range(100):
        ended = future.stop_above(SelectiveRule.fit(*rooms(150), alpha=0.1, delta=0.1).threshold)
        if ended.committed.any():
            risks.append(1 - ended.correct[ended.committed].mean())
    assert len(risks) > 80
    assert np.sum(np.array(risks) > 0.1) <= 10


def test_selective_rule_abstains_until_it_has_the_rooms():
    needed = SelectiveRule.rooms_needed(0.1)
    assert SelectiveRule.fit([[0, 1]] * needed, [[0, 1]] * needed).should_commit(1)
    with pytest.warns(NeverCommitsWarning, match=f"about {needed}"):
        assert not SelectiveRule.fit([[0, 1]] * 20, [[0, 1]] * 20).should_commit(np.inf)


@pytest.mark.parametrize("method", ["lac", "aps"])
def test_sets_agree_with_mapie(method):
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=600)
    x = np.eye(4)[labels] + rng.normal(size=(600, 4))
    model = LogisticRegression().fit(x[:200], labels[:200])
    peer = SplitConformalClassifier(model, 0.8, conformity_score=method, random_state=0)
    peer.conformalize(x[200:399], labels[200:399])
    # Both randomise APS, each with draws of its own, so there the sets can only be close.
    p = model.predict_proba(x[399:])
    ours = SetPredictor.fit(model.predict_proba(x[200:399]), labels[200:399], method, rng)
    options = {"include_last_label": "randomized"} if method == "aps" else None
    theirs = peer.predict_set(x[399:], conformity_score_params=options)[1][..., 0]
    sets = ours.predict(p, 0.2)
    assert (sets == theirs).mean() > (0.99 if method == "lac" else 0.85)
    assert sets.sum(1).mean() == pytest.approx(theirs.sum(1).mean(), abs=0.15)


@pytest.mark.parametrize("method", ["lac", "aps"])
def test_sets_cover(method):
    rng = np.random.default_rng(2)
    p, labels = simulate_choices(rng, 20 * 1500)
    p, covered = p[:, 2], []
    for i in range(0, len(p), 20):
        predictor = SetPredictor.fit(p[i + 1 : i + 20], labels[i + 1 : i + 20], method, rng)
        covered.append(predictor.predict(p[i : i + 1], 0.2)[0, labels[i]])
    assert np.mean(covered) == pytest.approx(0.8, abs=0.03)


def test_aps_by_hand_and_with_too_few_examples():
    predictor = SetPredictor.fit([[0.5, 0.25, 0.25]] * 9, [1] * 9, "aps")
    assert predictor.predict([[0.125, 0.625, 0.25]], 0.1).tolist() == [[False, True, False]]
    with pytest.warns(NeverCommitsWarning, match="needs 19"):
        assert predictor.predict([[1, 0, 0]], 0.05).all()
    with pytest.raises(ValueError, match="index of the right option"):
        SetPredictor.fit([[0.5, 0.5]], [2])


@pytest.mark.parametrize("rest", [0, 1e-30, 1e-9])
@pytest.mark.parametrize("known", [1, 0.7])
def test_aps_gives_a_sure_model_its_one_option(rest, known):
    labels = np.arange(200) % 4
    right = np.eye(4, dtype=bool)[labels]
    sure = np.where(right, 1 - 3 * rest, rest)
    calibration = sure if known == 1 else np.where(right, known, 0.1)
    assert (SetPredictor.fit(calibration, labels, "aps").predict(sure) == right).all()


def test_aps_still_covers_where_right_options_have_probability_0():
    labels = np.arange(200) % 4
    sure = np.eye(4)[np.where(labels == 0, 1, labels)]
    assert SetPredictor.fit(sure, labels, "aps").predict(sure)[range(200), labels].all()


def test_singleton_rule_intersects_and_answers_an_empty_set():
    rule = SingletonRule.fit([[[0.3, 0.7], [0.9, 0.1]]] * 9, [0] * 9)
    assert rule.decide([[0.4, 0.4, 0.2]]) is None
    assert rule.decide([[0.4, 0.4, 0.2], [0.1, 0.3, 0.6]]) == 1
    assert rule.decide([[0.4, 0.4, 0.2], [0.1, 0.1, 0.8]]) == 2


def test_singleton_replay_is_live_play():
    p, labels = simulate_choices(np.random.default_rng(3), 100)
    rooms = [room[: 2 + i % 4] for i, room in enumerate(p)]
    rule = SingletonRule.fit(rooms[:50], labels[:50], 0.3)
    replay = Contender.singleton(rooms, labels).calibrate(np.arange(100) < 50)(0.3)
    for i, room in enumerate(rooms):
        decisions = ((t, rule.decide(room[: t + 1])) for t in range(len(room)))
        looks, answer = next((d for d in decisions if d[1] is not None), (len(room) - 1, None))
        assert (replay.looks[i], replay.committed[i]) == (looks, answer is not None)
        assert replay.correct[i] == ((room[-1].argmax() if answer is None else answer) == labels[i])
