"""A short episode on real weights, from the environment to the score."""

import pytest

from agents import ScoreRule, load_backend, make_agent
from conformal import StopRule
from escape_env import EscapeRoomEnv
from escape_eval import play_episode


@pytest.mark.real_model
def test_conformal_looks_until_it_has_read_the_code():
    model = load_backend("hf:HuggingFaceTB/SmolVLM-256M-Instruct")
    agent = make_agent("conformal", model, rule=ScoreRule(StopRule([0.0] * 9, alpha=0.1)))
    episode = play_episode(EscapeRoomEnv("starter", "train", image_size=384), agent, 0)
    assert episode.locks[0].solution.evidence == (("scene2",),)
    assert [step.trace.verdict.p_value for step in episode.steps] == [1.0, 0.1]
    assert (episode.outcome, episode.reason, episode.looks) == ("correct", "committed", 1)
