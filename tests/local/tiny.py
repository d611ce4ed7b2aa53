"""Tiny random models in real architectures, saved as folders. They need no download."""

import json

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from agents.backends.base import ImagePart

SPECIAL = ["<end>", "<image>", "<fake_token_around_image>", "<global-img>"]
TEMPLATE = (
    "{% for m in messages %}{{ m.role }}: {% if m.content is string %}{{ m.content }}{% else %}"
    "{% for p in m.content %}{{ p.text if p.type == 'text' else '<image>' }}{% endfor %}{% endif %}"
    "<end>{% endfor %}{% if add_generation_prompt %}assistant:{% endif %}"
)
LAYERS = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
LAYERS |= {"intermediate_size": 64, "initializer_range": 0.3}
TEXT = LAYERS | {"vocab_size": 260, "num_key_value_heads": 2, "max_position_embeddings": 2048}
TEXT |= {"eos_token_id": 0, "bos_token_id": 0, "pad_token_id": None}
VISION = LAYERS | {"image_size": 64, "patch_size": 8}
YARN = {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 512}
OWN = {
    "llama-biased": {"attention_bias": True, "mlp_bias": True, "hidden_act": "gelu"},
    "mistral": {"sliding_window": 8},
    "mistral-whole": {"sliding_window": None},
    "qwen2-yarn": {"rope_parameters": YARN | {"rope_theta": 1e4}},
    "qwen3": {"head_dim": 16},
}
PROMPTS = ["What is the code?", "What is on the wall?", "Name it."]


def image(seed, height=64, width=64):
    return ImagePart(np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8))


def scenes(count):
    return [part for n in range(count) for part in (f"scene{n + 1}:", image(n))]


def save(kind, folder, seed=0):
    torch.manual_seed(seed)
    tokenizer = byte_tokenizer(SPECIAL, chat_template=TEMPLATE)
    tokenizer.save_pretrained(folder)
    if kind == "idefics3":
        config = transformers.Idefics3Config(
            text_config=TEXT, vision_config=VISION, scale_factor=2, image_token_id=1, pad_token_id=0
        )
        (folder / "preprocessor_config.json").write_text(json.dumps({"image_mean": [0.5] * 3}))
    elif kind == "llava":
        config = transformers.LlavaConfig(
            text_config=dict(TEXT), vision_config=dict(VISION), image_token_index=1
        )
        transformers.LlavaProcessor(
            transformers.CLIPImageProcessorPil(size={"shortest_edge": 64}, crop_size=64),
            tokenizer,
            patch_size=8,
            vision_feature_select_strategy="default",
            num_additional_image_tokens=1,
            chat_template=TEMPLATE,
        ).save_pretrained(folder)
    else:
        config = transformers.AutoConfig.for_model(kind.split("-")[0], **TEXT, **OWN.get(kind, {}))
    auto = transformers.AutoModelForCausalLM
    if kind in ("idefics3", "llava"):
        auto = transformers.AutoModelForImageTextToText
    return save_random(auto.from_config(config), folder)


def save_random(model, folder):
    for weight in model.parameters():
        if weight.ndim == 1:  # Norms and biases all start alike, which would hide a mix-up.
            weight.data += 0.2 * torch.randn_like(weight)
    model.save_pretrained(folder)
    return folder


def byte_tokenizer(special, words=(), merges=(), **more):
    """The first special token ends a turn. `words` are single tokens that are not special."""
    tokens = [*special, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokens += dict.fromkeys(left + right for left, right in merges)
    core = Tokenizer(models.BPE({token: n for n, token in enumerate(tokens)}, list(merges)))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    core.add_special_tokens(special)
    core.add_tokens(list(words))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token=special[0], **more)


def assert_same_replies(found, expected, tolerance=1e-3):
    assert [(r.text, r.finish) for r in found] == [(r.text, r.finish) for r in expected]
    numbers = [
        [(token.logprob, token.margin) for reply in replies for token in reply.tokens]
        for replies in (found, expected)
    ]
    assert numbers[0]
    np.testing.assert_allclose(*numbers, atol=tolerance)


def record_calls(module, keyword):
    """The shape of one argument in each later call of a torch module."""
    shapes = []
    module.register_forward_pre_hook(
        lambda _module, _args, kwargs: shapes.append(tuple(kwargs[keyword].shape)), with_kwargs=True
    )
    return shapes


def encoder_calls(backend):
    return record_calls(backend._loaded().model.model.vision_model, "pixel_values")


def decoder_calls(backend):
    """How many tokens each later pass of the packed path reads."""
    counts = []
    norm = backend._loaded().model.model.text_model.norm
    norm.register_forward_pre_hook(lambda _module, args: counts.append(len(args[0])))
    return counts
