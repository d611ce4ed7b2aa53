import pytest
import torch

from agents import make_agent
from agents.backends.base import Backend, ModelInfo, Reply
from agents.backends.local.files import find_model
from agents.backends.turns import describe_turns
from agents.tuning.demonstrations import Demonstration, Demonstrator
from agents.tuning.learner import Learner
from agents.tuning.lora import Hardware
from agents.tuning.settings import TuneSettings
from escape_env.env import EscapeRoomEnv
from escape_eval.episode import play_episode
from escape_eval.tuning.shares import Sizes, deal
from levels import load_suite
from levels.errors import UserError
from levels.source import Source
from tests.local.families import save_family
from tests.tuning.helpers import record, tune

SETTINGS = TuneSettings(styles=("search",), image_size=32, rank=2)
LEVEL = load_suite("starter", "train")[2]


class Pupil(Backend):
    """Knows one demonstration by heart, and only the requests that were in it."""

    info = ModelInfo(name="pupil")
    generate = None

    def __init__(self, shown):
        self.left = list(shown.exchanges)

    @property
    def takes_tools(self):
        return bool(self.left[0].tools)

    def converse(self, turns, tools, decoding):
        taught = self.left.pop(0)
        assert (describe_turns(turns), tools) == (describe_turns(taught.turns), taught.tools)
        return [Reply(text=taught.reply.text, tool_calls=taught.reply.tool_calls)]


@pytest.mark.parametrize("takes_tools", [False, True])
@pytest.mark.parametrize(
    "suite", ["scenes,rung=4,places=5,mechanism=written_code", "rooms", "cvqa"]
)
def test_chat_asks_what_was_taught_and_escapes_by_repeating_it(suite, takes_tools):
    level = load_suite(suite, "train")[0]
    (shown,) = Demonstrator(SETTINGS, takes_tools).examples(level)
    assert all(bool(one.reply.tool_calls) == takes_tools for one in shown.exchanges)
    pupil = Pupil(shown)
    episode = play_episode(
        EscapeRoomEnv(levels=[level], image_size=32), make_agent("chat", pupil), 0
    )
    assert (episode.error, episode.strict, pupil.left) == (None, 1, [])


@pytest.mark.parametrize(("family", "passes"), [("smolvlm", 1), ("qwen3_vl", 1), ("qwen3_5", None)])
def test_one_pass_predicts_each_reply_as_its_own_request_would(family, passes, tmp_path):
    files = find_model(str(save_family(family, tmp_path)))
    learner = Learner(files, Hardware.choose("cpu", None, False), SETTINGS, None)
    learner._limit = None
    takes_tools = learner.inputs.template.takes_tools
    (shown,) = Demonstrator(SETTINGS, takes_tools).examples(LEVEL)
    shown = Demonstration(shown.level, shown.exchanges[:2])
    whole = learner.passes(shown)
    assert len(whole) == (passes or 2)
    alone = [learner.passes(Demonstration("", [one]))[0] for one in shown.exchanges]
    with torch.no_grad():
        found, expected = (
            [torch.cat(part) for part in zip(*map(learner._predict, each), strict=True)]
            for each in (whole, alone)
        )
    torch.testing.assert_close(found, expected, atol=2e-3, rtol=0)
    taught = learner.inputs.template.tokens.decode(found[1].tolist())
    assert taught.count("<tool_call>" if takes_tools else "Action: inspect scene") == 2
    assert "Steps left" not in taught


def test_the_command_teaches_chat(tiny, tmp_path, capsys):
    flags = ["--style", "search", "--max-steps", 7, "--learning-rate", 0.01]
    assert tune(tiny("idefics3"), tmp_path, "--suite", "starter", *flags) == 0
    assert "--agent chat" in (said := capsys.readouterr().out) and "--max-steps 7" in said
    kept = record(tmp_path)
    assert kept["reports"][-1]["validation_loss"] < kept["reports"][0]["validation_loss"]
    assert "chat_system" in kept["prompts"]


def test_a_theme_is_held_out():
    source = Source(suite="starter", split="train")
    theme = dict(source.open()[0].tags)["theme"]
    shares = deal(source, Sizes(training=12, validation=3, without=[f"theme={theme}"]))
    levels = [*shares.training, *shares.validation]
    assert len(levels) == 15 and theme not in {dict(level.tags)["theme"] for level in levels}
    with pytest.raises(UserError, match="skips nothing"):
        deal(source, Sizes(training=3, validation=0, without=["theme=kript"]))
    only = Source(suite=f"cpvqa,theme={theme}", split="train")
    with pytest.raises(UserError, match="may leave none"):
        deal(only, Sizes(without=[f"theme={theme}"]))
