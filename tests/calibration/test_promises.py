"""Each promise, with the real agent and calibrator, beside a control that breaks it.

Live play in new rooms shows a gross breach. For a fine one, live play is shown to equal the replay,
and the replay is resplit.
"""

import math
from functools import cache

import numpy as np
import pytest

from agents import stated
from agents.backends import Price
from conformal import audit
from escape_eval.calibration import RuleSpec, audit_recording, make_rule, replay
from escape_eval.calibration.replays import Replay
from escape_eval.calibration.rules import rule_for
from escape_eval.calibration.schema import Tokens
from tests.calibration.halls import Searcher, Wanderer, halls, play, rate, recording

ALPHA, KNOWN, NEW = 0.2, 99, 80
# Two and a half standard deviations of the rate, over calibration sets and new rooms.
MOST = ALPHA + 2.5 * math.sqrt(ALPHA * (1 - ALPHA) * (1 / KNOWN + 1 / NEW))
STATED = {"stated": True, "samples": 2, "temperature": 1, "variants": 1}
CASES = {
    "explorer": ("conformal-explorer", Searcher, "floored", {"variants": 2, "keep": 2}),
    "stated": ("conformal", lambda: Searcher(logprobs=False), "stated-agreement", STATED),
    "chat": ("conformal-chat", Wanderer, "stated", {"max_steps": 10, "holds": 5}),
}


@pytest.fixture(autouse=True)
def small_cut_outs(monkeypatch):
    monkeypatch.setattr("agents.scouting.GLANCE_SIZE", 16)


def played(case, rooms, **changes):
    agent, model, _, options = CASES[case]
    return play(rooms, agent, model(), **options | changes)


@cache
def recorded(case, split="calibration", count=KNOWN, **changes):
    return recording(played(case, halls(split, count), **changes), CASES[case][2])


def wrong_commits(case, calibration, **changes):
    rule = make_rule(calibration, RuleSpec(alpha=ALPHA))
    return rate(e.wrong_commit for e in played(case, halls("test", NEW), rule=rule, **changes))


@pytest.mark.parametrize("case", CASES)
def test_the_bound_holds_and_is_used(case):
    assert 0.05 < wrong_commits(case, recorded(case)) <= MOST
    row = audit_recording(recorded(case), rules=["episode"], alphas=[ALPHA], resplits=300).rows[0]
    assert row.verdict == "kept" and ALPHA / 2 < row.wrong_commits.value < ALPHA + 0.015


def test_a_screen_and_a_path_other_than_the_calibrations_break_it():
    assert wrong_commits("explorer", recorded("explorer", screen=0.9), glance=None) > MOST


def test_ties_that_always_commit_break_it(monkeypatch):
    calibration = recorded("stated")
    monkeypatch.setattr(stated, "_TIE_WIDTH", 0)
    assert wrong_commits("stated", calibration) > MOST


def test_ties_at_the_top_would_never_commit_without_the_draw(monkeypatch):
    drawn = recorded("stated")
    assert rate(replay(drawn, RuleSpec(alpha=ALPHA), drawn.rooms).committed) > ALPHA
    monkeypatch.setattr(stated, "_TIE_WIDTH", 0)
    tied = recorded("stated", "tied", 30)
    assert not replay(tied, RuleSpec(alpha=ALPHA), tied.rooms).committed.any()


def test_a_recording_that_holds_fewer_answers_than_play_breaks_it():
    assert wrong_commits("chat", recorded("chat", holds=0)) > MOST


@pytest.mark.parametrize("give_up", [None, 0.3])
@pytest.mark.parametrize("case", CASES)
def test_live_play_equals_the_replay(case, give_up):
    spec, fresh = RuleSpec(alpha=0.15, give_up=give_up), recorded(case, "fresh", 25)
    live = played(case, halls("fresh", 25), rule=make_rule(recorded(case), spec))
    ended = replay(recorded(case), spec, fresh.rooms)
    gave_up = np.zeros(25, bool) if give_up is None else ended.gave_up
    replayed = zip(ended.looks, ended.committed, ended.correct, gave_up, strict=True)
    assert list(replayed) == [
        (e.looks, e.reason == "committed", e.strict, e.reason == "gave up") for e in live
    ]
    # A recording's last step also pays for asking whether to zoom, which a commit there saves.
    exact = [e.reason == "forced" or e.looks < 7 for e in live]
    assert (ended.cost == [e.tokens for e in live])[exact].all()
    assert ended.committed.any() and gave_up.any() == bool(give_up)


@pytest.mark.parametrize("tools", [True, False])
def test_live_chat_makes_no_request_that_its_recording_lacks(tools):
    def requests(level, rule):
        play([level], "conformal-chat", model := Wanderer(tools), 10, holds=5, rule=rule)
        return model.requests

    specs = RuleSpec(alpha=0.05), RuleSpec(alpha=0.5), RuleSpec(kind="smoothed", give_up=0.4)
    rules, cut = [make_rule(recorded("chat"), spec) for spec in specs], 0
    for level in halls("fresh", 12):
        whole = requests(level, None)
        for live in (requests(level, rule) for rule in rules):
            assert live == whole[: len(live)]
            cut += len(live) < len(whole)
    assert 8 <= cut < 36


def test_giving_up_keeps_its_bound_and_saves_looks():
    calibration, fresh = recorded("explorer"), recorded("explorer", "test", NEW)
    rule = make_rule(calibration, RuleSpec(alpha=0.05, give_up=ALPHA))
    live = played("explorer", halls("test", NEW), rule=rule)
    solvable = Replay(fresh).solvable
    gave_up = np.array([episode.reason == "gave up" for episode in live])
    assert 0 < rate(gave_up[solvable]) <= MOST < rate(gave_up[~solvable])
    assert {e.outcome for e in live if e.reason == "gave up"} == {"abstained"}
    assert "P(give up | solvable) <= 0.2" in rule.claim() and "gives up after" in rule.in_words()
    plain, quitting = (
        audit_recording(calibration, rules=["episode"], alphas=[0.05], give_up=share).rows[0]
        for share in (None, ALPHA)
    )
    assert quitting.verdict == "kept" and 0.05 < quitting.given_up.value <= ALPHA
    assert quitting.looks.value < plain.looks.value and quitting.cost.value < plain.cost.value
    assert quitting.wrong_commits.value <= plain.wrong_commits.value
    assert plain.accuracy.value - quitting.accuracy.value <= ALPHA


def test_patience_from_only_the_rooms_that_went_well_breaks_it(monkeypatch):
    played = Replay(recorded("explorer"))
    well = played.episodes.peak[:, 3] > 0
    honest = played.patience
    monkeypatch.setattr(played, "patience", lambda share, among: honest(share, among & well))
    rule = rule_for(played, RuleSpec()).contender(played, played.tiebreaks)
    (row,) = audit([played.in_rooms(rule, 0.1)], [0.05], 300)
    assert row.verdict == "broken" and row.given_up.value > 0.1


def test_a_room_that_broke_off_counts_as_solvable_at_the_very_end():
    calibration = recorded("explorer")
    broken = [room.model_copy(update={"ending": None}) for room in calibration.rooms[:30]]
    damaged = calibration.model_copy(update={"rooms": (*broken, *calibration.rooms[30:])})
    assert Replay(calibration).patience(ALPHA) < Replay(damaged).patience(ALPHA) == math.inf


def test_a_selective_rule_may_not_give_up():
    with pytest.raises(ValueError, match="cannot give up"):
        RuleSpec(kind="learn-then-test", give_up=0.1)


def test_costs_follow_the_price_and_leave_the_digest_alone():
    calibration = recorded("explorer")

    def cost(price):
        rows = audit_recording(calibration, rules=["episode"], resplits=2, price=price).rows
        return rows[-1].cost.value

    assert cost(Price(input=3, output=3)) == pytest.approx(3e-6 * cost(None))
    room = calibration.rooms[0]
    other = Tokens(prompt_tokens=1, completion_tokens=1)
    steps = tuple(step.model_copy(update={"tokens": other}) for step in room.steps)
    rooms = (room.model_copy(update={"steps": steps}), *calibration.rooms[1:])
    assert calibration.model_copy(update={"rooms": rooms}).digest() == calibration.digest()
