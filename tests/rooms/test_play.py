import pytest

from agents import make_agent
from agents.menu import named_action
from escape_env import EscapeRoomEnv
from escape_env.planner import plan
from escape_eval import play_episode
from escape_eval.episode import Recorder
from escape_eval.room_metrics import RoomResult, room_figures, room_result
from levels.errors import UserError
from levels.suite import load_suite
from tests.fakes import ScriptedModel, make_level, said
from tests.rooms.fakes import study


def env_of(*levels, **settings):
    return EscapeRoomEnv(levels=levels, image_size=32, **settings)


def record(*actions):
    recorder = Recorder(env_of(study(), hints=True), 0)
    for action in actions:
        recorder.step(action)
    return recorder.episode()


def test_the_metrics_of_a_clumsy_escape():
    clumsy = record(
        *("inspect scene3", "take hat", "inspect scene5", "use hat on cabinet", "hint"),
        *("inspect scene4", "Inspect the Scene 5.", "use hat on cabinet"),  # two repeats
        *("enter 9999 at drawer", "enter 1234 at drawer", "inspect scene4", "take key"),
        *("use key on cabinet", "dance", "dance"),  # one more
        *("inspect scene2", "enter 1 at nothing", "enter 5678 at door"),
    )
    assert room_result(clumsy) == RoomResult(
        escaped=1,
        locks_opened=1,
        steps=18,
        step_ratio=2,
        wrong_attempts=3,
        repeated_actions=3,
        hints=1,
    )
    lost = record(
        *("inspect scene4", "enter 1234 at drawer", "inspect scene2"),
        *("enter 1111 at door", "enter It is 1111. at door"),
    )
    assert (lost.outcome, room_result(lost).repeated_actions) == ("wrong", 1)
    single = play_episode(env_of(make_level()), make_agent("oracle"), 0)
    figures = room_figures([clumsy, lost, single, lost.model_copy(update={"error": "outage"})])
    assert (figures.episodes, figures.escape_rate, figures.step_ratio) == (2, 0.5, 2)
    assert figures.locks_opened == pytest.approx(2 / 3)
    assert (room_figures([single]), single.shortest) == (None, None)


def test_the_oracle_takes_the_shortest_way_and_random_play_fails():
    env = env_of(*load_suite("rooms,theme=study", "train", 8))
    oracle = room_figures(play_episode(env, make_agent("oracle"), n) for n in range(8))
    assert (oracle.escape_rate, oracle.step_ratio, oracle.repeated_actions) == (1, 1, 0)
    episodes = [play_episode(env, make_agent("random"), n) for n in range(8)]
    assert not any(step.invalid for episode in episodes for step in episode.steps)
    figures = room_figures(episodes)
    assert (figures.episodes, figures.escape_rate) == (8, 0)
    assert figures.wrong_attempts > 0


def test_an_agent_for_single_questions_refuses_before_asking_its_model():
    model = ScriptedModel(lambda images, text: "1234")
    with pytest.raises(UserError, match="not whole rooms"):
        play_episode(env_of(study()), make_agent("multi-image", model), 0)
    assert not model.requests


def following(actions, **settings):
    """A model that words these actions in its own way."""
    waiting, codes = list(actions), []

    def script(images, text):
        if "Describe this picture" in text:
            return f"a note on {images[0]}"
        if "Which do you do next" not in text:
            return f"The code is {codes.pop()}."
        action = waiting.pop(0)
        codes.extend(action.split()[1:2] if action.startswith("enter") else [])
        return f"I will {action.replace(' on ', ' on the ').upper()} now."

    return ScriptedModel(script, **settings)


def test_the_memory_agent_escapes_with_notes_failures_and_hints_in_a_bounded_context():
    slips = ["inspect scene5", "hint cabinet", "inspect scene4", "enter 9999 at drawer"]
    model = following([*slips, *plan(study()).actions])
    agent = make_agent("memory", model, images=2, notes=2, history=1)
    episode = play_episode(env_of(study(), hints=True), agent, 0)
    assert (episode.outcome, episode.hints, len(episode.steps)) == ("correct", 1, 13)
    images, last = model.requests[-1]
    assert len(images) == 2
    assert last.count("a note on") == 2
    assert "- enter 9999 at drawer" in last
    assert "Try the drawer." in last
    assert any("Inventory: key" in text for _, text in model.requests)


def test_the_memory_agent_shortens_a_context_that_does_not_fit():
    model = following(plan(study()).actions, max_images=1)
    episode = play_episode(env_of(study()), make_agent("memory", model), 0)
    assert episode.outcome == "correct"
    assert any("context full" in note for step in episode.steps for note in step.trace.notes)


@pytest.mark.parametrize("scorer", [None, lambda images, text, ending: -("scene6" not in ending)])
def test_a_reply_that_names_no_action_still_gives_a_valid_one(scorer):
    model = ScriptedModel(lambda images, text: "Hmm.", scorer=scorer)
    episode = play_episode(env_of(study(), max_steps=6), make_agent("memory", model), 0)
    assert not any(step.invalid for step in episode.steps)
    assert "named no action" in episode.steps[0].trace.notes[0]
    assert scorer is None or episode.steps[0].action == "inspect scene6"


def test_a_model_that_paces_is_made_to_move_on():
    model = ScriptedModel(lambda images, text: f"inspect scene{1 + (images[-1] == 'scene1')}")
    episode = play_episode(env_of(study(), max_steps=5), make_agent("memory", model), 0)
    assert [step.action[-1] for step in episode.steps[:4]] == list("2121")
    assert episode.steps[4].action[-1] not in "12"


MENU = ["inspect scene1", "inspect scene10", "take red key", "take red key head"]
MENU += ["enter a code at safe", "enter a code at wall safe"]


@pytest.mark.parametrize(
    ("text", "finish", "action"),
    [
        ("Inspect Scene 10 (desk, new)", "stop", "inspect scene10"),
        ("I could inspect scene1.\n**Take the red key head**\n", "stop", "take red key head"),
        ("enter 1234 at the wall safe", "stop", "enter a code at wall safe"),
        ("take red key\nbecause I might inspect scene1 and", "length", "take red key"),
        ("You can do one of these:\ninspect scene1 (room)", "length", None),
        ("inspect scene1 or take red key", "stop", None),
        ("inspect scene1", "refusal", None),
        ("", "stop", None),
    ],
)
def test_the_action_that_a_reply_names(text, finish, action):
    assert named_action(said(text, finish=finish), MENU) == action
