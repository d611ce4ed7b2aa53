"""Random checkpoints of the vision families, with their real model and processor classes.

The tokenizer is over bytes, with each family's control tokens. The templates are ours, and keep
what matters of each family's: its marks, which roles it takes, and where it puts images.
"""

import torch
import transformers as hf

from tests.local.tiny import LAYERS, TEXT, byte_tokenizer, save_random

CHATML = ["<|im_end|>", "<|im_start|>"]
QWEN = [*CHATML, "<|image_pad|>", "<|video_pad|>", "<|vision_start|>", "<|vision_end|>"]
QWEN_IDS = {"image_token_id": 2, "video_token_id": 3}
QWEN_IDS |= {"vision_start_token_id": 4, "vision_end_token_id": 5}
QWEN_WORDS = ["<think>", "</think>", "<tool_call>", "</tool_call>"]
VOCABULARY = {"vocab_size": 272}
TILE = {"height": 32, "width": 32}
GRIDS = [[32, 32], [32, 64], [64, 32], [64, 64]]
SIGLIP = LAYERS | {"model_type": "siglip_vision_model", "image_size": 32, "patch_size": 8}


def parts(image):
    return (
        "{% if m.content is string %}{{ m.content }}{% else %}{% for p in m.content %}"
        f"{{{{ p.text if p.type == 'text' else '{image}' }}}}{{% endfor %}}{{% endif %}}"
    )


def chatml(content, before="", opening=""):
    return (
        before + "{% for m in messages %}<|im_start|>{{ m.role + '\n' }}" + content + "<|im_end|>\n"
        "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n"
        + opening
        + "{% endif %}"
    )


QWEN_PARTS = parts("<|vision_start|><|image_pad|><|vision_end|>")
TOOLS = "{% if tools %}<|im_start|>system\n{{ tools | tojson }}<|im_end|>\n{% endif %}"
JSON_CALLS = (
    "{% for c in m.tool_calls %}<tool_call>{{ c.function | tojson }}</tool_call>{% endfor %}"
)
XML_CALLS = (
    "{% for c in m.tool_calls %}<tool_call><function={{ c.function.name }}>"
    "{% for key, value in c.function.arguments | items %}<parameter={{ key }}>{{ value }}"
    "</parameter>{% endfor %}</function></tool_call>{% endfor %}"
)
THINK = "{{ '<think>\n\n</think>\n\n' if enable_thinking is false else '<think>\n' }}"
IMAGES_FIRST = (
    "{% for p in m.content | selectattr('type', 'equalto', 'image') %}<image>{% endfor %}"
    "{% for p in m.content | selectattr('type', 'equalto', 'text') %}{{ p.text }}{% endfor %}"
)
ALTERNATING = (
    "<bos>{% set first = 1 if messages[0].role == 'system' else 0 %}{% for m in messages[first:] %}"
    "{% if (m.role == 'user') != (loop.index is odd) %}"
    "{{ raise_exception('roles must alternate') }}{% endif %}"
    "<start_of_turn>{{ 'user\n' if m.role == 'user' else 'model\n' }}"
    "{% if first and loop.first %}{{ messages[0].content[0].text + '\n\n' }}{% endif %}"
    + parts("<start_of_image>")
    + "<end_of_turn>\n{% endfor %}{% if add_generation_prompt %}<start_of_turn>model\n{% endif %}"
)


def mrope(sections, **more):
    return {"rope_parameters": {"rope_theta": 1e4, "mrope_section": sections, **more}}


def qwen_processor(kind, video, template, patch, merges=()):
    size = {"shortest_edge": 4 * patch**2, "longest_edge": 2**20}
    return kind(
        hf.Qwen2VLImageProcessor(patch_size=patch, size=size),
        byte_tokenizer(QWEN, QWEN_WORDS, merges),
        video(),
        chat_template=template,
    )


def qwen2_5_vl():
    vision = {"depth": 2, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2}
    vision |= {"patch_size": 8, "out_hidden_size": 32, "fullatt_block_indexes": [1]}
    config = hf.Qwen2_5_VLConfig(
        text_config=TEXT | VOCABULARY | mrope([2, 1, 1]),
        vision_config=vision | {"window_size": 32, "initializer_range": 0.3},
        **QWEN_IDS,
    )
    kinds = hf.Qwen2_5_VLProcessor, hf.Qwen2VLVideoProcessor
    return config, qwen_processor(*kinds, chatml(QWEN_PARTS), 8)


def qwen3_vision(**changes):
    vision = {"depth": 2, "hidden_size": 32, "intermediate_size": 64, "num_heads": 2}
    vision |= {"patch_size": 8, "out_hidden_size": 32, "num_position_embeddings": 16}
    return vision | {"initializer_range": 0.3} | changes


def qwen3_vl(text=(), vision=(), merges=()):
    config = hf.Qwen3VLConfig(
        text_config=TEXT | VOCABULARY | {"head_dim": 16} | mrope([4, 2, 2]) | dict(text),
        vision_config=qwen3_vision(deepstack_visual_indexes=[0]) | dict(vision),
        tie_word_embeddings=True,
        **QWEN_IDS,
    )
    kinds = hf.Qwen3VLProcessor, hf.Qwen3VLVideoProcessor
    template = chatml(QWEN_PARTS + JSON_CALLS, TOOLS)
    return config, qwen_processor(*kinds, template, config.vision_config.patch_size, merges)


def qwen3_5():
    text = {"head_dim": 32, "layer_types": ["linear_attention", "full_attention"]}
    text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8}
    text |= {"linear_num_key_heads": 2, "linear_num_value_heads": 4}
    config = hf.Qwen3_5Config(
        text_config=TEXT | VOCABULARY | text | mrope([2, 1, 1], partial_rotary_factor=0.25),
        vision_config=qwen3_vision(),
        **QWEN_IDS,
    )
    kinds = hf.Qwen3VLProcessor, hf.Qwen3VLVideoProcessor
    return config, qwen_processor(*kinds, chatml(QWEN_PARTS + XML_CALLS, TOOLS, THINK), 8)


def gemma3(text=(), vision=(), tokens=4, merges=()):
    names = {"image_token": "<image_soft_token>"}
    names |= {"boi_token": "<start_of_image>", "eoi_token": "<end_of_image>"}
    special = ["<end_of_turn>", *names.values(), "<start_of_turn>", "<bos>"]
    own = {"head_dim": 16, "sliding_window": 24, "query_pre_attn_scalar": 16}
    own |= {"layer_types": ["sliding_attention", "full_attention"]}
    config = hf.Gemma3Config(
        text_config=TEXT | VOCABULARY | own | dict(text),
        vision_config=SIGLIP | {"vision_use_head": False} | dict(vision),
        mm_tokens_per_image=tokens,
        image_token_index=1,
        boi_token_index=2,
        eoi_token_index=3,
    )
    side = config.vision_config.image_size
    return config, hf.Gemma3Processor(
        hf.Gemma3ImageProcessor(size={"height": side, "width": side}),
        byte_tokenizer(special, merges=merges, extra_special_tokens=names),
        chat_template=ALTERNATING,
        image_seq_length=tokens,
    )


def internvl(**text):
    names = {"context_image_token": "<IMG_CONTEXT>", "video_token": "<video>"}
    names |= {"start_image_token": "<img>", "end_image_token": "</img>"}
    config = hf.InternVLConfig(
        text_config=TEXT | VOCABULARY | {"model_type": "qwen2"} | text,
        vision_config=LAYERS | {"image_size": [32, 32], "patch_size": [8, 8]},
        image_token_id=2,
        image_seq_length=4,
    )
    return config, hf.InternVLProcessor(
        hf.GotOcr2ImageProcessor(size=TILE),
        byte_tokenizer([*CHATML, *names.values()], extra_special_tokens=names),
        hf.InternVLVideoProcessor(),
        image_seq_length=4,
        chat_template=chatml(parts("<IMG_CONTEXT>\n")),
    )


def internvl_longrope():
    """Its rotation changes once a sequence passes 64 tokens, so a prefix cannot be kept."""
    rope = {"rope_type": "longrope", "rope_theta": 1e4, "original_max_position_embeddings": 64}
    rope |= {"factor": 32.0, "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    return internvl(rope_parameters=rope)


def llava_onevision():
    config = hf.LlavaOnevisionConfig(
        text_config=TEXT | VOCABULARY | {"model_type": "qwen2"},
        vision_config=SIGLIP | {"vision_use_head": False},
        image_token_index=2,
        video_token_index=3,
        image_grid_pinpoints=GRIDS,
    )
    return config, hf.LlavaOnevisionProcessor(
        hf.LlavaOnevisionImageProcessor(size=TILE, image_grid_pinpoints=GRIDS),
        byte_tokenizer([*CHATML, "<image>", "<video>"]),
        hf.LlavaOnevisionVideoProcessor(),
        num_image_tokens=16,
        vision_feature_select_strategy="full",
        chat_template=chatml(IMAGES_FIRST),
    )


def llava_next():
    """A family that the back end has not been told of."""
    config = hf.LlavaNextConfig(
        text_config=TEXT | VOCABULARY,
        vision_config=LAYERS | {"image_size": 32, "patch_size": 8},
        image_token_index=2,
        image_grid_pinpoints=GRIDS,
    )
    size = {"size": {"shortest_edge": 32}, "crop_size": TILE}
    return config, hf.LlavaNextProcessor(
        hf.LlavaNextImageProcessor(**size, image_grid_pinpoints=GRIDS),
        byte_tokenizer([*CHATML, "<image>"]),
        patch_size=8,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=chatml(IMAGES_FIRST),
    )


def smolvlm():
    special = [*CHATML, "<image>", "<fake_token_around_image>", "<global-img>", "<video>"]
    config = hf.SmolVLMConfig(
        text_config=TEXT | VOCABULARY,
        vision_config=LAYERS | {"image_size": 64, "patch_size": 8},
        scale_factor=2,
        image_token_id=2,
        pad_token_id=0,
    )
    sizes = {"size": {"longest_edge": 128}, "max_image_size": {"longest_edge": 64}}
    return config, hf.SmolVLMProcessor(
        hf.SmolVLMImageProcessor(**sizes),
        byte_tokenizer(special),
        hf.SmolVLMVideoProcessor(),
        image_seq_len=16,
        chat_template=chatml(parts("<image>")),
    )


def qwen2_vl():
    vision = {"depth": 2, "embed_dim": 32, "hidden_size": 32, "num_heads": 2, "patch_size": 8}
    text = TEXT | VOCABULARY | mrope([2, 1, 1])
    kinds = hf.Qwen2VLProcessor, hf.Qwen2VLVideoProcessor
    config = hf.Qwen2VLConfig(text_config=text, vision_config=vision, **QWEN_IDS)
    return config, qwen_processor(*kinds, chatml(QWEN_PARTS), 8)


def with_experts(dense, kind):
    config, processor = dense()
    fields = config.to_dict()
    for part in (fields, fields["text_config"], fields["vision_config"]):
        del part["model_type"]
    fields["text_config"] |= {"num_experts": 4, "num_experts_per_tok": 2}
    fields["text_config"] |= {"moe_intermediate_size": 16, "shared_expert_intermediate_size": 16}
    return kind(**fields), processor


def qwen3_vl_moe():
    return with_experts(qwen3_vl, hf.Qwen3VLMoeConfig)


def qwen3_5_moe():
    return with_experts(qwen3_5, hf.Qwen3_5MoeConfig)


_OTHERS = [qwen2_vl, qwen3_vl_moe, qwen3_5_moe, internvl_longrope, llava_next]
_BUILDERS = [qwen2_5_vl, qwen3_vl, qwen3_5, gemma3, internvl, llava_onevision, smolvlm]
FAMILIES = [build.__name__ for build in _BUILDERS]
BUILDERS = {build.__name__: build for build in [*_BUILDERS, *_OTHERS]}


def save_family(kind, folder, seed=0, **sizes):
    torch.manual_seed(seed)
    config, processor = BUILDERS[kind](**sizes)
    processor.save_pretrained(folder)
    model = hf.AutoModelForImageTextToText.from_config(config)
    for weight in model.parameters():
        if weight.ndim > 1 and not weight.any():  # Gemma's projector starts at zero, and blind.
            weight.data.normal_(std=weight.shape[0] ** -0.5)
    return save_random(model, folder)
