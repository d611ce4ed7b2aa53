import numpy as np
import pytest
from crepes import ConformalClassifier
from hypothesis import given, settings
from hypothesis import strategies as st

from conformal import Calibrator, drift_test, p_values

SCORES = st.sampled_from([-np.inf, -1.0, -0.0, 0.0, 0.5, np.inf]) | st.floats(allow_nan=False)


def test_counts_ties_and_infinities():
    found = p_values([1, 2, 2, -np.inf, np.inf], [2, 3, np.inf, -np.inf])
    assert found.tolist() == [4 / 6, 2 / 6, 2 / 6, 1.0]


def test_keeps_the_shape_of_the_scores():
    assert p_values([1, 2, 3], 3) == 0.5
    assert p_values([1, 2, 3], np.zeros((2, 3))).shape == (2, 3)
    assert p_values([], [5]).tolist() == [1.0]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(SCORES, max_size=20), SCORES, st.floats(0, 1))
def test_matches_the_definition(calibration, score, draw):
    above, ties = sum(c > score for c in calibration), calibration.count(score)
    n = len(calibration)
    assert p_values(calibration, score) == (above + ties + 1) / (n + 1)
    assert p_values(calibration, score, draw) == (above + draw * (ties + 1)) / (n + 1)


def test_agrees_with_crepes():
    rng = np.random.default_rng(0)
    calibration, scores = rng.integers(20, size=99) / 20, rng.integers(25, size=(40, 3)) / 20
    peer = ConformalClassifier().fit(calibration)
    np.testing.assert_allclose(
        p_values(calibration, scores), peer.predict_p(scores, smoothing=False)
    )
    smoothed = peer.predict_p(scores, smoothing=True, seed=0)
    assert (p_values(calibration, scores, 0.0) <= smoothed).all()
    assert (smoothed <= p_values(calibration, scores, 1.0)).all()


def test_smoothed_p_values_are_uniform_despite_ties():
    rng = np.random.default_rng(1)
    p = np.array([p_values(r[1:], r[0], rng.random()) for r in rng.integers(3, size=(4000, 6))])
    for level in (0.05, 0.3, 0.8):
        assert (p <= level).mean() == pytest.approx(level, abs=0.025)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, np.nan], [1]), "calibration holds NaN"),
        (([1], [None]), "scores holds NaN"),
        (([[1, 2]], [1]), "dimension"),
        ((["high"], [1]), "numbers only"),
        (([1], [1], 2), "between 0 and 1"),
    ],
)
def test_refuses_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        p_values(*arguments)


def test_calibrator_keeps_its_own_copy():
    scores = np.array([3.0, 1.0, 2.0])
    calibrator = Calibrator(scores)
    assert scores.tolist() == [3, 1, 2]
    scores[:] = 9
    assert calibrator.p_values(2.5) == 0.5


def test_drift_is_seen_and_rarely_imagined():
    rng = np.random.default_rng(2)

    def scores(shift=0.0):
        return np.where(rng.random(60) < 0.2, -np.inf, rng.normal(shift, size=60).round(1))

    assert sum(drift_test(scores(), scores()).drifted for _ in range(200)) <= 5
    assert sum(drift_test(scores(), scores(1.5)).drifted for _ in range(20)) >= 19
    with pytest.raises(ValueError, match="at least one score"):
        drift_test([], [1])
