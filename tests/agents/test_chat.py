import json
from itertools import pairwise

import pytest

from agents import ContextOverflow, Reply, ToolCall, make_agent
from agents.backends.turns import describe_turns
from agents.baselines import OracleAgent
from escape_env import EscapeRoomEnv
from escape_env.actions import parse_action
from escape_env.tools import parameters_of
from escape_eval.episode import play_episode
from escape_eval.grading.cases import cases_of
from levels import load_suite, suite_names
from tests.fakes import ScriptedModel
from tests.report.pages import MARKUP, play, report
from tests.runs.helpers import read
from tests.zoomable import far_room


def calls(*pairs):
    made = (ToolCall(name=name, arguments=json.dumps(given), id=name) for name, given in pairs)
    return Reply(text="", tool_calls=tuple(made))


class Talker(ScriptedModel):
    """Gives its replies in order, and the last one for ever."""

    takes_tools = True

    def __init__(self, *replies, most_images=99, most_turns=999):
        super().__init__(None)
        self.replies = list(replies or [MARKUP, calls(("inspect", {"scene": "scene2"})), "abstain"])
        self.limits, self.asked = (most_images, most_turns), []

    def converse(self, turns, tools, decoding):
        if sum(len(turn.images) for turn in turns) > self.limits[0] or len(turns) > self.limits[1]:
            raise ContextOverflow("too much")
        self.asked.append(turns)
        self.tools = [tool["function"]["name"] for tool in tools]
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return [Reply(text=reply) if isinstance(reply, str) else reply]


def chat(model, level=None, options=None, **settings):
    env = EscapeRoomEnv(levels=[level or far_room()], **{"image_size": 32} | settings)
    return play_episode(env, make_agent("chat", model, **options or {}), 0)


def actions(episode):
    return [step.action for step in episode.steps]


def test_the_model_gets_the_goal_the_picture_and_the_tools():
    model = Talker(calls(("zoom", {"box": [0, 0, 500, 500]})), calls(("answer", {"text": "2536"})))
    episode = chat(model)
    assert (actions(episode), episode.strict) == (["zoom 0 0 500 500", "answer 2536"], 1)
    assert model.tools == ["inspect", "zoom", "click", "answer", "abstain"]
    _, goal, _, result = model.asked[-1]
    assert goal.text.startswith("What is the code?") and len(goal.images) == 1
    assert (result.role, result.call_id) == ("tool", "zoom")
    assert result.images[0].name == "scene1 at 0 0 500 500"


@pytest.mark.parametrize("as_tools", [True, False])
@pytest.mark.parametrize("suite", suite_names())
def test_it_can_win_every_suite(suite, as_tools):
    level = load_suite(suite, "train")[0]
    env = EscapeRoomEnv(levels=[level], image_size=32)
    way_out = actions(play_episode(env, OracleAgent(), 0))
    replies = [
        calls((verb, dict(zip(parameters_of(verb), words, strict=False))))
        if as_tools
        else f"Let me think.\nAction: {action}"
        for action in way_out
        for verb, *words in [parse_action(action)]
    ]
    episode = chat(Talker(*replies), level, {"tools": as_tools})
    assert (actions(episode), episode.strict) == (way_out, 1)


def test_a_back_end_with_generate_alone_plays_by_text():
    model = ScriptedModel(
        lambda images, text: "answer 2536" if "scene2" in images else "click 200 200"
    )
    assert actions(chat(model, hints=True)) == ["click 200 200", "answer 2536"]
    assert "zoom LEFT TOP RIGHT BOTTOM" in model.requests[0][1] and "\nhint" in model.requests[0][1]


def test_several_calls_are_played_in_order_and_each_gets_its_result():
    broken = ToolCall(name="zoom", arguments='{"box": [1,', id="zoom")
    first = calls(("inspect", {"scene": "scene2"}), ("dance", {}), ("click", {"x": 9, "y": 9}))
    first = first.model_copy(update={"tool_calls": (*first.tool_calls, broken)})
    model = Talker(first, calls(("answer", {"text": "2536"}), ("abstain", {})))
    episode = chat(model)
    assert [step.invalid for step in episode.steps] == [False, True, True, True, False]
    results = model.asked[1][3:]
    assert [turn.call_id for turn in results] == ["inspect", "dance", "click", "zoom"]
    assert [len(turn.images) for turn in results] == [1, 0, 0, 0]
    assert "no tool 'dance'" in results[1].text and "not JSON" in results[3].text
    assert episode.outcome == "correct"


@pytest.mark.parametrize(
    "reply",
    [
        "A nice room.",
        "",
        Reply(text="Action: answer 25", finish="length"),
        Reply(text="abstain", finish="refusal"),
    ],
)
def test_a_reply_with_no_action_is_sent_back_and_never_replaced(reply):
    model = Talker(reply)
    episode = chat(model, max_steps=3)
    assert [step.invalid for step in episode.steps] == [True] * 3
    assert (episode.outcome, episode.looks, len(model.asked)) == ("timeout", 0, 3)
    assert "Invalid action" in model.asked[1][-1].text and model.asked[1][-2].text


@pytest.mark.parametrize(
    ("reask", "second", "outcome"),
    [(True, "2536", "correct"), (True, "hm", "unparsed"), (False, "2536", "unparsed")],
)
def test_an_unparsed_answer_is_asked_for_once_more(reask, second, outcome):
    model = Talker(*(calls(("answer", {"text": text})) for text in ("the usual", second)))
    episode = chat(model, options={"reask": reask})
    assert (episode.outcome, len(episode.steps)) == (outcome, 1)
    assert [call.purpose for call in episode.calls] == ["chat", "reask"][: 1 + reask]


def test_old_pictures_leave_in_batches_and_turns_stay_the_same_between():
    model = Talker("inspect scene2")
    episode = chat(model, options={"images": 4}, max_steps=9)
    assert [call.images for call in episode.calls] == [1, 2, 3, 4, 2, 3, 4, 2, 3]
    sent = [describe_turns(turns) for turns in model.asked]
    kept = [later[: len(earlier)] == earlier for earlier, later in pairwise(sent)]
    assert kept == [True, True, True, False, True, True, False, True]
    assert model.asked[4][1].text.endswith("[picture removed]")
    assert episode.steps[4].trace.notes == (
        "pictures removed from the context: scene1, scene2, scene2",
    )


def test_a_full_context_loses_pictures_then_exchanges_and_keeps_the_goal():
    model = Talker(calls(("inspect", {"scene": "scene2"})), most_images=2, most_turns=8)
    episode = chat(model, max_steps=12)
    assert episode.outcome == "timeout"
    notes = [note for step in episode.steps for note in step.trace.notes]
    assert notes[0].startswith("context full: pictures") and any("left out" in n for n in notes)
    for turns in model.asked[1:]:
        assert "What is the code?" in turns[1].text and turns[-1].images
        assert [turn.role for turn in turns[2:]] == ["assistant", "tool"] * (len(turns) // 2 - 1)
    assert chat(Talker("inspect scene2", most_turns=3)).error == "too much"


def test_logs_grow_linearly():
    sizes = [
        len(chat(Talker("inspect scene2"), max_steps=n).model_dump_json()) for n in (20, 40, 60)
    ]
    assert sizes[2] - sizes[1] == pytest.approx(sizes[1] - sizes[0], rel=0.02)


def test_a_run_counts_unreadable_actions_and_its_report_shows_the_conversation(tmp_path):
    flags = ["--suite", "tests.zoomable:FAR", "--episodes", 1, "--no-cache"]
    assert play(tmp_path / "run", "chat", "--model", "tests.agents.test_chat:Talker", *flags) == 0
    assert read(tmp_path / "run")["unreadable_actions"] == 1
    (replay,) = report(tmp_path / "run", out=tmp_path / "report.html").replays
    turns = [turn for step in replay["steps"] for turn in step["turns"]]
    roles = ["system", "room", "model", "room", "model", "tool result", "model"]
    assert [turn["role"] for turn in turns] == roles
    assert (turns[2]["text"], turns[4]["calls"]) == (MARKUP, ['inspect({"scene": "scene2"})'])


def test_grades_read_all_that_the_model_said_before_it_answered():
    looking = Reply(text="A note.\nAction: inspect scene2", thinking="Where first?")
    (case,) = cases_of(chat(Talker(looking, calls(("answer", {"text": "2536"})))))
    assert "Where first?\nA note." in case.text and case.text.endswith("2536")
