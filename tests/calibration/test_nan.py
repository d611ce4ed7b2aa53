"""NaN never commits, and never lowers a threshold unnoticed."""

import math
from itertools import count

import pytest

from agents import Token, make_agent
from agents.conformal_agent import ConformalAgent
from escape_env import EscapeRoomEnv
from escape_eval import play_episode
from escape_eval.calibration import RuleSpec, calibrate, load_calibration, make_rule
from escape_eval.calibration.schema import Combination
from escape_eval.calibration.scores import Confidence
from levels.errors import UserError
from tests.calibration.fakes import Reader, cell
from tests.fakes import ScriptedModel, make_level


def unmeasured(monkeypatch, value, one_in=1):
    reply, numbers = Reader._reply, count()

    def broken(*args):
        said = reply(*args)
        tokens = value and (Token(text=said.text, logprob=value, margin=value),)
        return said if next(numbers) % one_in else said.model_copy(update={"tokens": tokens})

    monkeypatch.setattr(Reader, "_reply", broken)


def play(agent):
    return play_episode(EscapeRoomEnv(levels=[make_level()], image_size=32), agent, 0)


@pytest.mark.parametrize(
    ("value", "one_in"), [(math.nan, 1), (math.nan, 5), (math.inf, 2), (None, 1)]
)
def test_a_calibration_without_log_probabilities_is_refused(tmp_path, monkeypatch, value, one_in):
    unmeasured(monkeypatch, value, one_in)
    with pytest.raises(UserError, match="missing or NaN"):
        calibrate(cell(9), tmp_path)
    assert not (tmp_path / "calibration.json").exists()
    stored = calibrate(cell(9, score="agreement"), tmp_path)
    assert make_rule(stored, RuleSpec())
    for score in ("floored", "probability", "margin"):
        with pytest.raises(UserError, match="missing or NaN"):
            make_rule(stored, RuleSpec(score=score))


def test_in_play_an_unmeasured_answer_passes_no_threshold(calibration, monkeypatch):
    rule = make_rule(calibration, RuleSpec(alpha=0.9))
    assert play(make_agent("conformal", Reader(), rule=rule)).reason == "committed"
    unmeasured(monkeypatch, math.nan)
    assert play(make_agent("conformal", Reader(), rule=rule)).reason == "forced"


def test_any_other_nan_fails_its_episode():
    class Own(ConformalAgent):
        def assess(self, *args):
            return super().assess(*args).model_copy(update={"scores": {"own": math.nan}})

    assert "'own' is NaN" in play(Own(Reader())).error
    model = ScriptedModel(lambda *_: "1234", scorer=lambda *_: -math.inf)
    assert "NaN" in play(make_agent("conformal", model, vote=True)).error
    assert "NaN" in play(make_agent("conformal-paper", model)).error


def test_a_combination_does_not_take_nan_for_certainty():
    combination = Combination(version=1, weights={"margin": 1}, bias=0, fitted_on=())
    assert Confidence("combined", combination)("1234", {"margin": math.nan}) == -math.inf


@pytest.mark.parametrize("written", ["NaN", '"NaN"', "null"])
def test_a_file_with_nan_is_refused(recorded, tmp_path, written):
    text = (recorded / "calibration/calibration.json").read_text()
    (tmp_path / "c.json").write_text(text.replace('"-Infinity"', written, 1))
    with pytest.raises(UserError, match=r"damaged: rooms\.\d+\.steps"):
        load_calibration(tmp_path / "c.json")
