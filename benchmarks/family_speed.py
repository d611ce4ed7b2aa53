"""What the local back end's general path saves, on a random Qwen3-VL and a random Gemma 3.

    python -m benchmarks.family_speed [qwen3_vl] [gemma3] [--tiny]

Five vote prompts are scored after each of a room's five views, by a plain transformers loop and
by the back end, in float32 on one thread and after a warm-up. CPU time is the figure to read on a
busy machine. Random weights cost what trained ones do, and SmolLM2's merges give the prompts a
real tokenizer's length.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download

from agents import ImagePart
from agents.backends.local import LocalBackend
from agents.prompts import Prompts
from benchmarks.model_speed import VIEWS, context_of, message_of
from levels import load_suite, render
from tests.local.families import mrope, save_family

TARGET, TOLERANCE = 6, 1e-3
ANSWERS = ["0", "1"]


def sizes(kind, side):
    """Each family's proportions and vocabulary, at about 300M parameters."""
    text = {"hidden_size": 640, "intermediate_size": 2048, "max_position_embeddings": 32768}
    vision = {"hidden_size": 768, "intermediate_size": 3072, "patch_size": 16}
    text["initializer_range"] = vision["initializer_range"] = 0.02
    if kind == "qwen3_vl":
        text |= {"vocab_size": 151936, "num_hidden_layers": 20, "num_attention_heads": 10}
        text |= {"head_dim": 64} | mrope([12, 10, 10])
        vision |= {"depth": 12, "num_heads": 12, "out_hidden_size": 640}
        vision |= {"num_position_embeddings": 2304, "deepstack_visual_indexes": [5]}
        return {"text": text, "vision": vision}
    text |= {"vocab_size": 262208, "num_hidden_layers": 18, "num_key_value_heads": 1}
    text |= {"head_dim": 256, "query_pre_attn_scalar": 256, "sliding_window": 512}
    text |= {"layer_types": (["sliding_attention"] * 5 + ["full_attention"]) * 3}
    vision |= {"num_hidden_layers": 6, "num_attention_heads": 12, "image_size": side}
    return {"text": text, "vision": vision, "tokens": (side // 32) ** 2}


def real_merges():
    path = hf_hub_download("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json")
    merges = json.loads(Path(path).read_bytes())["model"]["merges"]
    return [tuple(pair.split(" ") if isinstance(pair, str) else pair) for pair in merges]


def timed(score, steps, prompts):
    cpu, wall = time.process_time(), time.perf_counter()
    found = [score(images, prompts) for images in steps]
    return time.process_time() - cpu, time.perf_counter() - wall, np.array(found)


@torch.inference_mode()
def measure(folder, side):
    model = transformers.AutoModelForImageTextToText.from_pretrained(folder).eval()
    processor = transformers.AutoProcessor.from_pretrained(folder)
    backend = LocalBackend(folder, device="cpu")
    answers = processor.tokenizer.convert_tokens_to_ids(ANSWERS)

    def plain_one(images, prompt):
        messages = [message_of(images, prompt)]
        text = processor.apply_chat_template(messages, add_generation_prompt=True)
        pictures = [[image.pixels for image in images]]
        inputs = processor(text=[text], images=pictures, return_tensors="pt")
        logits = model(**inputs, logits_to_keep=1, use_cache=False).logits[0, -1]
        return logits.log_softmax(-1)[answers].tolist()

    def plain(images, prompts):
        return [plain_one(images, prompt) for prompt in prompts]

    def ours(images, prompts):
        return backend.score(context_of(images), prompts, ANSWERS)

    room = next(room for room in load_suite("starter", "train") if len(room.views) == VIEWS)
    views = [ImagePart(np.array(render(view.picture, side))) for view in room.views]
    votes = Prompts().variants("vote", question=room.exit.question.text)
    for score in (plain, ours):
        score([ImagePart(255 - views[0].pixels)], votes[:1])
    steps = [views[:count] for count in range(1, VIEWS + 1)]
    (cpu, wall, expected), (our_cpu, our_wall, found) = (
        timed(score, steps, votes) for score in (plain, ours)
    )
    gap = np.abs(expected - found).max()
    print(f"{folder.name}: {model.num_parameters() / 1e6:.0f}M parameters, {side} px")
    print(f"  CPU time:  {cpu:.1f} s / {our_cpu:.1f} s = {cpu / our_cpu:.1f} (target {TARGET})")
    print(f"  wall time: {wall:.1f} s / {our_wall:.1f} s = {wall / our_wall:.1f}")
    print(f"  log-probabilities differ by at most {gap:.1e} (target {TOLERANCE})", flush=True)


def main():
    kinds = ["qwen3_vl", "gemma3"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", default=kinds, help=", ".join(kinds))
    parser.add_argument("--image-size", type=int, default=384, choices=range(64, 897, 32))
    parser.add_argument("--tiny", action="store_true", help="only check that the script works")
    settings = parser.parse_args()
    if unknown := set(settings.kinds) - set(kinds):
        parser.error(f"unknown family {unknown.pop()!r}")
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(1)
    side = 32 if settings.tiny else settings.image_size
    for kind in settings.kinds:
        full = {} if settings.tiny else sizes(kind, side) | {"merges": real_merges()}
        with tempfile.TemporaryDirectory() as place:
            measure(save_family(kind, Path(place) / kind, **full), side)


if __name__ == "__main__":
    main()
