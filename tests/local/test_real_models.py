import math

import numpy as np
import pytest
import torch
import transformers
from PIL import Image, ImageDraw, ImageFont

from agents.backends.base import Decoding, ImagePart, Turn
from agents.backends.local import LocalBackend
from tests.local.stock import assert_as_stock, stock
from tests.local.tiny import assert_same_replies

pytestmark = pytest.mark.real_model

VISION = "HuggingFaceTB/SmolVLM-256M-Instruct"
TEXT = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPTS = ["Read the number. Digits only.", "What is the code?"]
SHORT = Decoding(max_tokens=6)


def card(text, size):
    picture = Image.new("RGB", (size, size), "white")
    font = ImageFont.load_default(size // 4)
    ImageDraw.Draw(picture).text((size / 2, size / 2), text, "black", font, anchor="mm")
    return ImagePart(np.array(picture))


CONTEXT = ["scene1:", card("hi", 128), "scene2:", card("2536", 256)]


@pytest.fixture(scope="module")
def tuned():
    return LocalBackend(VISION, device="cpu")


@pytest.fixture(scope="module")
def plain():
    return LocalBackend(VISION, device="cpu", share_prefix=False)


def test_both_paths_read_the_code_alike(tuned, plain):
    replies = tuned.generate(CONTEXT, PROMPTS, SHORT)
    assert (replies[0].text, replies[0].finish) == (" 2536", "stop")
    assert_same_replies(replies, plain.generate(CONTEXT, PROMPTS, SHORT))
    scores = [backend.score(CONTEXT, PROMPTS, ["2536", "The"]) for backend in (tuned, plain)]
    np.testing.assert_allclose(*scores, atol=1e-3)
    assert tuned.info.name == f"hf:{VISION}"
    assert len(tuned.info.revision) == 40


def test_a_score_is_the_probability_of_what_the_model_writes(tuned):
    (reply,) = tuned.generate(CONTEXT, PROMPTS[:1], SHORT)
    ((right, spaced, wrong),) = tuned.score(CONTEXT, PROMPTS[:1], ["2536", " 2536", "2537"])
    assert right == spaced == pytest.approx(sum(t.logprob for t in reply.tokens), abs=1e-3)
    assert math.exp(right) > 0.25 > 10 * math.exp(wrong)


def test_logits_match_the_stock_processor_and_model(tuned, plain):
    picture = CONTEXT[1]
    processor = transformers.AutoProcessor.from_pretrained(plain._files.folder)
    content = [{"type": "image"}, {"type": "text", "text": "What is written?"}]
    text = processor.apply_chat_template(
        [{"role": "user", "content": content}], add_generation_prompt=True
    )
    processor.image_seq_len = 4
    inputs = processor(
        text=text,
        images=[picture.pixels],
        do_image_splitting=False,
        do_resize=False,
        max_image_size={"longest_edge": 128},
        return_tensors="pt",
    )
    with torch.inference_mode():
        expected = plain._loaded().model(**inputs).logits[0, -1].log_softmax(-1).max()
    (reply,) = tuned.generate([picture], ["What is written?"], Decoding(max_tokens=1))
    assert reply.prompt_tokens == inputs["input_ids"].shape[1]
    assert reply.tokens[0].logprob == pytest.approx(float(expected), abs=1e-3)


def test_bfloat16_gives_the_same_bits_cold_warm_and_on_more_threads():
    backend = LocalBackend(VISION, device="cpu", dtype="bfloat16")
    context, threads = [*CONTEXT[:2], "scene2:", card("71", 128)], torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        backend.score(context[:2], PROMPTS[:1], ["0"])
        warm = backend.score(context, PROMPTS, ["71"])
        backend.close()
        torch.set_num_threads(2)
        assert backend.score(context, PROMPTS, ["71"]) == warm
    finally:
        torch.set_num_threads(threads)


def test_smolvlm2_holds_a_conversation_as_stock_transformers_does():
    backend = LocalBackend("HuggingFaceTB/SmolVLM2-500M-Video-Instruct", device="cpu")
    turns = [Turn.system("You read cards."), Turn.user(card("71", 192), PROMPTS[0])]
    backend.converse(turns, (), Decoding(max_tokens=1))
    turns += [Turn.assistant("71"), Turn.user(card("2536", 192), PROMPTS[0])]
    (reply,) = backend.converse(turns, (), SHORT)
    backend.close()
    sizes = {"do_resize": False, "max_image_size": {"longest_edge": 192}}
    stock(backend._files.folder)[1].image_seq_len = 9
    assert_as_stock(reply, backend._files.folder, turns, do_image_splitting=False, **sizes)
    stock.cache_clear()


def test_a_text_only_model_answers_on_both_paths():
    question = (["The note says that the code is 2536.\n"], ["What is the code?"])
    tuned, plain = (LocalBackend(TEXT, device="cpu", share_prefix=share) for share in (True, False))
    (reply,) = tuned.generate(*question, Decoding(max_tokens=12))
    assert "2536" in reply.text
    assert_same_replies([reply], plain.generate(*question, Decoding(max_tokens=12)))
    ((score,),) = tuned.score(*question, [reply.text])
    assert score == pytest.approx(sum(token.logprob for token in reply.tokens), abs=1e-3)
