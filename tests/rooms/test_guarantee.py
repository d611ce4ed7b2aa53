import pytest

from agents import make_agent
from agents.trace import Verdict
from escape_env import EscapeRoomEnv
from escape_eval import play_episode
from escape_eval.calibration import RuleSpec, audit_recording, make_rule, replay
from escape_eval.calibration.recording import record_room
from escape_eval.calibration.replays import Replay
from escape_eval.calibration.schema import Calibration, RecordedStep
from levels.errors import UserError
from levels.schema import Item, Lock
from levels.suite import load_suite
from tests.fakes import ScriptedModel, code_lock
from tests.rooms.fakes import room, study, view
from tests.rooms.simulate import SUITE, calibration_of, first_lock_only, play

LEVELS = load_suite(SUITE, "train", 36)


class Above:
    def __init__(self, threshold):
        self.threshold = threshold

    def decide(self, assessment, seed):
        confidence = assessment.scores["probability"]
        return Verdict(commit=confidence > self.threshold, confidence=confidence)


def worst_of(room):
    return Replay(calibration_of([room])).scored[0].worst


@pytest.fixture(scope="module")
def recorded():
    return [record_room(play(level)[0]) for level in LEVELS]


@pytest.mark.parametrize("options", [{}, {"order": "random"}, {"order": "model"}])
def test_no_threshold_leads_to_a_request_that_the_recording_lacks(options):
    for level in [study(), *load_suite(f"{SUITE},depth=3", "train", 2)]:
        recording, known = play(level, **options)
        worst = worst_of(record_room(recording))
        for threshold in (-1, 1.5):
            episode, requests = play(level, Above(threshold), **options)
            assert set(requests) <= set(known)
            assert worst > threshold or not episode.wrong_commit


def test_live_play_matches_the_replay_that_audits_use(recorded):
    calibration, compared = calibration_of(recorded[:19]), 0
    for kind in ("episode", "smoothed"):
        spec = RuleSpec(kind=kind, alpha=0.3)
        replayed = replay(calibration, spec, recorded[19:29])
        for at, level in enumerate(LEVELS[19:29]):
            episode, _ = play(level, make_rule(calibration, spec))
            assert episode.wrong_commit <= (replayed.committed[at] and not replayed.correct[at])
            if replayed.correct[at]:
                assert (episode.outcome, episode.looks) == ("correct", replayed.looks[at])
                compared += 1
    assert compared > 5


def test_the_audit_keeps_the_bound_and_the_threshold_heeds_every_lock(recorded):
    assert all(room.ending for room in recorded)
    report = audit_recording(calibration_of(recorded), alphas=[0.2], resplits=200)
    assert [row.rule for row in report.rows if row.alpha] == ["episode", "smoothed", "beta"]
    assert not report.broken
    assert 0.05 < report.rows[0].wrong_commits.value < 0.22

    spec = RuleSpec(alpha=0.2)
    right = make_rule(calibration_of(recorded), spec).rule.threshold
    assert make_rule(calibration_of(map(first_lock_only, recorded)), spec).rule.threshold < right
    with pytest.raises(UserError, match="take the rules"):
        audit_recording(calibration_of(recorded), rules=["per-task"])


def test_the_calibrator_opens_each_lock_and_the_model_never_gets_a_code():
    model = ScriptedModel(lambda images, text: "0000")
    env = EscapeRoomEnv(levels=[study()], image_size=32)
    episode = play_episode(env, make_agent("conformal", model), 0, guided=True)
    assert episode.outcome == "correct"
    assert not any("1234" in text or "5678" in text for _, text in model.requests)
    recorded = record_room(episode)
    assert {step.lock for step in recorded.steps} == {"drawer", "door"}
    assert not recorded.ending.correct
    assert not any(step.correct for step in recorded.steps)

    live = play_episode(env, make_agent("conformal", model), 0)
    assert live.outcome == "abstained"
    assert [attempt.reply for attempt in live.attempts] == ["0000"]
    assert live.reason == "forced"
    assert not live.wrong_commit


def test_a_recording_that_runs_out_of_steps_counts_as_a_wrong_commit():
    cut = record_room(play(study(), max_steps=8)[0])
    assert worst_of(cut) == float("inf")


def test_it_abstains_at_a_lock_if_told_not_to_guess():
    episode, _ = play(study(), Above(99), when_exhausted="abstain")
    assert (episode.outcome, episode.attempts) == ("abstained", [])


def test_rooms_with_no_code_or_with_locks_listed_out_of_order(recorded):
    keyed = room([view(1), view(2)], [Lock(item="key")], [Item(name="key", view="scene2")])
    episode, requests = play(keyed)
    assert (episode.outcome, requests) == ("correct", [])
    report = audit_recording(calibration_of([record_room(episode), *recorded[:5]]), resplits=2)
    assert not report.broken

    locks = [
        code_lock("1111", (("scene2",),), "Second?", name="second", needs=("first",)),
        code_lock("2222", (("scene2",),), "First?", name="first"),
        code_lock("3333", (("scene2",),), "Door?", needs=("second",)),
    ]
    episode, _ = play(room([view(1), view(2)], locks))
    assert [attempt.lock for attempt in episode.attempts] == ["first", "second", "door"]


def test_files_of_single_questions_gain_no_field(recorded):
    step = RecordedStep(lock="door", candidate=None, correct=False, scores={}, variant_scores={})
    assert "looks" not in step.model_dump_json()
    calibration = calibration_of(recorded[:3])
    assert Calibration.model_validate_json(calibration.model_dump_json()) == calibration
