import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.chat.written import written_action
from escape_env import EscapeRoomEnv
from escape_env.actions import Refused, spell
from tests.zoomable import far_room


def info_of():
    _, info = EscapeRoomEnv(levels=[far_room()], image_size=32).reset(seed=0)
    return info | {
        "labels": ("room", "desk", "", ""),
        "inventory": ("red key",),
        "items": ("coin",),
    }


INFO = info_of()


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("inspect scene2", "inspect scene2"),
        ("inspect scene99", "inspect scene99"),
        ("Inspect Scene 2.", "inspect Scene 2."),
        ("Action: inspect scene2", "inspect scene2"),
        ("I could answer 1111, but no.\n\n**Action:** `inspect scene2`", "inspect scene2"),
        ("The desk has a note. Action: inspect scene2 (desk) to read it", "inspect scene2"),
        ("### Action:\ninspect scene2", "inspect scene2"),
        ("Thought: look.\nAction: inspect\nAction Input: scene2", "inspect scene2"),
        ('Action: inspect\nAction Input: {"scene": "scene2"}', "inspect scene2"),
        ("Action: inspect scene2\nObservation: 1234\nAction: answer 1234", "inspect scene2"),
        ("Observation: a desk.\nAction: inspect desk", "inspect desk"),
        ("Use the legend on the wall.\nTake a closer look.\ninspect scene3", "inspect scene3"),
        ("There is a note. I will inspect the desk next.", "inspect the desk"),
        ("Let me zoom in on 10 20 300 400.", "zoom 10 20 300 400."),
        ('inspect(scene="scene2")', "inspect scene2"),
        ("Hm.\n```python\nzoom(box=[1, 2, 30, 40])\n```", "zoom [1, 2, 30, 40]"),
        ("Action: zoom(1, 2, 30, 40)", "zoom 1, 2, 30, 40"),
        ("Action: click y=20, x=10", "click 10 20"),
        ("Action: click at (10, 20)", "click (10, 20)"),
        ("click(10, 20)", "click 10 20"),
        ('Action: use("red key", "door")', "use red key on door"),
        ("Action: abstain()", "abstain"),
        ('{"action": "inspect", "scene": "scene2"}', "inspect scene2"),
        ('{"thought": "hm", "action": "inspect scene2"}', "inspect scene2"),
        ('Action:\n```json\n{"action": "answer", "action_input": "0012"}\n```', "answer 0012"),
        (
            '<tool_call>\n{"name": "click", "arguments": {"x": 1, "y": 2}}\n</tool_call>',
            "click 1 2",
        ),
        (
            '{"function": {"name": "inspect", "arguments": "{\\"scene\\": \\"desk\\"}"}}',
            "inspect desk",
        ),
        ('{"answer": "2536"}', "answer 2536"),
        (
            "<function=inspect>\n<parameter=scene>\nscene2\n</parameter>\n</function>",
            "inspect scene2",
        ),
        ("<action>take coin</action>", "take coin"),
        ("So <answer>2536</answer>", "answer 2536"),
        ("2 and 5, then 3 and 6.\nFinal answer: 2536", "answer 2536"),
        ("The 4-digit code is 1234.", "answer 1234"),
        ("It adds up. The answer is 2536.", "answer 2536."),
        ("Action: inspect scene2\nAction: inspect Scene 2", "inspect Scene 2"),
    ],
)
def test_actions_are_read_as_models_write_them(text, action):
    assert spell(written_action(text, INFO)) == action


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No action"),
        ("The note says 2536, but there may be more.", "No action"),
        ("Use the legend on the wall to decode it.", "No action"),
        ("Answer the question by looking around.", "No action"),
        ("The code is 2536, unless the note is old.", "No action"),
        ("The crossed-out code is 2536.", "No action"),
        ("The code is hidden.", "No action"),
        ("Should I inspect scene2?", "No action"),
        ("I will not inspect scene2.", "No action"),
        ("Maybe the answer is 2536. I am not sure.", "No action"),
        ('{"name": "desk", "colour": "red"}', "No action"),
        ("Action: inspect scene2\nAction: answer 1234", "several"),
        ("inspect scene2\ninspect scene3", "several"),
        ("Action: answer TEXT", "Fill in"),
        ("Action: dance", "not an action"),
        ('{"name": "dance", "arguments": {}}', "no tool"),
        ('{"a":' * 9000, "No action"),
    ],
    ids=lambda text: text[:30],
)
def test_nothing_is_guessed(text, cause):
    with pytest.raises(Refused, match=cause):
        written_action(text, INFO)


PIECES = ["Action:", "zoom", "answer", "use", " on ", "(", ")", "\n", " ", "1", ",", "=", "{", "}"]
PIECES += ['"action"', '"name"', '"args"', ":", '"', "<action>", "</action>", "null", "İ", "[", "]"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_an_action_or_a_reason(text):
    try:
        assert spell(written_action(text, INFO))
    except Refused as refusal:
        assert str(refusal)
