"""The options behind `conformal-explorer`, stated confidence, and `conformal-chat`."""

import math

import pytest

from agents import Reply, ScoreRule, make_agent
from agents.backends.turns import describe_parts
from agents.stated import split_stated
from agents.tuning.glances import GlanceTeacher
from agents.tuning.settings import TuneSettings
from conformal import StopRule
from escape_env import EscapeRoomEnv
from escape_eval.calibration import RuleSpec, make_rule
from escape_eval.calibration.scores import Confidence
from escape_eval.episode import play_episode
from levels import load_suite
from levels.errors import UserError
from tests.agents.test_chat import Talker, actions, calls
from tests.calibration.halls import BARE, CLUE, DECOY, SMALL_PRINT, Searcher, hall, play, recording
from tests.fakes import ScriptedModel, code_lock, make_level, said


def above(threshold, score="probability"):
    return ScoreRule(StopRule([threshold] * 9), score)


def one_view(name="one"):
    return make_level(code_lock(evidence=()), 1, name)


def explore(kinds, **options):
    (episode,) = play([hall(kinds)], "conformal-explorer", model := Searcher(), **options)
    return episode, model


def test_it_is_a_preset_and_conformal_is_as_it_was():
    model = Searcher()
    explorer, plain = make_agent("conformal-explorer", model), make_agent("conformal", model)
    assert type(explorer) is type(plain)
    off = {"screen": None, "glance": None, "zooms": 0, "keep": None}
    assert make_agent("conformal-explorer", model, **off).identity() == plain.identity()
    assert set(plain.identity()) == {"order", "prompts", "reask", "reask_prompt"}
    added = explorer.identity()["prompts"].keys() - plain.identity()["prompts"].keys()
    assert added == {"glance", "too_small", "useful"}


def test_promising_places_come_first_and_walls_are_never_sent():
    episode, model = explore([BARE, DECOY, BARE, BARE, BARE, CLUE])
    assert actions(episode)[:-1] == [f"inspect scene{n}" for n in (4, 2, 8, 3, 5, 6, 7)]
    assert episode.strict and all(kind for seen, _ in model.requests for kind, _, _ in seen)


def test_small_print_is_zoomed_on():
    kinds = [SMALL_PRINT, *[BARE] * 5]
    episode, _ = explore(kinds)
    assert actions(episode)[:2] == ["inspect scene3", "zoom 500 500 1000 1000"] and episode.strict
    assert not explore(kinds, zooms=0)[0].strict


def test_the_zoom_goes_to_the_part_that_the_model_likes():
    def script(images, text):
        return "Yes" if "too small" in text or images[-1].endswith("0 500 500 1000") else "No"

    level = one_view().model_copy(update={"pointing": True})
    (episode,) = play([level], "conformal", ScriptedModel(script), zooms=2)
    assert actions(episode)[:-1] == ["zoom 0 500 500 1000"] * 2
    assert len(episode.steps[-1].trace.calls[0].context) == 6


def test_context_stays_bounded_in_40_places_and_keeps_the_clue():
    episode, model = explore([BARE, CLUE, *[BARE] * 38], keep=3, glance=None)
    assert max(len(seen) for seen, _ in model.requests) == 3
    assert episode.looks == 41 and episode.strict


def test_the_view_that_brought_the_surest_answer_stays():
    def script(images, text):
        return "No" if "Yes or no" in text else said("2536", 0.9) if "scene2" in images else "?"

    (episode,) = play([make_level(views=9)], "conformal", ScriptedModel(script), keep=2)
    assert episode.strict


def test_the_screen_saves_requests_and_what_fails_it_never_commits():
    model = ScriptedModel(lambda images, text: said("2536", 0.9 if "scene3" in images else 0.4))
    (episode,) = play([make_level()], "conformal", model, screen=0.5, rule=above(-math.inf))
    assert (episode.looks, episode.reason, len(model.requests)) == (2, "committed", 2 + 5)
    assert set(episode.steps[0].trace.assessment.scores.values()) == {-math.inf}


def test_the_screen_does_not_hide_missing_log_probabilities():
    model = ScriptedModel(lambda images, text: Reply(text="1111"))
    levels = [one_view(str(n)) for n in range(9)]
    calibration = recording(play(levels, "conformal", model, screen=0.5), "floored")
    with pytest.raises(UserError, match="no measured probability"):
        make_rule(calibration, RuleSpec())


def test_a_rating_that_is_neither_yes_nor_no_is_counted():
    (episode,) = play([hall([BARE] * 6)], "conformal", ScriptedModel(lambda *_: "Hm"), glance=0.6)
    assert sum(len(step.trace.fallbacks) for step in episode.steps) == 6


@pytest.mark.parametrize(
    ("text", "share"),
    [
        *((f"2536\n{line}", 0.85) for line in ("Confidence: 85", "**Confidence:** 85%.")),
        *((f"2536 {rest}", 0.85) for rest in ("(confidence 0.85)", "confidence = 85/100")),
        ("Confidence: 100\n2536", 1),
        ("2536\nConfidence: 1", 0.01),
        *(("2536\nConfidence: " + bad, 0) for bad in ("", "high", "101", "-5", "nan", "8/10")),
        *(("2536\nConfidence: " + bad, 0) for bad in ("80-90", "1e2", "9\nConfidence: 90")),
        ("2536", 0),
    ],
)
def test_a_stated_confidence_is_read_and_never_taken_for_the_answer(text, share):
    assert split_stated(Reply(text=text))[1] == share
    model = ScriptedModel(lambda *_: text, logprobs=False)
    rule = above(-math.inf, "stated")
    (episode,) = play([one_view()], "conformal", model, stated=True, rule=rule)
    assert episode.strict and episode.reason == ("committed" if share else "forced")


def test_a_confidence_that_was_cut_off_is_none():
    answer, share = split_stated(Reply(text="2536\nConfidence: 10", finish="length"))
    assert (answer.text.strip(), answer.finish, share) == ("2536", "stop", 0)


def test_agreement_lowers_only_one_of_the_stated_scores():
    replies = iter(["2536\nConfidence: 80", "1111\nConfidence: 90"])
    model = ScriptedModel(lambda *_: next(replies), logprobs=False)
    options = {"stated": True, "variants": 1, "samples": 2, "temperature": 1}
    (episode,) = play([one_view()], "conformal", model, **options)
    scores = episode.steps[0].trace.assessment.scores
    assert scores["stated"] == pytest.approx(math.log(0.8 / 0.2), abs=1e-5)
    assert scores["stated-agreement"] == pytest.approx(math.log(0.4 / 0.6), abs=1e-5)


@pytest.mark.parametrize(
    "answer", [calls(("answer", {"text": "1111"})), calls(("enter", {"code": "1111", "lock": "x"}))]
)
def test_chat_is_held_back_and_told_to_look_further(answer):
    right = calls(("answer", {"text": "2536"}))
    model = Talker(answer, "Confidence: 60", "Action: inspect scene3", right, "95")
    (episode,) = play([make_level()], "conformal-chat", model, rule=above(1, "stated"))
    assert actions(episode) == ["inspect scene3", "answer 2536"]
    assert [held.assessment.candidate for held in episode.steps[0].trace.held] == ["1111"]
    assert "Look further" in model.asked[2][-1].text
    assert not any("Confidence" in turn.text for turn in model.asked[2])


def test_chat_with_no_confidence_is_forced_after_its_holds():
    model = Talker("Action: answer 2536")
    rule = above(-math.inf, "stated")
    (episode,) = play([make_level()], "conformal-chat", model, holds=2, rule=rule)
    assert (episode.reason, len(episode.steps[0].trace.held)) == ("forced", 2)


@pytest.mark.parametrize(
    ("score", "threshold", "words"),
    [
        ("floored", -math.inf, "probability of its answer is at least 50%"),
        ("probability", math.log(3), "is above 75%"),
        ("probability", math.log(9997 / 3), "is above 99.97%"),
        ("stated", 27.63, "the model states is above 100%"),
        ("agreement", math.inf, "never commits"),
    ],
)
def test_a_threshold_in_words(score, threshold, words):
    assert words in (told := Confidence(score).in_words(threshold)) and "inf" not in told


def test_the_glances_that_are_taught_are_those_of_play():
    (level,) = load_suite("scenes,rung=1,places=6", "train", 1)
    examples = GlanceTeacher(TuneSettings(image_size=64)).examples(level)
    taught = {(repr(describe_parts(each.context)), each.prompt): each.reply for each in examples}

    class Pupil(ScriptedModel):
        def generate(self, context, prompts, decoding):
            asked = [(repr(describe_parts(context)), prompt) for prompt in prompts]
            self.requests += asked
            return [said(taught.get(request, "No"), 0.9) for request in asked]

    env = EscapeRoomEnv(levels=[level], image_size=64)
    episode = play_episode(env, make_agent("conformal-explorer", pupil := Pupil(None)), 0)
    glances = [request for request in taught if "label" in request[1]]
    assert set(glances) <= set(pupil.requests)
    places = [step.view for step in episode.steps if "wall" not in level.view(step.view).label[-4:]]
    assert [bool(level.view(place).facts) for place in places] == [True] * 3 + [False] * 3
    assert examples[-1].reply == level.exit.solution.answer
