"""Each vision family answers as stock transformers does, with less work."""

import numpy as np
import pytest
import torch

from agents.backends.base import Decoding, ModelError, Turn
from agents.backends.local import LocalBackend
from tests.local.families import BUILDERS, FAMILIES
from tests.local.stock import assert_as_stock
from tests.local.tiny import PROMPTS, assert_same_replies, image, scenes

SHORT = Decoding(max_tokens=4)
UNTILED = {
    "internvl": {"crop_to_patches": False},
    "internvl_longrope": {"crop_to_patches": False},
    "smolvlm": {"do_image_splitting": False, "do_resize": False},
}


def load(tiny, kind, **options):
    direct = {"enable_thinking": False} if kind.startswith("qwen3_5") else {}
    return LocalBackend(tiny(kind), device="cpu", **direct | options)


def watch(backend):
    """Lists that grow with each image encoded, and with the tokens of each pass of the decoder."""
    core, encoded = backend._loaded().model.model, []
    tower = next(m for name, m in core.named_children() if name.startswith("vis"))
    tower.register_forward_hook(lambda *_: encoded.append(1))
    read = []
    decoder = getattr(core, "language_model", None) or core.text_model
    decoder.norm.register_forward_pre_hook(lambda _, args: read.append(args[0].shape[-2]))
    return encoded, read


@pytest.mark.parametrize("kind", BUILDERS)
def test_replies_are_those_of_stock_transformers(tiny, kind):
    backend, arguments = load(tiny, kind), UNTILED.get(kind, {})
    odd = image(7) if kind == "smolvlm" else image(7, 48, 96)
    for context in (scenes(2), [*scenes(2), "A long note. " * 12, odd], []):
        replies = backend.generate(context, PROMPTS[:2], SHORT)
        assert_as_stock(replies[1], tiny(kind), [Turn.user(*context, PROMPTS[1])], **arguments)


@pytest.mark.parametrize("kind", FAMILIES)
def test_a_conversation_reads_only_what_is_new(tiny, kind):
    backend = load(tiny, kind)
    encoded, read = watch(backend)
    turns, steps = [Turn.system("Escape.")], []
    for step in range(4):
        turns.append(Turn.user(image(step), f"view {step}"))
        read.clear()
        (reply,) = backend.converse(turns, (), SHORT)
        steps.append(sum(read) - reply.completion_tokens)
        turns.append(Turn.assistant("Go on."))
    assert len(encoded) == 4
    assert steps[3] == pytest.approx(steps[1], abs=1)
    assert_as_stock(reply, tiny(kind), turns[:-1], **UNTILED.get(kind, {}))


@pytest.mark.parametrize("kind", FAMILIES)
def test_prompts_share_images_and_context_and_keep_their_answers(tiny, kind):
    shared, whole = load(tiny, kind), load(tiny, kind, share_prefix=False)
    (encoded, read), (encoded_whole, read_whole) = watch(shared), watch(whole)
    for views in (1, 2, 3):
        scores = [b.score(scenes(views), PROMPTS, ["0", "12", "131"]) for b in (shared, whole)]
        np.testing.assert_allclose(*scores, atol=1e-3)
    assert len(encoded) == len(encoded_whole) == 3
    assert sum(read) < 0.6 * sum(read_whole)
    sampled = Decoding(max_tokens=3, temperature=1, samples=3)
    assert_same_replies(*(b.generate(scenes(3), PROMPTS[:1], sampled) for b in (shared, whole)))


@pytest.mark.parametrize("kind", ["qwen3_vl", "qwen3_5", "gemma3"])
def test_results_do_not_depend_on_what_the_caches_hold(tiny, tmp_path, kind):
    warm = load(tiny, kind, feature_cache=tmp_path)
    found = [warm.generate(scenes(views), PROMPTS[:1], SHORT) for views in (1, 4, 3)][-1]
    forgetful = load(tiny, kind, feature_cache=tmp_path, prefix_cache_mib=0)
    encoded, _ = watch(forgetful)
    assert forgetful.generate(scenes(3), PROMPTS[:1], SHORT) == found
    assert encoded == []


def test_kept_prefixes_grow_linearly_and_a_long_one_keeps_its_start(tiny):
    backend = load(tiny, "qwen3_vl")
    kept, (_, read) = backend._loaded()._caches._kept, watch(backend)
    sizes = []
    for views in range(1, 5):
        backend.score(scenes(views), ["?"], ["0"])
        sizes.append(kept.used_bytes)
    assert len(set(np.diff(sizes))) == 1
    kept.max_bytes = sizes[-1]
    backend.score(scenes(6), ["?"], ["0"])
    read.clear()
    backend.score(scenes(4), ["?"], ["0"])
    assert sum(read) < 20


@pytest.mark.parametrize(("kind", "encodings"), [("internvl_longrope", 3), ("llava_next", 2)])
def test_where_the_cache_cannot_be_shared_images_still_are(tiny, kind, encodings):
    backend = load(tiny, kind)
    encoded, _ = watch(backend)
    for views in (2, 3):
        backend.score(scenes(views), PROMPTS, ["0"])
    assert backend._loaded()._caches is None
    assert len(encoded) == encodings


@pytest.mark.parametrize("kind", ["internvl", "llava_onevision"])
def test_an_untiled_image_takes_the_same_tokens_at_any_size_and_in_any_company(tiny, kind):
    backend = load(tiny, kind)
    contexts = [], [image(0, 32, 32)], [image(0)], [image(0), image(1)]
    none, small, large, two = (len(backend._loaded().inputs.request(c, "?").ids) for c in contexts)
    assert small - none == large - none == two - large
    assert backend.info.settings["tiling"] is False


@pytest.mark.parametrize(
    ("kind", "options", "arguments"),
    [
        ("internvl", {"tiling": True}, {}),
        ("llava_onevision", {"tiling": True}, {}),
        ("smolvlm", {"tiling": True}, {}),
        ("llava_next", {}, {}),
        ("gemma3", {}, {"do_pan_and_scan": True, "pan_and_scan_min_crop_size": 16}),
    ],
)
def test_tiling_is_recorded_and_is_the_stock_processors(tiny, kind, options, arguments):
    backend, picture = load(tiny, kind, processor_kwargs=arguments, **options), image(0, 48, 96)
    (reply,) = backend.generate([picture], ["?"], SHORT)
    assert backend.info.settings["tiling"] is True
    assert_as_stock(reply, tiny(kind), [Turn.user(picture, "?")], **arguments)


def test_max_pixels_shrinks_images_and_is_recorded_and_told(tiny, tmp_path, caplog):
    usual = load(tiny, "qwen3_vl", feature_cache=tmp_path)
    small = load(tiny, "qwen3_vl", feature_cache=tmp_path, max_pixels=32 * 32)
    (before,) = usual.generate([image(0)], ["?"], SHORT)
    assert not caplog.messages
    after, _ = small.generate([image(0)], ["?", "!"], SHORT)
    assert before.prompt_tokens - after.prompt_tokens == 16 - 4
    assert small.info.settings["processor_kwargs"] == {"max_pixels": 1024}
    (warning,) = caplog.messages
    assert "64 x 64 px image to the area of a 32 px square" in warning


def test_an_image_that_the_processor_refuses_fails_only_its_call(tiny):
    with pytest.raises(ModelError, match=r"refuses an image.*aspect ratio"):
        load(tiny, "qwen3_vl").generate([image(0, 1, 900)], ["?"], SHORT)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_confidences_are_computed_in_float32(tiny, dtype):
    backend = load(tiny, "qwen2_5_vl", dtype=dtype)
    model, hidden = backend._loaded().model, []
    model.lm_head.register_forward_pre_hook(lambda _, args: hidden.append(args[0][0, -1]))
    scores = backend.score([image(0)], ["?"], list("0123456789"))
    exact = (model.lm_head.weight.double() @ hidden[-1].double()).log_softmax(-1)
    digits = [backend._loaded().inputs.reply_ids(digit)[0] for digit in "0123456789"]
    assert hidden[-1].dtype == getattr(torch, dtype)
    assert scores[0] == pytest.approx(exact[digits].tolist(), abs=1e-5)
