import sys

import pytest
import torch

from agents.backends.base import Decoding
from agents.backends.local import LocalBackend
from agents.backends.local.files import find_model
from agents.tuning import lora
from agents.tuning.examples import Example
from agents.tuning.learner import Learner
from agents.tuning.lora import Hardware
from agents.tuning.settings import TuneSettings
from levels import UserError
from tests.local.tiny import encoder_calls, image, record_calls

EXAMPLES = [
    Example(f"room{n}", ["scene1:", image(n)], "Code?", code) for n, code in enumerate("47")
]


def learner_of(model, features=None, dtype="float32", rank=4):
    hardware = Hardware.choose("cpu", dtype, None)
    return Learner(find_model(str(model)), hardware, TuneSettings(rank=rank), features)


def backend_of(learner, model, folder, **options):
    for name, content in learner.adapter_files().items():
        (folder / name).write_bytes(content)
    return LocalBackend(model, device="cpu", adapter=folder, **options)


@pytest.mark.parametrize("kind", ["idefics3", "llava"])
def test_it_learns_to_answer_from_the_image_and_to_stop(tiny, tmp_path, kind):
    learner = learner_of(tiny(kind))
    assert learner.assess(EXAMPLES)[1] == 0
    for _ in range(40):
        learner.learn(EXAMPLES, 0.01)
    assert learner.assess(EXAMPLES)[1] == 1
    backend = backend_of(learner, tiny(kind), tmp_path)
    replies = [backend.generate(e.context, [e.prompt], Decoding())[0] for e in EXAMPLES]
    assert [(reply.text, reply.finish) for reply in replies] == [(" 4", "stop"), (" 7", "stop")]
    trained = [name for name, w in learner.model.named_parameters() if w.requires_grad]
    assert len(trained) == 2 * 7 * 2  # Layers, projections, and LoRA's two matrices.
    assert not any("vision" in name for name in trained)


@pytest.mark.parametrize("kind", ["qwen3_vl", "qwen3_5", "gemma3"])
def test_other_families_play_as_they_were_trained(tiny, tmp_path, kind):
    learner, example = learner_of(tiny(kind)), EXAMPLES[0]
    before = learner.learn([example], 0.01)
    assert learner.learn([example], 0.01) < before
    logits, reply = learner._predict(*learner.passes(example))
    closing = "\n</think>\n\n" if kind == "qwen3_5" else ""
    assert learner.inputs.template.tokens.decode(reply.tolist()) == f"{closing}4"
    backend = backend_of(learner, tiny(kind), tmp_path)
    ((score,),) = backend.score(example.context, [example.prompt], ["4"])
    assert score == pytest.approx(logits[-2].log_softmax(-1)[reply[-2]].item(), abs=1e-3)


def test_the_loss_is_on_the_reply_alone(tiny):
    learner, example = learner_of(tiny()), EXAMPLES[0]
    logits, reply = learner._predict(*learner.passes(example))
    assert reply.tolist() == [*learner.inputs.reply_ids("4"), 0]
    ((score,),) = LocalBackend(tiny()).score(example.context, [example.prompt], ["4"])
    stop = logits[-1].log_softmax(-1)[0].item()
    assert learner.learn([example], 0.01) == pytest.approx(-(score + stop) / 3, abs=1e-3)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_an_image_is_encoded_once_for_all_epochs_and_for_play(tiny, tmp_path, dtype):
    model, state = tiny(), torch.get_rng_state()
    learner = learner_of(model, tmp_path / "features", dtype)
    encoded = record_calls(learner.model.model.vision_model, "pixel_values")
    for _ in range(3):
        learner.learn(EXAMPLES, 0.01)
    assert len(encoded) == 2
    assert torch.equal(state, torch.get_rng_state())
    backend = backend_of(
        learner, tiny(), tmp_path, dtype=dtype, feature_cache=tmp_path / "features"
    )
    encoded = encoder_calls(backend)
    stored = backend._loaded().inputs.encoder.features(image(0))
    assert encoded == []
    fresh = LocalBackend(tiny(), dtype=dtype)._loaded().inputs.encoder.features(image(0))
    assert torch.equal(stored, fresh)


def test_an_example_that_does_not_fit_is_named(tiny):
    with pytest.raises(UserError, match=r"long room comes to 20\d\d tokens.* takes 2048"):
        learner_of(tiny()).learn([Example("long room", [], "?" * 2048, "1")], 0.01)


def test_a_loss_that_is_no_number_stops_training(tiny):
    learner = learner_of(tiny())
    learner.model.lm_head.weight.data.fill_(torch.nan)
    with pytest.raises(UserError, match="diverged"):
        learner.learn(EXAMPLES, 0.01)


def test_qlora_is_chosen_where_cuda_and_bitsandbytes_are(monkeypatch):
    assert not Hardware.choose("cpu", None, None).qlora
    monkeypatch.setattr(lora, "pick_device", lambda _: torch.device("cuda"))
    monkeypatch.setitem(sys.modules, "bitsandbytes", None)
    assert not Hardware.choose(None, "bfloat16", None).qlora
    with pytest.raises(UserError, match="pip install bitsandbytes"):
        Hardware.choose(None, "bfloat16", True)
    monkeypatch.setattr(lora, "find_spec", lambda _: True)
    assert [Hardware.choose(None, "bfloat16", q).qlora for q in (None, False)] == [True, False]


@pytest.mark.real_model
def test_a_few_steps_change_what_the_real_model_says(tmp_path):
    model = "HuggingFaceTB/SmolVLM-256M-Instruct"
    learner, example = learner_of(model), Example("room", [image(0)], "Code?", "<ans>47</ans>")
    for _ in range(10):
        learner.learn([example], 0.002)
    (reply,) = backend_of(learner, model, tmp_path).generate(
        example.context, [example.prompt], Decoding(max_tokens=12)
    )
    assert (reply.text, reply.finish) == (" <ans>47</ans>", "stop")
