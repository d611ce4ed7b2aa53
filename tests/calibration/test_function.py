"""`escape_eval.calibrate`: a plain function, and a stop rule for the user's own loop."""

import math
import random
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from escape_env import EscapeRoomEnv
from escape_eval import calibrate
from escape_eval.calibration import RuleSpec, make_rule
from escape_eval.calibration.function import CalibratedFunction
from escape_eval.cli import main
from levels.errors import UserError
from tests.calibration.fakes import BRIGHT
from tests.docs.test_manual import snippets
from tests.runs.helpers import write_levels

SUITE = "tests.calibration.fakes:GREY,choices=0"


def model(images, question):
    """Right once it has seen the clue. Before, it is as sure of no answer as of a wrong one."""
    shades = [int(image[0, 0, 0]) for image in images]
    rng = random.Random(str(shades))
    if max(shades) >= BRIGHT:
        return f"It is 1{max(shades)}.", rng.gauss(2, 1)
    return rng.choice(["1000", "No idea.", ""]), rng.gauss(0, 1)


def calibrated(out, fn=model, rooms=9, **more):
    return calibrate(fn, suite=SUITE, rooms=rooms, out=out, image_size=32, **more)


def play(env, level, stop):
    """The README's loop. Gives whether the rule committed a wrong answer, and the looks."""
    obs, info = env.reset(options={"level": level})
    images = []
    while True:
        images.append(obs["image"])
        reply, confidence = model(images, info["question"])
        if (commit := stop.should_commit(confidence)) or not info["unseen"]:
            *_, info = env.step(f"answer {reply}")
            return commit and not info.get("strict"), info["looks"]
        obs, *_, info = env.step(f"inspect {info['unseen'][0]}")


def simulate(out, pool, trials, alpha=0.2, size=19):
    """Each test room is played by a rule from its own draw of the recorded rooms.

    The control leaves unreadable replies out of the calibration, as an agent may that never
    commits them.
    """
    recorded, rng = calibrated(out, rooms=pool).calibration, random.Random(0)
    env = EscapeRoomEnv(SUITE, size=trials, image_size=32)

    def readable(room):
        steps = tuple(step for step in room.steps if step.candidate)
        return room.model_copy(update={"steps": steps})

    def means(rooms):
        results = []
        for level in range(trials):
            drawn = recorded.model_copy(update={"rooms": tuple(rng.sample(rooms, size))})
            stop = CalibratedFunction(drawn, make_rule(drawn, RuleSpec(alpha=alpha)), out, None)
            results.append(play(env, level, stop))
        return np.mean(results, axis=0)

    return means(recorded.rooms), means([*map(readable, recorded.rooms)])


def test_the_bound_holds_in_the_users_own_loop(tmp_path):
    (wrong, looks), (control, _) = simulate(tmp_path, pool=300, trials=600)
    # But for ties the expected rate is alpha; 0.07 is 2.5 standard errors of pool and trials.
    assert wrong == pytest.approx(0.2, abs=0.07) and looks < 2.5
    assert control > 0.3


def test_the_readmes_example(tmp_path, monkeypatch, capsys):
    (code,) = (code for code in snippets("README.md", "python") if "should_commit" in code)
    assert len(code.splitlines()) <= 15
    guess = SimpleNamespace(model=lambda images, question: ("0000", len(images)))
    monkeypatch.setitem(sys.modules, "my_code", guess)
    monkeypatch.chdir(tmp_path)
    exec(code.replace("rooms=39", "rooms=9"), {})
    said = capsys.readouterr().out
    assert "Guaranteed: P(wrong commit) <= 0.1" in said and "\nwrong\n" in said


def test_it_is_called_as_the_loop_calls_it_and_its_result_reads_well(tmp_path, capsys):
    calls = []

    def spy(images, question):
        calls.append((images, question))
        return model(images, question)

    stop = calibrated(tmp_path, spy)
    env = EscapeRoomEnv(SUITE, "calibration", image_size=32)
    obs, info = env.reset(options={"level": 0})
    second = env.step(f"inspect {info['unseen'][0]}")[0]
    np.testing.assert_equal(calls[1], ([obs["image"], second["image"]], info["question"]))
    assert len(calls) == 9 * 4
    rows = stop.rows()
    worst = max(row["worst"] for row in rows)
    assert [(row["looks"], row["correct"]) for row in rows] == [(3, True)] * 9
    assert {type(value) for row in rows for value in row.values()} == {str, int, float, bool}
    assert (stop.p_value(worst), stop.should_commit(worst)) == (0.2, False)
    assert (stop.p_value(np.float32(99)), stop.should_commit(worst + 1e-9)) == (0.1, True)
    assert f"commits at a confidence above {worst:.6g}" in repr(stop)
    assert main(["audit", str(tmp_path), "--alpha", "0.3", "--resplits", "5"]) == 0
    assert "function:spy" in capsys.readouterr().out


def test_an_error_is_raised_as_it_is_and_the_same_call_resumes(tmp_path):
    calls = []

    def flaky(images, question):
        calls.append(question)
        if len(calls) == 10:
            raise TimeoutError("no reply")
        return model(images, question)

    with pytest.raises(TimeoutError, match="2 of 9 episodes are saved"):
        calibrated(tmp_path / "a", flaky)
    rows = calibrated(tmp_path / "a", flaky).rows()
    assert len(calls) == 10 + 7 * 4 and rows == calibrated(tmp_path / "b", workers=3).rows()
    assert calibrated(tmp_path / "a", flaky, alpha=0.5).rule.alpha == 0.5 and len(calls) == 38


def test_another_function_is_refused_and_an_edited_one_warned_of(tmp_path, caplog):
    for confidence in (1, 1, 2):
        names = {"__name__": "__main__"}
        exec(f"def fn(images, question): return '1000', {confidence}", names)
        calibrated(tmp_path, names["fn"])
        assert ("fn() has changed" in caplog.text) == (confidence == 2)
    with pytest.raises(UserError, match="different run"):
        calibrated(tmp_path)


@pytest.mark.parametrize(
    ("fn", "more", "words"),
    [
        ("hf:name", {}, "must be a function"),
        (lambda *_: "12", {}, r"must return \(reply, confidence\)"),
        (lambda *_: ("1000", math.nan), {}, "not nan"),
        (lambda *_: (0.9, "It is 1000."), {}, "must be a number"),
        (model, {"alpha": 10}, "alpha: Input should be less than 1"),
        (model, {"alpha": 0.01}, "at least 99"),
        (model, {"suite": "rooms"}, "answers single questions"),
        (model, {"levels": "elsewhere"}, "either a suite or a path"),
    ],
)
def test_a_mistake_gets_a_sentence(tmp_path, fn, more, words):
    with pytest.raises(UserError, match=words):
        calibrate(fn, **{"suite": SUITE, "rooms": 9, "image_size": 32} | more, out=tmp_path)


def test_a_rule_that_needs_more_than_a_confidence_says_so(tmp_path):
    for rule, more in (("smoothed", {"seed": 0}), ("per-task", {"task": "password"})):
        stop = calibrated(tmp_path, rule=rule)
        assert stop.should_commit(99, **more) and not stop.should_commit(-math.inf, **more)
        with pytest.raises(UserError, match=f"needs `{min(more)}=`"):
            stop.should_commit(99)
    with pytest.raises(UserError, match="not nan"):
        calibrated(tmp_path).should_commit(math.nan)


def test_own_levels_leave_a_share_to_play(tmp_path):
    levels = write_levels(tmp_path / "levels", 20)
    stop = calibrate(model, levels=levels, out=tmp_path / "c", image_size=32)
    free = {EscapeRoomEnv(levels=levels).levels[index].id for index in stop.test_levels}
    assert len(free) == 8 and not free & {row["level"] for row in stop.rows()}
