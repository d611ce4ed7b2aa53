"""A recording stands in for live play under every rule."""

import pytest

from escape_eval.calibration import RuleSpec, calibrate, load_calibration, make_rule, replay
from escape_eval.calibration.rules import RULES
from escape_eval.runs import execute, read_run
from levels.errors import UserError
from tests.calibration.fakes import Reader, cell

RULE_KINDS = RULES.names()
DIM = "tests.calibration.fakes:DimReader"


def played_live(folder, file, **settings):
    execute(cell(file=str(file), **settings).model_copy(update={"episodes": 20}), folder)
    return [(e.looks, e.reason == "committed", bool(e.strict)) for e in read_run(folder).episodes()]


@pytest.mark.parametrize(
    ("kind", "score"),
    [*((kind, None) for kind in RULE_KINDS), ("episode", "margin"), ("smoothed", "agreement")],
)
def test_replay_gives_the_decisions_of_live_play(
    kind, score, recorded, calibration, fresh, tmp_path
):
    live = played_live(tmp_path, recorded / "calibration", rule=kind, score=score, alpha=0.3)
    calls = Reader.calls
    ended = replay(calibration, RuleSpec(kind=kind, score=score, alpha=0.3), fresh.rooms)
    assert Reader.calls == calls
    right = ended.correct & ended.committed if kind == "learn-then-test" else ended.correct
    assert live == list(zip(ended.looks, ended.committed, right, strict=True))
    assert any(looks < 3 for looks, _, _ in live)


@pytest.fixture(scope="module")
def dim(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dim")
    fresh = calibrate(cell(20, model=DIM), folder / "test", split="test")
    return folder / "calibration", calibrate(cell(70, model=DIM), folder / "calibration"), fresh


@pytest.mark.parametrize("kind", RULE_KINDS)
def test_live_play_equals_replay_where_the_rule_often_holds_back(kind, dim, tmp_path):
    file, calibration, fresh = dim
    spec = RuleSpec(kind=kind, alpha=0.3 if kind == "learn-then-test" else 0.1)
    live = played_live(tmp_path, file, model=DIM, rule=kind, alpha=spec.alpha)
    ended = replay(calibration, spec, fresh.rooms)
    assert live == list(zip(ended.looks, ended.committed, ended.correct, strict=True))
    held = (~ended.committed).sum()
    assert 5 <= held <= 17
    summary = read_run(tmp_path).summary()
    ends = (summary.outcomes.get("abstained", 0), summary.forced)
    assert ends == ((held, 0) if kind == "learn-then-test" else (0, held))


def test_rooms_are_explored_to_the_end(calibration):
    assert {len(room.steps) for room in calibration.rooms} == {4}
    assert calibration.variants == dict.fromkeys(
        ("agreement", "probability", "floored", "margin"), 5
    )


def test_too_few_rooms_are_refused_before_any_call(tmp_path, calibration):
    calls = Reader.calls
    with pytest.raises(UserError, match="at least 19"):
        calibrate(cell(18, alpha=0.05), tmp_path)
    assert Reader.calls == calls
    with pytest.raises(UserError, match="at least 99"):
        make_rule(calibration, RuleSpec(alpha=0.01))


def test_a_room_that_fails_is_never_dropped(tmp_path, monkeypatch):
    config = cell(10, split="calibration")
    shade = config.open_levels()[0].views[0].picture.shade
    monkeypatch.setattr(Reader, "failing", frozenset({shade}))
    with pytest.raises(UserError, match="1 of 10 rooms failed"):
        calibrate(config, tmp_path)
    with pytest.warns(match="never commit"):
        rule = make_rule(calibrate(config, tmp_path, keep_errors=True), RuleSpec())
    assert rule.rule.worst[-1] == float("inf") and len(rule.rule.worst) == 10
    monkeypatch.undo()
    assert calibrate(config, tmp_path) == load_calibration(tmp_path)
    assert load_calibration(tmp_path).errors == 0


def test_variants_count_as_one_room(tmp_path):
    config = cell(10, suite="tests.calibration.fakes:GREY,variants=3")
    rooms = calibrate(config, tmp_path).rooms
    assert len({room.family for room in rooms}) == len(rooms) == 10
    assert len({int(room.level.split("/")[-1].split("?")[0]) % 3 for room in rooms}) > 1


def test_the_default_score_spends_no_alpha_on_unlikely_guesses(calibration):
    steps = [step.scores for room in calibration.rooms for step in room.steps]
    assert calibration.score == "floored"
    assert {s["floored"] for s in steps if s["probability"] < 0} == {float("-inf")}
    assert {s["floored"] - s["probability"] for s in steps if s["probability"] >= 0} == {0}
    loose = RuleSpec(alpha=0.9)
    assert make_rule(calibration, loose).rule.threshold == float("-inf")
    floored, plain = (
        replay(calibration, loose.model_copy(update={"score": score}), calibration.rooms)
        for score in ("floored", "probability")
    )
    assert floored.correct.sum() > plain.correct.sum()
