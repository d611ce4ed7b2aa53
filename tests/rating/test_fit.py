import numpy as np
import pytest

from benchmarks.rating import PLAYERS, measure
from escape_eval.rating.curves import Fit
from escape_eval.rating.result import rating_from


def climb(ability, rooms=30):
    results = []
    for turn in range(rooms):
        rung = Fit(results, 60).next_rung(turn)
        results.append((rung, rung <= ability))
    return results


def test_sixty_rooms_place_players_of_several_shapes_within_a_rung():
    kinds = ("logistic, width 0.5 to 2", "a step", "a straight fall over 10 rungs", "small model")
    assert set(kinds) <= set(PLAYERS)
    rng = np.random.default_rng(0)
    error, coverage, *_ = np.mean([measure(kind, 8, rng) for kind in kinds], axis=0)
    assert error < 1 and coverage >= 0.9


def test_a_player_who_solves_nothing_is_below_the_ladder_and_meets_no_higher_rung():
    rating = rating_from(results := climb(0))
    assert {rung for rung, _ in results} == {1}
    assert (rating.place, rating.rating, rating.low) == ("below", None, None)
    assert str(rating) == "Rating: below rung 1 (95% interval: below 1; rooms: 30)"


def test_a_weak_player_stays_low():
    rating = rating_from(results := climb(1))
    assert max(results)[0] <= 3 and 1 <= rating.low < rating.rating < rating.high <= 2


@pytest.mark.parametrize(("rooms", "highest"), [(3, 7), (30, 60)])
def test_a_player_who_solves_all_is_above_the_highest_rung_tried(rooms, highest):
    rating = rating_from(climb(99, rooms))
    assert (rating.place, rating.rating, rating.high) == ("above", None, None)
    assert rating.value_text() == f"above rung {highest}"
