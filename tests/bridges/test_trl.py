"""The two examples, with real optimiser steps on a tiny random Qwen3-VL."""

import json

import pytest
import torch
import transformers as hf
from trl.chat_template_utils import qwen3_vl_chat_template

from escape_env import EscapeRoomEnv, tool_schemas
from escape_eval.bridges import GrpoRooms
from tests.bridges.helpers import escape, example
from tests.local.families import qwen3_vl
from tests.local.tiny import save_random

QUICK = {"use_cpu": True, "bf16": False, "report_to": "none", "save_strategy": "no"}
QUICK |= {"logging_steps": 1, "gradient_checkpointing": False, "disable_tqdm": True}
CALLS = [
    json.dumps({"name": name, "arguments": arguments})
    for name, arguments in [("inspect", {"scene": "scene6"}), ("answer", {"text": "1234"})]
]
# Whole words as tokens keep the sequences short.
WORDS = ["description", "parameters", "properties", "function", "required", "picture", '"type": "']


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A random model writes no tool call, so the bodies of two are tokens of its vocabulary."""
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("qwen")
    config, processor = qwen3_vl(text={"vocab_size": 288, "max_position_embeddings": 8192})
    processor.chat_template = qwen3_vl_chat_template
    processor.tokenizer.add_tokens([*CALLS, *WORDS])
    processor.tokenizer.pad_token = processor.tokenizer.eos_token
    processor.save_pretrained(folder)
    return str(save_random(hf.AutoModelForImageTextToText.from_config(config), folder))


def logged(trainer, name):
    return [entry[name] for entry in trainer.state.log_history if name in entry]


def test_sft_takes_an_export_unchanged(model, tmp_path):
    rooms = ("--suite", "scenes,rung=1", "--episodes", 1, "--image-size", 32)
    assert escape("export", *rooms, "--out", tmp_path / "data") == 0
    settings = QUICK | {"output_dir": tmp_path / "out", "max_steps": 3, "learning_rate": 0.01}
    trainer = example("sft")(model, str(tmp_path / "data"), **settings)
    first, _, last = logged(trainer, "loss")
    assert last < first
    batch = trainer.data_collator([trainer.train_dataset[0]])
    taught = trainer.processing_class.decode(batch["labels"][batch["labels"] >= 0])
    assert '{"name": "inspect", "arguments": {"scene": "scene5"}}' in taught
    assert "Steps left" not in taught and len(batch["image_grid_thw"]) > 2


def test_grpo_learns_from_rollouts_with_pictures(model, tmp_path):
    words = ["<tool_call>", *CALLS, "</tool_call>"]
    start, *calls, end = hf.AutoTokenizer.from_pretrained(model).convert_tokens_to_ids(words)
    # A reply is one of the two calls, and then ends.
    pairs = [*([start, call] for call in calls), *([call, end] for call in calls), [end, 0]]
    bias = [[[start], 100.0], *([pair, 300.0] for pair in pairs)]
    settings = QUICK | {"output_dir": tmp_path, "max_steps": 2, "learning_rate": 0.01}
    settings |= {"num_generations": 4, "per_device_train_batch_size": 4, "temperature": 5.0}
    settings |= {"max_tool_calling_iterations": 2, "generation_kwargs": {"sequence_bias": bias}}
    trainer = example("grpo")(model, image_size=32, **settings)
    assert min(logged(trainer, "tools/call_frequency")) >= 1
    assert max(logged(trainer, "tools/failure_frequency")) == 0
    assert max(logged(trainer, "reward_std")) > 0, "some looked, at a cost, and some did not"
    assert len({rollout._env.level.id for rollout in trainer.environments}) == 1
    before = hf.AutoModelForImageTextToText.from_pretrained(model).model.visual.state_dict()
    after = trainer.model.model.visual.state_dict()
    assert not before["patch_embed.proj.weight"].equal(after["patch_embed.proj.weight"])


@pytest.mark.parametrize("suite", ["scenes,rung=1", "rooms"])
def test_trl_derives_our_tool_schemas(suite):
    rollout = GrpoRooms(suite, image_size=32, hints=True)()
    ours = tool_schemas(EscapeRoomEnv(suite, image_size=32).reset(seed=0)[1], hints=True)
    names = [tool["function"]["name"] for tool in ours]
    assert {name for name in dir(rollout) if name[0] != "_"} == {*names, "reset", "get_reward"}
    for name, tool in zip(names, ours, strict=True):
        derived, schema = hf.utils.get_json_schema(getattr(rollout, name)), tool["function"]
        derived["function"]["parameters"].setdefault("required", [])
        for limit in ("minItems", "maxItems"):  # A type hint cannot say these.
            schema["parameters"]["properties"].get("box", {}).pop(limit, None)
        assert derived == tool
