"""The packed path answers as the model's own forward pass does, with less work."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers

from agents.backends.base import ContextOverflow, Decoding, Unsupported
from agents.backends.local import LocalBackend
from agents.backends.local.batching import Batcher
from agents.backends.local.lru import TensorLRU
from agents.backends.local.tokens import Spelling
from tests.local.tiny import (
    PROMPTS,
    assert_same_replies,
    decoder_calls,
    encoder_calls,
    image,
    scenes,
)

SHORT = Decoding(max_tokens=6)
ANSWERS = ["12", "13", "é", "no"]


@pytest.mark.parametrize(
    ("kind", "context", "prompts"),
    [
        ("idefics3", scenes(3), PROMPTS),
        ("idefics3", [image(0, 17, 33), image(1, 300, 90), image(2, 1, 1), "text"], ["", "a", "a"]),
        ("idefics3", ["long " * 60, image(0), "longer " * 50], PROMPTS),
        ("idefics3", [], ["a" * 700, "b" * 700, "c" * 100]),
        ("llama", ["A caption. " * 30], PROMPTS),
        ("llama-biased", ["A caption."], PROMPTS),
        ("mistral-whole", ["A caption."], PROMPTS),
        ("qwen2", ["A caption."], PROMPTS),
        ("qwen2-yarn", ["A caption."], PROMPTS),
        ("qwen3", ["A caption."], PROMPTS),
    ],
)
def test_both_paths_agree(tiny, kind, context, prompts):
    tuned, plain = (LocalBackend(tiny(kind), share_prefix=share) for share in (True, False))
    assert tuned._loaded()._decoder is not None
    assert plain._loaded()._decoder is None
    for decoding in (SHORT, Decoding(max_tokens=4, temperature=1, samples=2, paths=2)):
        assert_same_replies(*(b.generate(context, prompts, decoding) for b in (tuned, plain)))
    scores = [backend.score(context, prompts, ANSWERS) for backend in (tuned, plain)]
    np.testing.assert_allclose(*scores, atol=1e-3)


@pytest.mark.parametrize("kind", ["gpt2", "mistral", "llava"])
def test_other_architectures_answer_as_transformers_does(tiny, kind):
    backend = LocalBackend(tiny(kind), device="cpu")
    context = [image(0), image(1)] if kind == "llava" else []
    (reply,) = backend.generate(context, ["What is it?"], SHORT)
    assert backend._loaded()._decoder is None

    processor = transformers.AutoProcessor.from_pretrained(tiny(kind))
    pictures = {"images": [part.pixels for part in context]} if context else {}
    text = f"user: {'<image>' * len(context)}What is it?<end>assistant:"
    inputs = processor(text=text, return_tensors="pt", **pictures)
    made = backend._loaded().model.generate(
        **inputs, max_new_tokens=6, output_logits=True, return_dict_in_generate=True
    )
    expected = [float(row.log_softmax(-1).max()) for row in made.logits]
    assert [token.logprob for token in reply.tokens] == pytest.approx(expected, abs=1e-4)
    assert reply.text == processor.decode(made.sequences[0, -6:], skip_special_tokens=True)
    assert reply.prompt_tokens == inputs["input_ids"].shape[1]
    assert (reply.finish, reply.completion_tokens) == ("length", 6)


def test_a_step_at_20_views_reads_as_many_tokens_as_one_at_10(tiny):
    backend = LocalBackend(tiny())
    encoded, read = encoder_calls(backend), decoder_calls(backend)
    steps = {}
    for views in range(1, 21):
        read.clear()
        backend.score(scenes(views), PROMPTS, ["0", "1"])
        steps[views] = list(read)
    assert len(encoded) == 20
    assert steps[20] == steps[10]
    assert len(steps[20]) == 2  # The new view, then all prompts together.


@pytest.mark.parametrize(("size", "side"), [((32, 32), 32), ((20, 33), 48), ((900, 70), 64)])
def test_small_images_stay_small(tiny, size, side):
    backend = LocalBackend(tiny())
    encoded = encoder_calls(backend)
    with_image, without = (
        backend.generate(context, ["?"], SHORT)[0] for context in ([image(0, *size)], [])
    )
    assert encoded == [(1, 3, side, side)]
    assert with_image.prompt_tokens - without.prompt_tokens == (side // 16) ** 2 + 3


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_results_do_not_depend_on_what_the_caches_hold(tiny, tmp_path, dtype):
    def ask(backend, views):
        context = ["A long introduction. " * 8, *scenes(views)]
        return backend.generate(context, PROMPTS, SHORT), backend.score(context, PROMPTS, ANSWERS)

    cold = ask(LocalBackend(tiny(), dtype=dtype), 4)
    warm = LocalBackend(tiny(), dtype=dtype, feature_cache=tmp_path)
    warm.generate([*scenes(2)[::-1], image(9)], ["Another room"], SHORT)
    assert [ask(warm, views) for views in (0, 1, 3, 6, 4)][-1] == cold

    resumed = LocalBackend(tiny(), dtype=dtype, feature_cache=tmp_path)
    encoded = encoder_calls(resumed)
    resumed._loaded()._prefixes.max_bytes = 0
    assert ask(resumed, 4) == cold
    assert encoded == []


def test_samples_depend_on_the_seed_and_not_on_other_prompts(tiny):
    backend = LocalBackend(tiny())
    decoding = Decoding(max_tokens=8, temperature=1, samples=3)
    state = torch.get_rng_state()
    backend._loaded()
    together = backend.generate(scenes(1), PROMPTS, decoding)
    assert len({reply.text for reply in together}) == 9
    assert_same_replies(backend.generate(scenes(1), PROMPTS[1:2], decoding), together[3:6])
    reseeded = backend.generate(scenes(1), PROMPTS, decoding.model_copy(update={"seed": 1}))
    # Two seeds may well both stop at once.
    assert not ({r.text for r in reseeded} & {r.text for r in together}) - {""}
    assert torch.equal(state, torch.get_rng_state())


def test_threads_get_the_same_bits(tiny):
    def ask(backend, room):
        return backend.generate([image(room % 3), image(room)], PROMPTS, SHORT)

    alone, shared = LocalBackend(tiny(), device="cpu"), LocalBackend(tiny(), device="cpu")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda room: ask(shared, room), range(8)))
    assert found == [ask(alone, room) for room in range(8)]


def test_episodes_share_forward_passes_and_keep_their_answers(tiny):
    def ask(backend, room):
        return backend.generate([image(room, 32 + 32 * (room % 2), 32)], PROMPTS[room:], SHORT)

    batched, alone = LocalBackend(tiny(), batch_size=8), LocalBackend(tiny(), batch_size=1)
    passes, passes_alone, encoded = *map(decoder_calls, (batched, alone)), encoder_calls(batched)
    engine = batched._loaded()
    stages = [engine.inputs.encoder._encode, engine._decoder.run]
    with ThreadPoolExecutor(3) as pool:
        for stage in stages:
            stage._turn.acquire()
        futures = [pool.submit(ask, batched, room) for room in range(3)]
        for stage in stages:  # Hold each stage until all three episodes wait at it.
            while len(stage._waiting) < 3 and not any(future.done() for future in futures):
                time.sleep(0.001)
            stage._turn.release()
    for room, future in enumerate(futures):
        assert_same_replies(future.result(), ask(alone, room))
    assert sorted(encoded) == [(1, 3, 64, 64), (2, 3, 32, 32)]
    assert len(passes) < len(passes_alone)


def test_a_failed_batch_reaches_each_caller_and_the_next_one_runs():
    batcher = Batcher(lambda jobs: [1 / job for job in jobs], size=4)
    start = threading.Barrier(4)
    with ThreadPoolExecutor(4) as pool:
        futures = [pool.submit(lambda: (start.wait(), batcher(0))) for _ in range(4)]
    assert all(isinstance(future.exception(), ZeroDivisionError) for future in futures)
    assert batcher(4) == 0.25


def test_the_cache_drops_what_was_used_longest_ago():
    cache = TensorLRU(max_bytes=8)
    for key in "abac":
        if cache.get(key) is None:
            cache.put(key, torch.zeros(1))
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]


@pytest.mark.parametrize("share", [True, False])
def test_too_many_tokens_are_refused_before_any_work(tiny, share):
    backend = LocalBackend(tiny(), share_prefix=share)
    used = backend.generate([image(0)], ["?"], SHORT)[0].prompt_tokens
    fits = "?" * (2048 - used - 5)
    assert backend.generate([image(0)], [fits], SHORT)[0].prompt_tokens == 2048 - 6
    encoded = encoder_calls(backend)
    with pytest.raises(ContextOverflow, match=r"takes 2048 tokens.* has 2043"):
        backend.generate([image(1)], ["?", fits + "?"], SHORT)
    with pytest.raises(ContextOverflow):
        backend.score([image(1)], [fits], ["seven!!"])
    assert encoded == []


def test_control_tokens_in_text_stay_text(tiny):
    inputs = LocalBackend(tiny())._loaded().inputs
    plain = inputs.request([image(0)], "?")
    odd = inputs.request(["<ima", "ge> \ud83d", image(0), "<end>"], "<image><global-img>")
    assert [token for token in odd.ids if token < 4] == [token for token in plain.ids if token < 4]


def test_a_character_split_over_tokens_is_whole_in_the_text(tiny):
    inputs = LocalBackend(tiny())._loaded().inputs
    assert Spelling(inputs.template.tokens).pieces(inputs.reply_ids("a€b")) == [
        " ",
        "a",
        "",
        "",
        "€",
        "b",
    ]


def test_a_text_model_refuses_images_without_loading(tiny):
    backend = LocalBackend(tiny("llama"))
    assert not backend.info.sees_images
    with pytest.raises(Unsupported, match="text-only"):
        backend.generate([image(0)], ["?"], SHORT)
    assert backend._engine is None


def test_nothing_asked_gives_nothing(tiny):
    backend = LocalBackend(tiny())
    assert backend.generate([], [], SHORT) == []
    assert backend.score([], ["?"], []) == [[]]
    assert backend.score([], ["?"], [""]) == [[0.0]]
