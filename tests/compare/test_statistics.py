import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.statistics_check import coverage, false_alarms, power
from escape_eval.compare import significance
from escape_eval.compare.significance import holm, permutation_p, rooms_to_detect
from escape_eval.intervals import mean_interval


@pytest.mark.parametrize(("right", "rooms"), [(0, 1), (1, 1), (0, 20), (20, 20), (3, 7), (41, 90)])
def test_independent_rooms_give_clopper_pearson(right, rooms):
    found = mean_interval([1] * right + [0] * (rooms - right))
    wanted = stats.binomtest(right, rooms).proportion_ci(method="exact")
    assert (found.value, found.low, found.high) == pytest.approx((right / rooms, *wanted))


def test_copies_of_a_room_add_no_certainty():
    values = [1, 0, 0, 1, 1, 1, 0, 1]
    once, thrice = mean_interval(values), mean_interval(values * 3, list(range(8)) * 3)
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high))
    assert mean_interval(values * 3).low > once.low + 0.1


def test_runs_that_always_agree_still_have_an_interval():
    found = mean_interval([0] * 100, bounds=(-1, 1))
    assert (found.low, found.high) == pytest.approx((0.025**0.01 - 1, 1 - 0.025**0.01))
    assert mean_interval([]) is None


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4)), min_size=1, max_size=12))
def test_an_interval_holds_its_mean_and_has_width(results):
    found = mean_interval(*zip(*results, strict=True))
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.high - found.low > 0.01


@pytest.mark.parametrize("kind", ["single", "thirds", "variants", "uneven"])
@pytest.mark.parametrize(("rooms", "rate"), [(5, 0.5), (30, 0.02), (60, 0.5), (30, 0.95)])
def test_coverage(kind, rooms, rate):
    # With 300 repeats, a true 95% falls under 92% once in a hundred.
    assert coverage(kind, rooms, rate, 300) >= 0.92
    assert coverage(kind, rooms, rate, 300, paired=True) >= 0.92


@pytest.mark.parametrize("kind", ["single", "thirds", "variants"])
def test_equal_runs_seldom_differ(kind):
    assert 0 < false_alarms(kind, 40, 0.5, 600) <= 0.07


def test_the_test_is_mcnemars_on_right_and_wrong():
    differences = [1] * 15 + [-1] * 5 + [0] * 30
    assert permutation_p(differences) == pytest.approx(stats.binomtest(15, 20).pvalue)
    assert permutation_p([0] * 9) == 1


def test_whole_rooms_are_swapped(monkeypatch):
    differences = [1, 1 / 3, 2 / 3, -1 / 3, 1, 1, 0, -1, 2 / 3, 1 / 3, 1]
    rooms = [0, 0, 1, 2, 3, 3, 4, 5, 6, 7, 8]
    sums = np.bincount(rooms, differences)
    swaps = [abs(sums @ signs) for signs in itertools.product([1, -1], repeat=len(sums))]
    wanted = np.mean(np.array(swaps) >= sums.sum() - 1e-9)
    assert permutation_p(differences, rooms) == pytest.approx(wanted)
    monkeypatch.setattr(significance, "_MAX_EXACT", 1)
    assert permutation_p(differences, rooms) == pytest.approx(wanted, abs=0.005)
    assert permutation_p([1] * 60) > 0


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_the_advised_rooms_find_the_difference():
    assert 0.75 <= power(0.1, 0.3, 600) <= 0.9
    assert rooms_to_detect(0.05, 0) > 100
