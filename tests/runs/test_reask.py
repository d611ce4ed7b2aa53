"""Asking once more for an unparsed answer, and counting what is done for a model."""

import shutil

import pytest

from agents import make_agent
from agents.trace import Trace
from escape_env import EscapeRoomEnv
from escape_eval import play_episode
from escape_eval.calibration import load_calibration
from escape_eval.cli import main
from escape_eval.grading.cases import cases_of
from escape_eval.runs import Resources, RunConfig, execute, read_run
from escape_eval.store.summary import Tally
from tests.fakes import ScriptedModel, code_lock, make_level
from tests.runs.helpers import READER, ROOT, SUITE, complaint, logged, read, run

HEDGE = "It is 2536 or 6352."
AGAIN = "Now give your final answer"
ANSWERERS = ["multi-image", "captions", "retrieval", "blind", "conformal", "conformal-paper"]


def wordy(second="2536", **settings):
    return ScriptedModel(lambda _, text: second if AGAIN in text else HEDGE, **settings)


def play(name, model, level=None, **options):
    env = EscapeRoomEnv(levels=[level or make_level()], image_size=32)
    episode = play_episode(env, make_agent(name, model, **options), 0)
    tally = Tally()
    tally.add(episode)
    return episode, tally.figures()


@pytest.mark.parametrize("name", [*ANSWERERS, "memory"])
def test_an_unparsed_reply_is_asked_for_once_more(name):
    episode, figures = play(name, wordy())
    assert (episode.outcome, figures.reasks) == ("correct", 1)
    assert HEDGE in next(call for call in episode.calls if call.purpose == "reask").prompts[0]
    assert HEDGE in next(cases_of(episode)).text

    episode, figures = play(name, wordy("Who knows?"))
    assert (episode.outcome, episode.attempts[0].reply, figures.reasks) == ("unparsed", HEDGE, 1)

    episode, figures = play(name, wordy(), reask=False)
    assert (episode.outcome, figures.reasks) == ("unparsed", 0)


@pytest.mark.parametrize("name", ANSWERERS)
def test_a_wrong_answer_is_not_asked_for_again(name):
    episode, figures = play(name, ScriptedModel(lambda *_: "1111"))
    assert (episode.outcome, figures.reasks) == ("wrong", 0)


def test_a_second_request_that_does_not_fit_leaves_the_first_reply():
    episode, _ = play("blind", wordy(max_text=60))
    assert (episode.error, episode.attempts[0].reply) == (None, HEDGE)


def test_the_stop_rule_never_sees_the_second_reply():
    on, off = (play("conformal", wordy(), reask=reask)[0] for reask in (True, False))
    for ours, theirs in zip(on.steps, off.steps, strict=True):
        seen = [step.trace.assessment.model_dump(exclude={"reply"}) for step in (ours, theirs)]
        assert seen[0] == seen[1]


def test_a_forced_answer_in_a_whole_room_is_asked_for_again():
    locks = (code_lock(name="box"), code_lock(name="door", needs=("box",)))
    room = make_level().model_copy(update={"locks": locks})
    episode, figures = play("conformal", wordy(), room)
    assert (episode.outcome, figures.reasks, figures.commits) == ("correct", 2, 0)


def launch(folder, model, agent="conformal", **fields):
    config = RunConfig(agent=agent, model="x:y", source={"suite": SUITE}, image_size=32, **fields)
    return execute(config, folder, Resources(backends={"x:y": model}))


@pytest.mark.parametrize("reask", [True, False])
def test_a_run_asks_again_if_its_calibration_did(tmp_path, reask):
    first, second = tmp_path / "first", tmp_path / "second"
    launch(first, wordy("1111"), options={"reask": reask}, calibration={"rooms": 9}, episodes=1)
    file = first / "calibration/calibration.json"
    recorded = [room.steps[-1].correct for room in load_calibration(file).rooms]
    assert recorded == [bool(e.strict) for e in read_run(file.parent).episodes()]
    assert any(recorded) == reask
    summary = launch(second, wordy("1111"), calibration={"file": str(file)}, episodes=2)
    assert (summary.reasks, summary.guarantee.holds) == (2 * reask, True)


def test_asking_again_is_part_of_a_run(out, capsys):
    assert run(out, "--model", READER, "--episodes", 1, agent="blind") == 0
    assert run(out, "--model", READER, "--set", "reask=false", agent="blind") == 2
    assert "options.reask was true" in complaint(capsys)


def test_a_version_1_run_resumes_without_asking_again(tmp_path, capsys):
    (stored,) = (ROOT / "tests/samples/grid-v1").glob("conformal*")
    folder = shutil.copytree(stored, tmp_path / "run")
    before = read_run(folder)
    config = before.config.model_copy(update={"episodes": 2})
    execute(config, folder)
    after = read_run(folder)
    assert after.record.identity() == before.record.identity()
    assert after.config.agent_label == before.config.agent_label and len(logged(folder)) == 2
    calibration = "calibration/calibration.json"
    assert "reask" not in read(folder, calibration)["setup"]["options"]


@pytest.mark.parametrize(
    ("name", "options", "scorer", "kind"),
    [
        ("memory", {}, None, "random action"),
        ("memory", {}, lambda *_: -1.0, "likeliest action"),
        ("retrieval", {}, None, "first view"),
        ("conformal", {"order": "model"}, lambda *_: -1.0, "likeliest view"),
        ("conformal-paper", {}, None, "undecided vote"),
    ],
)
def test_every_fallback_is_counted(name, options, scorer, kind):
    episode, figures = play(name, wordy(scorer=scorer), **options)
    steps = [step for step in episode.steps if kind in step.trace.fallbacks]
    assert steps and figures.fallbacks[kind] == len(steps)
    assert figures.fallback_rate >= len(steps) / len(episode.steps)


def test_an_older_log_names_its_fallbacks_in_notes():
    trace = Trace(notes=("example 1: x", "the reply named no action, so one was drawn at random"))
    assert trace.fallback_kinds() == ("random action",)


def test_runs_and_comparisons_warn(tmp_path, caplog, capsys):
    launch(tmp_path / "lost", wordy("Who knows?"), agent="memory", episodes=2)
    assert "not the model's alone" in caplog.text
    launch(tmp_path / "terse", ScriptedModel(lambda *_: "1111"), agent="blind", episodes=2)
    launch(tmp_path / "wordy", wordy("1111"), agent="multi-image", episodes=2)
    for other, warned in (("lost", True), ("wordy", False)):
        assert main(["compare", str(tmp_path / "terse"), str(tmp_path / other)]) == 0
        shown = "".join(capsys.readouterr())
        assert ("different unparsed rates" in shown) == ("random action" in shown) == warned


@pytest.mark.parametrize("name", ["multi-image", "captions", "memory"])
def test_a_reply_too_long_to_submit_is_shortened_once(name):
    huge = "I see a clock. " * 70_000 + "The code is 2536."
    episode, _ = play(name, ScriptedModel(lambda *_: huge), make_level(views=3))
    assert episode.outcome == "correct" and not any(step.invalid for step in episode.steps)
    assert "only its start and end are kept" in episode.steps[-1].trace.notes[0]
    assert len(episode.model_dump_json()) < len(huge)


def test_half_a_surrogate_pair_can_be_logged(tmp_path):
    half = "The code is 1111 " + chr(0xD83D)
    launch(tmp_path / "run", ScriptedModel(lambda *_: half), agent="captions", episodes=1)
    (episode,) = read_run(tmp_path / "run").episodes()
    assert episode.attempts[0].parsed == "1111"
    assert Trace(notes=(half,)).model_dump_json()


@pytest.mark.parametrize(
    ("agent", "option", "limit"),
    [
        ("conformal", "samples=1000000000", "1000"),
        ("blind", "paths=1000000000", "1000"),
        ("blind", "max_tokens=1000000000", "1000000"),
        ("captions", "caption_tokens=1000000000", "1000000"),
        ("memory", f"history={10**30}", "1000000"),
        ("blind", "temperature=1e999", "finite"),
    ],
)
def test_an_option_past_its_limit_is_refused(out, capsys, agent, option, limit):
    assert run(out, "--model", READER, "--set", option, agent=agent) == 2
    assert limit in complaint(capsys) and not out.exists()
