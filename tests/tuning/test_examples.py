"""What is taught is what is asked in play, and earns full marks."""

import random

import pytest

from agents import Backend, ModelInfo, Reply, make_agent
from agents.tuning.course import Course
from agents.tuning.examples import Teacher
from agents.tuning.pool import DistractorPool
from agents.tuning.settings import TuneSettings
from escape_env.env import EscapeRoomEnv
from escape_env.scoring import score_reply
from escape_eval.episode import play_episode
from levels import LevelError, load_suite, suite_names
from tests.tuning.helpers import COLOURS

SETTINGS = TuneSettings(image_size=32)


def plain(context):
    return tuple(part if isinstance(part, str) else part.digest for part in context)


class Taught(Backend):
    """Knows the examples by heart, and nothing else."""

    info = ModelInfo(name="taught")

    def __init__(self, examples):
        self.replies = {(plain(e.context), e.prompt): e.reply for e in examples}

    def generate(self, context, prompts, decoding):
        return [Reply(text=self.replies.get((plain(context), prompt), "")) for prompt in prompts]


@pytest.mark.parametrize("style", ["direct", "steps", "diacot"])
@pytest.mark.parametrize("suite", suite_names())
def test_a_model_that_learnt_its_examples_wins_every_level(suite, style):
    levels = load_suite(suite, "train", 3)[:]
    env = EscapeRoomEnv(levels=levels, image_size=32)
    for index, level in enumerate(levels):
        model = Taught(Teacher(SETTINGS, style).examples(level))
        name = "multi-image" if level.is_single_question else "conformal"
        episode = play_episode(env, make_agent(name, model, style=style), index)
        assert (episode.error, episode.strict) == (None, 1)


def test_key_steps_come_before_the_answer():
    level = load_suite(COLOURS, "train")[0]
    solution = level.exit.solution
    (direct,), (steps,) = (
        Teacher(SETTINGS, style).examples(level) for style in ("direct", "steps")
    )
    assert direct.reply == solution.answer
    assert steps.reply.startswith(solution.paths[0][0].text)
    assert steps.reply.endswith(f"{solution.paths[0][-1].text} <ans>{solution.answer}</ans>")


def test_all_prompts_are_those_of_the_conformal_agent():
    levels = load_suite("starter", "train", 1)
    settings = TuneSettings(image_size=32, all_prompts=True, epochs=30, batch_size=30)
    env = EscapeRoomEnv(levels=levels, image_size=32)
    *_, asked = play_episode(env, make_agent("conformal", Taught([]), reask=False), 0).calls
    assert {e.prompt for e in Course(levels, [], settings).batch(0)} == set(asked.prompts)


def test_each_epoch_has_each_level_once_and_styles_take_turns():
    levels = load_suite("starter", "train", 5)[:]
    settings = TuneSettings(image_size=32, styles=("direct", "steps"), epochs=2, batch_size=3)
    course = Course(levels, [], settings)
    taught = [(e.level, "<ans>" in e.reply) for n in range(course.steps) for e in course.batch(n)]
    assert sorted(taught) == [(level.id, steps) for level in levels for steps in (False, True)]
    assert len({level for level, _ in taught[:5]}) == 5
    assert [level for level, _ in taught[:5]] != [level for level, _ in taught[5:]]


def test_a_pool_keeps_the_evidence_and_bounds_the_other_pictures():
    levels = load_suite(COLOURS, "train", 12)[:]
    pool, others = DistractorPool(levels, 2), set()
    for level in levels:
        mixed = pool.refurnish(level, random.Random(level.id))
        (evidence,) = level.exit.solution.evidence
        assert [view.name for view in mixed.views] == [view.name for view in level.views]
        assert all(mixed.view(name) == level.view(name) for name in evidence)
        assert mixed.views[0].label == "room"
        others |= {view.picture for view in mixed.views if view.name not in evidence}
        (example,) = Teacher(SETTINGS, "steps").examples(mixed)
        assert score_reply(example.reply, level.exit.question, level.exit.solution).strict
    assert len(others) == 2 * 3


def test_a_pool_is_refused_where_other_views_matter():
    with pytest.raises(LevelError, match="password and sequence"):
        DistractorPool(load_suite("cvqa", "train", 2), 1)


@pytest.mark.parametrize("steps", [1, 2, 40, 1000])
def test_the_learning_rate_rises_to_its_peak_and_no_step_is_wasted(steps):
    rates = [SETTINGS.rate(step, steps) for step in range(steps)]
    peak = rates.index(SETTINGS.learning_rate)
    assert min(rates) > 0
    assert (rates[:peak], rates[peak:]) == (sorted(rates[:peak]), sorted(rates[peak:])[::-1])
