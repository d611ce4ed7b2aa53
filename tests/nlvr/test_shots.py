import re
import shutil

import pytest

from agents import Shots, make_agent
from agents.catalog import agent_class, agent_names
from escape_env.env import EscapeRoomEnv
from escape_eval.episode import play_episode
from escape_eval.runs import CalibrationSettings, read_run
from levels import UserError, load_levels, load_suite, suite_names
from tests.fakes import ScriptedModel, make_level
from tests.nlvr.corpus import config_for, play, write_split
from tests.runs.helpers import write_levels

MODEL_AGENTS = [name for name in agent_names() if "shots" in agent_class(name).Options.model_fields]


def examples_of(episode):
    notes = (note for step in episode.steps for note in step.trace.notes)
    return tuple(found[1] for note in notes if (found := re.fullmatch(r"example \d+: (.+)", note)))


def answer_calls(episode):
    return [call for call in episode.calls if call.purpose == "answer"]


def test_nlvr_examples_share_the_image_type_and_are_never_scored(split, out):
    episodes, model = play(out, config_for(split, shots=5))
    levels = {level.id: level for level in load_levels(split)}
    sets = {(episode.tags["image_type"], examples_of(episode)) for episode in episodes}
    assert len(sets) == 2
    for image_type, names in sets:
        examples = [levels[name] for name in names]
        assert {dict(level.tags)["image_type"] for level in examples} == {image_type}
        labels = [level.exit.solution.answer for level in examples]
        assert labels.count("true") in (2, 3)
        families = {level.family for level in examples}
        assert len(families) == 5
        assert not families & {episode.family for episode in episodes}
    assert len(episodes) == 120
    images, text = model.requests[0]
    first = levels[examples_of(episodes[0])[0]].exit
    assert images == [*(f"example {n} scene1" for n in range(1, 6)), "scene1"]
    assert text.startswith(
        f"Example 1.\nscene1:\n{first.question.text}\nAnswer: {first.solution.answer}\n"
    )
    assert text.count("Answer:") == 5 and text.count(episodes[0].locks[0].question.text) == 1


def test_examples_from_another_split_leave_all_to_be_scored(split, tmp_path, out):
    test = write_split(tmp_path / "test", range(1, 3), "test")
    episodes, _ = play(out, config_for(test, shots=2, shots_from=str(split)))
    assert len(episodes) == 24
    assert all(name.startswith("nlvr/dev-") for e in episodes for name in examples_of(e))


def test_naming_the_scored_levels_again_still_holds_the_examples_apart(tmp_path, out):
    rooms = write_levels(tmp_path / "rooms", 6)
    shutil.copytree(rooms, tmp_path / "copy")
    episodes, _ = play(out, config_for(rooms, shots=2, shots_from=str(tmp_path / "copy")))
    assert len(episodes) == 4
    assert not {episode.level for episode in episodes} & set(examples_of(episodes[0]))


@pytest.mark.parametrize("suite", suite_names())
def test_every_suite_gives_examples_from_train_rooms_that_no_run_reaches(suite):
    levels = load_suite(suite, "train")
    examples = Shots(levels, 2).for_level(levels[0])
    assert len({example.id for example in examples}) == 2
    assert all(re.search(r"/train/\d{10}", example.id) for example in examples)
    assert all(example.images(1, 32) for example in examples)


@pytest.mark.parametrize("agent", MODEL_AGENTS)
def test_every_model_agent_gets_them_first_and_only_when_it_answers(agent, out):
    config = config_for("sentences", agent, 1, shots=2).model_copy(update={"calibration": None})
    (episode,), _ = play(out, config)
    calls, sees = answer_calls(episode), agent_class(agent).model_sees_images
    # The explorer screens with one prompt before it asks the others.
    assert len(calls) == 1 + (agent == "conformal-explorer")
    for call in calls:
        assert call.context[0] == "Example 1.\n"
        assert ("<image example 2 scene1>" in call.context) == sees
        assert ("scene1: true\n" in call.context[:2]) == (agent == "captions")
    assert not any("Example" in "".join(c.context) for c in episode.calls if c not in calls)


def test_examples_of_reasoning_show_their_key_steps(out):
    _, model = play(out, config_for("sentences", episodes=1, shots=1, style="steps"))
    assert re.search(r"Answer: The left .*statement is (\w+)\. <ans>\1</ans>", model.requests[0][1])


def test_examples_give_way_before_the_level_does(out):
    model = ScriptedModel(lambda images, text: "true", max_images=2)
    (episode,), _ = play(out, config_for("sentences", episodes=1, shots=3), model)
    assert model.requests[0][0] == ["example 1 scene1", "scene1"]
    assert episode.steps[0].trace.notes[-2:] == tuple(
        f"context full: example {n} is left out" for n in (3, 2)
    )


def test_other_examples_void_a_calibration(tmp_path):
    def run(name, file=None, **options):
        settings = CalibrationSettings(file=file, rooms=None if file else 9)
        config = config_for(rooms, "conformal", 1, **options)
        play(tmp_path / name, config.model_copy(update={"calibration": settings}))
        return read_run(tmp_path / name).record

    rooms = write_levels(tmp_path / "rooms", 14)
    examples = write_levels(tmp_path / "examples", 16)
    assert run("first", shots=2).guarantee.rooms == 9
    file = str(tmp_path / "first/calibration/calibration.json")
    assert run("same", file, shots=2).guarantee.holds
    for room in rooms.iterdir():
        shutil.rmtree(examples / room.name)
    for options in ({}, {"shots": 1}, {"shots": 2, "shots_from": str(examples)}):
        with pytest.raises(UserError, match=r"does not fit: .*shots"):
            run("other", file, **options)


def test_no_shots_leave_no_trace_in_an_agents_identity():
    identity = make_agent("conformal", ScriptedModel(str)).identity()
    assert set(identity) == {"order", "prompts", "reask", "reask_prompt"}
    assert not any(name.startswith("example") for name in identity["prompts"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shots": 4}, "4 shots need as many password levels .* only 3"),
        ({"shots": 3}, "the examples take all of these levels"),
        ({"shots": 33}, "less than or equal to 32"),
        ({"shots_seed": 1}, "need shots of 1 or more"),
        ({"shots": 1, "shots_from": "nowhere"}, "shots_from takes a suite or a path"),
        ({"shots": 1, "shots_from": "sentences"}, "password levels .* only 0"),
    ],
)
def test_examples_that_cannot_be_had_are_refused_before_play(tmp_path, out, options, cause):
    with pytest.raises(UserError, match=cause):
        play(out, config_for(write_levels(tmp_path / "rooms", 3), **options))
    assert not out.exists()


def test_in_a_loop_of_ones_own_an_example_cannot_be_played_or_forgotten():
    levels = [make_level(name=f"room{n}", views=n + 3) for n in range(3)]
    shots = Shots(levels, 2)
    free, *taken = sorted(levels, key=shots.is_held_apart)
    for level in (taken[0], taken[1].model_copy(update={"id": "copy", "family": "copy"})):
        with pytest.raises(UserError, match="cannot be played"):
            shots.for_level(level)
    agent = make_agent("multi-image", ScriptedModel(lambda images, text: "2536"), shots=2)
    env = EscapeRoomEnv(levels=[free], image_size=32)
    with pytest.raises(UserError, match="the agent has 0 examples"):
        play_episode(env, agent, 0)
    agent.examples = shots.for_level(free)
    assert play_episode(env, agent, 0).strict
    assert agent.model.requests[0][0][:3] == ["example 1 scene3", "example 2 scene3", "scene1"]
