"""Slips in a loop of one's own are named at once."""

import pytest

from agents import make_agent
from conformal import StopRule
from escape_env import EscapeRoomEnv
from levels import UserError
from tests.fakes import ScriptedModel

MODEL = ScriptedModel(lambda *_: "1111")


@pytest.mark.parametrize("models", [("hf:name",), (MODEL, "hf:name")])
def test_a_models_name_in_place_of_the_model(models):
    with pytest.raises(UserError, match=r"load_backend\('hf:name'\)"):
        make_agent("captions", *models)


def test_a_bare_stop_rule():
    rule = StopRule.fit([[1.0]] * 9, [[True]] * 9, alpha=0.1)
    with pytest.raises(UserError, match="ScoreRule"):
        make_agent("conformal", MODEL, rule=rule)


@pytest.mark.parametrize("size", [(64, 64), 64.5, "64"])
def test_an_image_size_that_is_no_whole_number(size):
    with pytest.raises(UserError, match="one whole number"):
        EscapeRoomEnv(image_size=size)
