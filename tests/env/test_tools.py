import jsonschema
import pytest

from escape_env import EscapeRoomEnv, tool_action, tool_schemas
from escape_env.actions import parse_action
from levels import load_suite
from tests.fakes import make_level
from tests.zoomable import far_room


def functions(level, hints=False, **settings):
    _, info = EscapeRoomEnv(levels=[level], image_size=64, **settings).reset(seed=0)
    return {tool["function"]["name"]: tool["function"] for tool in tool_schemas(info, hints)}


def test_the_tools_are_the_actions_of_the_episode():
    assert list(functions(make_level())) == ["inspect", "answer", "abstain"]
    tools = functions(far_room(), coordinates="pixels")
    assert {name: tool["parameters"]["required"] for name, tool in tools.items()} == {
        "inspect": ["scene"],
        "zoom": ["box"],
        "click": ["x", "y"],
        "answer": ["text"],
        "abstain": [],
    }
    assert "0 to 64" in tools["zoom"]["parameters"]["properties"]["box"]["description"]
    room = functions(load_suite("tests.report.pages:STUDY")[0], hints=True)
    assert list(room) == ["inspect", "take", "use", "combine", "enter", "hint", "abstain"]
    for tool in (tools | room).values():
        jsonschema.Draft202012Validator.check_schema(tool["parameters"])


@pytest.mark.parametrize(
    ("name", "arguments", "action"),
    [
        ("inspect", '{"scene": "scene2", "why": "a note"}', "inspect scene2"),
        ("functions.inspect", {"name": "desk"}, "inspect desk"),
        ("zoom", {"box": [1, 2.5, 3, 4]}, "zoom 1 2.5 3 4"),
        ("zoom", '{"bbox_2d": "[1, 2, 3, 4]"}', "zoom [1, 2, 3, 4]"),
        ("zoom", {"top": 2, "left": 1, "bottom": 4, "right": 3}, "zoom 1 2 3 4"),
        ("click", {"y": 0, "x": 5}, "click 5 0"),
        ("click", {"point": [5, 6]}, "click 5 6"),
        ("answer", '{"text": 1.50}', "answer 1.50"),
        ("answer", {"answer": ["B", "A"]}, "answer B, A"),
        ("enter", {"lock": "safe", "code": "0012"}, "enter 0012 at safe"),
        ("abstain", "", "abstain"),
        ("hint", None, "hint"),
    ],
)
def test_calls_become_actions(name, arguments, action):
    assert tool_action(name, arguments) == action


def test_a_name_may_hold_the_joining_word():
    action = parse_action(tool_action("combine", {"first": "jar", "second": "salt and pepper"}))
    assert action == ("combine", "jar", "salt-and-pepper")


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("dance", "{}", "no tool 'dance'"),
        ("answer", '{"text": "25', "not JSON"),
        ("answer", "[" * 10_000, "not JSON"),
        ("answer", '"2536"', "not a JSON object"),
        ("answer", {"reasoning": "2536 or not"}, "needs the argument 'text'"),
        ("answer", {"text": {"code": 1}}, "takes text"),
        ("click", {"x": 1}, "needs the argument 'y'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_call_that_cannot_be_read_costs_a_step_and_is_explained(name, arguments, cause):
    env = EscapeRoomEnv(levels=[far_room()], image_size=32, max_steps=3)
    env.reset(seed=0)
    info = env.step(tool_action(name, arguments))[4]
    assert info["invalid"] and info["steps_left"] == 2 and cause in info["message"]
