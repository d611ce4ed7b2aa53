import pytest

from agents.backends.base import FatalModelError, ModelError
from agents.catalog import make_agent
from escape_env.env import EscapeRoomEnv
from escape_eval.episode import play_episode
from levels.errors import UserError
from levels.suite import load_suite, suite_names
from tests.agents.test_conformal_agent import play
from tests.fakes import ScriptedModel, make_level

ALL = ["scene1", "scene2", "scene3", "scene4"]


def respond(images, text):
    if "Describe this" in text:
        return f"caption of {images[0]}"
    return "scene3" if "Which one scene" in text else "2536"


@pytest.mark.parametrize(
    ("agent", "images", "captions", "looks"),
    [
        ("multi-image", ALL, 0, 3),
        ("captions", [], 4, 3),
        ("scene-captions", ["scene1"], 4, 3),
        ("retrieval", ["scene3"], 0, 3),
        ("retrieval-captions", ["scene3"], 4, 3),
        ("blind", [], 0, 0),
    ],
)
def test_each_method_gives_the_model_what_the_paper_says(agent, images, captions, looks):
    model, captioner = ScriptedModel(respond), ScriptedModel(respond, name="captioner")
    episode = play(model, agent, captioner=captioner)
    sent, text = model.requests[-1]
    assert (sent, text.count("caption of"), episode.looks) == (images, captions, looks)
    assert len(captioner.requests) == (0 if agent in ("multi-image", "blind") else 4)
    assert episode.score == 1


def test_too_many_images_become_captions_and_it_is_logged():
    model = ScriptedModel(respond, max_images=2)
    notes = play(model, "multi-image").steps[-1].trace.notes
    assert notes == tuple(f"context full: scene{n} is given as a caption" for n in (1, 2))
    assert model.requests[-1][0] == ["scene3", "scene4"]
    assert "caption of scene2" in model.requests[-1][1]


def test_too_much_text_drops_the_oldest_captions_and_it_is_logged():
    model = ScriptedModel(respond, max_text=100)
    notes = play(model, "captions").steps[-1].trace.notes
    assert notes == tuple(f"context full: the caption of scene{n} is left out" for n in (1, 2))


def failing(error):
    def script(*_):
        raise error

    env = EscapeRoomEnv(levels=[make_level()], image_size=32)
    return play_episode(env, make_agent("multi-image", ScriptedModel(script)), 0)


def test_an_outage_is_an_error_and_a_bad_key_stops_everything():
    episode = failing(ModelError("the server is down"))
    assert (episode.error, episode.outcome) == ("the server is down", None)
    with pytest.raises(FatalModelError):
        failing(FatalModelError("bad key"))


@pytest.mark.parametrize(
    ("agent", "info", "options", "message"),
    [
        ("multi-image", {"sees_images": False}, {}, "cannot be the model"),
        ("captions", {"sees_images": False}, {}, "cannot be the captioner"),
        ("blind", {}, {"margin_threshold": 0.2, "temperature": 1}, "does not allow that"),
        ("blind", {}, {"margin_threshold": 0.2}, "needs a temperature"),
        ("blind", {}, {"colour": 1}, "no option 'colour'"),
        ("conformal", {}, {"order": "best"}, "unknown order 'best'"),
        ("conformel", {}, {}, "unknown agent 'conformel'"),
        ("json:JSONDecoder", {}, {}, "not a subclass"),
    ],
)
def test_mistakes_are_found_before_any_call(agent, info, options, message):
    with pytest.raises(UserError, match=message):
        make_agent(agent, ScriptedModel(respond, **info), **options)


def test_a_users_prompts_replace_ours_and_change_the_identity(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(b'\xef\xbb\xbfanswer = ["$$5 for: $question", "Quick! $question"]\r\n')
    model = ScriptedModel(respond)
    play(model, prompts=str(path))
    assert model.requests[0][1] == "scene1:$5 for: What is the code?"
    assert len(model.requests) == 2 * 4
    mine = make_agent("conformal", model, prompts=str(path))
    assert mine.identity() != make_agent("conformal", model).identity()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('anser = "x"', "unknown prompt 'anser'"),
        ('answer = "$solution"', r"no field \$solution"),
        ('answer = "costs 5$"', "stray"),
        ("answer = []", "not empty"),
        ("answer = ", "not valid TOML"),
    ],
)
def test_a_broken_prompt_file_is_explained(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=message):
        make_agent("blind", ScriptedModel(respond), prompts=str(tmp_path / "mine.toml"))


@pytest.mark.parametrize("suite", suite_names())
def test_the_oracle_wins_and_random_plays_by_the_rules(suite):
    env = EscapeRoomEnv(levels=load_suite(suite, "train", 12)[:], image_size=32)
    for index in range(12):
        best = play_episode(env, make_agent("oracle"), index)
        assert (best.error, best.score, best.strict) == (None, 1.0, 1)
        guess = play_episode(env, make_agent("random"), index)
        assert guess.error is None
        assert guess.outcome != "unparsed"
        assert not any(step.invalid for step in guess.steps)
