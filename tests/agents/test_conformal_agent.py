import math
import random

import pytest

from agents.backends.base import Reply, Token
from agents.catalog import make_agent
from agents.pooling import log_odds, pool
from agents.rules import ScoreRule
from conformal import StopRule
from escape_env.env import EscapeRoomEnv
from escape_eval.episode import play_episode
from escape_eval.log import Episode
from levels.question import Question
from tests.fakes import ScriptedModel, code_lock, make_level, said

QUESTION = code_lock().question
# Nine rooms were wrong at a probability of 0.5, so anything surer has a p-value of 0.1.
RULE = ScoreRule(StopRule.fit([[0.0, 3.0]] * 9, [[False, True]] * 9, alpha=0.1))


def reader(images, text):
    return said("2536", 0.9) if "scene3" in images else said("1234", 0.3)


def play(model, agent="conformal", level=None, max_steps=None, **options):
    env = EscapeRoomEnv(levels=[level or make_level()], image_size=32, max_steps=max_steps)
    episode = play_episode(env, make_agent(agent, model, **options), 0)
    assert episode.error is None
    return episode


def test_it_commits_at_the_first_step_whose_p_value_allows_it():
    episode = play(ScriptedModel(reader), rule=RULE)
    assert [step.trace.verdict.p_value for step in episode.steps] == [1.0, 1.0, 0.1]
    assert (episode.score, episode.looks, episode.reason) == (1.0, 2, "committed")
    assert len(set(episode.steps[0].trace.calls[0].prompts)) == 5


@pytest.mark.parametrize(("policy", "outcome"), [("answer", "wrong"), ("abstain", "abstained")])
def test_an_answer_forced_by_the_last_view_is_no_commit(policy, outcome):
    episode = play(ScriptedModel(lambda *_: said("1234", 0.3)), rule=RULE, when_exhausted=policy)
    assert (episode.outcome, episode.looks, episode.reason) == (outcome, 3, "forced")
    assert not episode.wrong_commit


def test_a_confident_mistake_is_a_wrong_commit():
    assert play(ScriptedModel(lambda *_: said("1234", 0.9)), rule=RULE).wrong_commit


def test_it_answers_before_the_step_limit():
    assert play(ScriptedModel(reader), max_steps=2).outcome == "wrong"


def test_wrong_commits_stay_under_alpha_through_the_whole_agent():
    """A model that is now and then sure of a guess, calibrated afresh on 9 rooms each time."""
    rng = random.Random(0)

    def noisy(images, text):
        right = len(images) == 3 and random.Random(noisy.room).random() < 0.8
        sureness = random.Random(f"{noisy.room}{images}").uniform(0.6 if right else 0.05, 0.99)
        return said("2536" if right else "1234", sureness)

    def room(rule=None):
        noisy.room = rng.random()
        return play(ScriptedModel(noisy), level=make_level(views=3), rule=rule)

    recorded = [[step.trace.assessment for step in room().steps] for _ in range(200)]
    wrong = 0
    for _ in range(400):
        rooms = rng.sample(recorded, 9)
        confidence = [[step.scores["probability"] for step in steps] for steps in rooms]
        correct = [[step.candidate == "2536" for step in steps] for steps in rooms]
        wrong += room(ScoreRule(StopRule.fit(confidence, correct, alpha=0.2))).wrong_commit
    assert 0.12 < wrong / 400 < 0.27


def test_pooling_goes_by_the_parsed_answer_and_its_support():
    replies = [said("2536", 0.4), said("It is 2-5-3-6.", 0.4), said("1111", 0.6), said("No idea")]
    found = pool("door", QUESTION, replies, variants=4, logprobs=True)
    assert (found.candidate, found.readings) == ("2536", ("2536", "2536", "1111", None))
    assert found.scores["probability"] == pytest.approx(log_odds(0.2))
    assert found.scores["agreement"] == pytest.approx(log_odds(0.5))
    assert {found.scores["floored"], *found.variant_scores["floored"]} == {-math.inf}
    assert found.variant_scores["probability"][2:] == (-math.inf, -math.inf)


def test_a_code_that_does_not_fit_the_lock_is_no_candidate():
    found = pool("door", QUESTION, [said("77", 0.9), said("2536", 0.1)], 2, True)
    assert found.readings == (None, "2536")


@pytest.mark.parametrize(("text", "outcome"), [("2536", "unparsed"), ("2536, becau", "correct")])
def test_a_cut_off_reply_loses_its_last_word(text, outcome):
    episode = play(ScriptedModel(lambda *_: said(text, finish="length")), "multi-image")
    assert episode.outcome == outcome
    assert "max_tokens" in episode.steps[-1].trace.notes[0]


def test_only_the_tokens_of_the_answer_count():
    pieces = [("The code is ", 0.1, 0.0), ("25", 0.5, 0.2), ("36", 0.8, 0.6), (".", 0.1, 0.0)]
    tokens = tuple(Token(text=text, logprob=math.log(p), margin=m) for text, p, m in pieces)
    found = pool("door", QUESTION, [Reply(text="The code is 2536.", tokens=tokens)], 1, True)
    assert found.scores["probability"] == pytest.approx(log_odds(0.4))
    assert found.scores["margin"] == pytest.approx(log_odds(0.4))


def test_a_closed_list_gets_a_distribution():
    question = Question(task="choice", text="Which?", options=("A", "B", "C"))
    found = pool("door", question, [said("A", 0.8), said("B", 0.6)], 2, True)
    assert found.option_probabilities == pytest.approx({"A": 0.5, "B": 0.35, "C": 0.15})


@pytest.mark.parametrize(
    "reply", [said("Too dark."), said("I will not say 2536.", finish="refusal")]
)
def test_an_unreadable_reply_never_commits_and_its_infinity_is_stored(reply):
    episode = play(ScriptedModel(lambda *_: reply), rule=RULE)
    assert (episode.outcome, episode.reason) == ("unparsed", "forced")
    stored = Episode.model_validate_json(episode.model_dump_json())
    assert stored == episode
    assert stored.steps[0].trace.verdict.confidence == -math.inf


def test_without_probabilities_only_agreement_is_measured():
    episode = play(ScriptedModel(reader, logprobs=False), samples=2, temperature=1)
    assessment = episode.steps[0].trace.assessment
    assert set(assessment.scores) == {"agreement"}
    assert (len(assessment.readings), len(assessment.variant_scores["agreement"])) == (10, 5)


def test_caption_memory_sends_one_image_at_a_time():
    model = ScriptedModel(lambda images, text: f"shows {images}" if "Describe" in text else "2536")
    play(model, memory="captions")
    assert {len(images) for images, _ in model.requests} == {1}
    assert model.requests[-1][0] == ["scene4"]
    assert "scene3: shows ['scene3']" in model.requests[-1][1]


def test_the_model_can_choose_the_next_view():
    model = ScriptedModel(lambda _, text: "Scene 4, I think." if "inspect next" in text else "1")
    episode = play(model, order="model")
    assert episode.steps[-1].seen == ("scene1", "scene4", "scene2", "scene3")
    assert "named no one view" in episode.steps[1].trace.notes[0]


def votes_by(sureness):
    """Scores "1" by `sureness(text of the request)`."""
    return lambda _, text, ending: math.log(sureness(text) if ending == "1" else 1 - sureness(text))


def test_the_vote_is_a_score_too():
    episode = play(ScriptedModel(reader, scorer=votes_by(lambda _: 0.75)), vote=True)
    assert episode.steps[0].trace.assessment.scores["vote"] == pytest.approx(math.log(3))


def test_the_papers_rule_follows_its_surest_prompt_and_then_takes_every_image():
    def sureness(text):
        one_prompt_doubts = "still missing" in text and "Inspected" not in text
        return 0.05 if one_prompt_doubts else 0.8

    model = ScriptedModel(reader, scorer=votes_by(sureness))
    episode = play(model, "conformal-paper", rule=[0.6, 0.7, 0.9])
    assert [step.trace.verdict.p_value for step in episode.steps[:2]] == [0.25, 0.5]
    assert (episode.looks, episode.images, episode.reason, episode.score) == (1, 4, "committed", 1)
    images, text = model.requests[-1]
    assert len(images) == 4
    assert "Inspected scene2: " in text


@pytest.mark.parametrize("logprobs", [True, False])
def test_the_papers_rule_reads_votes_from_replies_where_it_cannot_score(logprobs):
    episode = play(ScriptedModel(lambda *_: said("0", 0.9), logprobs=logprobs), "conformal-paper")
    assert episode.steps[0].trace.votes == pytest.approx([0.1 if logprobs else 0.0] * 5)
    assert (episode.looks, episode.reason) == (3, "forced")
