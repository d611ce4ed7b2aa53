"""What the local back end's packed path saves, on a real model.

    python -m benchmarks.model_speed [scoring] [episode] [explorer] [growth] [chat] [batching]

Both sides of a row are measured in one run, after a warm-up, on rooms that no cache has seen.
There is no reply cache and no feature cache on disk. Ratios are medians over the repeats.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import torch
import transformers

from agents import Decoding, ImagePart, make_agent
from agents.backends.local import LocalBackend
from agents.baselines import ToldAgent
from agents.chat.retold import Retold
from agents.prompts import Prompts
from escape_env.env import EscapeRoomEnv
from escape_eval.episode import play_episode
from levels import load_suite, render

VIEWS, FEW, MANY, THREADS = 5, 2, 20, 4


def timed(work, *arguments):
    started = time.perf_counter()
    result = work(*arguments)
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - started, result


def context_of(images):
    return [part for n, image in enumerate(images, 1) for part in (f"scene{n}:", image)]


def message_of(images, prompt):
    content = [
        {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"}
        for part in (*context_of(images), prompt)
    ]
    return {"role": "user", "content": content}


class Wanderer(ToldAgent):
    def act(self, obs, info):
        return f"inspect {info['unseen'][0]}"


class Bench:
    """Each row gives the seconds of two sides, and a remark."""

    def __init__(self, settings):
        self.settings = settings
        self.ours = self.backend()
        self.engine = self.ours._loaded()
        folder, model = self.ours._files.folder, self.engine.model
        auto = transformers.AutoModelForImageTextToText
        self.stock = auto.from_pretrained(folder, dtype=model.dtype).to(model.device).eval()
        self.processor = transformers.AutoProcessor.from_pretrained(folder)
        self.rooms = (room for room in load_suite("starter", "train") if len(room.views) == VIEWS)
        self.small_scenes = iter(load_suite("scenes,rung=1,places=4", "train"))
        self.large_scenes = iter(load_suite(f"scenes,rung=1,places={MANY}", "train"))
        self.question = next(self.rooms).exit.question
        self.votes = Prompts().variants("vote", question=self.question.text)
        warm_up = self.images(1)
        self.processor.image_seq_len = self.engine.inputs.encoder.layout(warm_up[0]).tokens
        self.plain_score(warm_up, self.votes[0])
        self.step(warm_up)

    def backend(self, **options):
        settings = self.settings
        return LocalBackend(settings.model, device=settings.device, dtype=settings.dtype, **options)

    def views(self, room):
        size = self.settings.image_size
        return [ImagePart(np.array(render(view.picture, size))) for view in room.views]

    def images(self, count):
        found = []
        while len(found) < count:
            found += self.views(next(self.rooms))
        return found[:count]

    @torch.inference_mode()
    def plain_score(self, images, prompt):
        """One call for both "0" and "1", each of which comes after a space."""
        messages = [message_of(images, prompt)]
        inputs = self.processor(
            text=self.processor.apply_chat_template(messages, add_generation_prompt=True) + " ",
            images=[image.pixels for image in images],
            do_image_splitting=False,
            do_resize=False,
            max_image_size={"longest_edge": self.settings.image_size},
            return_tensors="pt",
        ).to(self.stock.device, dtype=self.stock.dtype)
        rows = self.stock(**inputs, logits_to_keep=2).logits[0].float().log_softmax(-1)
        digits = self.processor.tokenizer.convert_tokens_to_ids(["0", "1"])
        return (rows[0, inputs["input_ids"][0, -1]] + rows[1, digits]).tolist()

    def step(self, images):
        agent = make_agent("conformal", self.ours)
        prompts, decoding = (
            agent.answer_prompts(self.question),
            agent.answer_decoding(self.question),
        )
        return self.ours.generate(context_of(images), prompts, decoding)

    def play(self, backend, room, agent="conformal"):
        env = EscapeRoomEnv(levels=[room], image_size=self.settings.image_size)
        episode = play_episode(env, make_agent(agent, backend), 0)
        if episode.error:
            raise SystemExit(episode.error)
        return [reply.text for call in episode.calls for reply in call.replies]

    def scoring(self):
        """A plain transformers loop against ours (target: at least 12)"""
        images = self.images(VIEWS)
        steps = [images[:count] for count in range(1, VIEWS + 1)]
        plain, theirs = timed(
            lambda: [[self.plain_score(seen, vote) for vote in self.votes] for seen in steps]
        )
        tuned, ours = timed(
            lambda: [self.ours.score(context_of(seen), self.votes, ["0", "1"]) for seen in steps]
        )
        gap = np.abs(np.subtract(theirs, ours)).max()
        return plain, tuned, f"log-probabilities differ by at most {gap:.1e}"

    @torch.inference_mode()
    def beside_encoder(self, agent, room):
        """With no calibration, so the agent explores to the end."""
        encoder, core = self.engine.inputs.encoder, self.engine.model.model
        with patch.object(encoder, "pixel_values", wraps=encoder.pixel_values) as prepared:
            whole, _ = timed(self.play, self.ours, room, agent)
        pixels = [encoder.pixel_values(*call.args)[None] for call in prepared.call_args_list]
        own, _ = timed(
            lambda: [core.connector(core.vision_model(one).last_hidden_state) for one in pixels]
        )
        return whole, own, f"{len(pixels)} images"

    def episode(self):
        """A whole conformal episode against our own vision encoder (target: at most 1.8)"""
        return self.beside_encoder("conformal", next(self.rooms))

    def explorer(self):
        """A whole conformal-explorer episode against the vision encoder (target: at most 1.3)"""
        render(next(self.small_scenes).views[0].picture, 64)  # The renderer is loaded.
        return self.beside_encoder("conformal-explorer", next(self.small_scenes))

    def chat(self):
        """Turn 20 of a chat against turn 2, each with a new picture (target: at most 1.5)"""
        size, player = self.settings.image_size, Retold(Wanderer(), takes_tools=False)
        env = EscapeRoomEnv(levels=[next(self.large_scenes)], image_size=size, max_steps=MANY + 1)
        play_episode(env, player, 0)
        seconds, tokens = {}, {}
        for turn in (FEW - 1, FEW, MANY - 1, MANY, MANY + 1):
            turns, tools, _ = player.exchanges[turn - 1]
            seconds[turn], (reply,) = timed(
                self.ours.converse, turns, tools, Decoding(max_tokens=16)
            )
            tokens[turn] = reply.completion_tokens
        remark = (
            f"the replies had {tokens[MANY]} and {tokens[FEW]} tokens; "
            f"turn {MANY + 1}, which removes old pictures, took {seconds[MANY + 1]:.2f} s"
        )
        return seconds[MANY], seconds[FEW], remark

    def growth(self):
        """A step at 20 views against one at 2 (target: at most 1.5)"""
        images, seconds, tokens = self.images(MANY), [], []
        for count in (FEW, MANY):
            self.step(images[: count - 1])
            took, replies = timed(self.step, images[:count])
            seconds.insert(0, took)
            tokens.insert(0, max(reply.completion_tokens for reply in replies))
        return *seconds, f"the longest replies had {tokens[0]} and {tokens[1]} tokens"

    def batching(self):
        """4 episodes in turn against 4 threads that share forward passes"""
        rooms, results = [next(self.rooms) for _ in range(THREADS)], []
        for size in (1, THREADS):
            backend = self.backend(batch_size=size)
            backend.score(context_of(self.images(1)), self.votes, ["0"])
            with ThreadPoolExecutor(size) as pool:
                jobs = (self.play, [backend] * THREADS, rooms)
                results.append(timed(lambda *jobs, pool=pool: [*pool.map(*jobs)], *jobs))
        (alone, expected), (together, found) = results
        same = np.concatenate(expected) == np.concatenate(found)
        return alone, together, f"{same.sum()} of {same.size} replies are the same"


def main():
    rows = ["scoring", "episode", "explorer", "growth", "chat", "batching"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", default=rows[:-1], help=", ".join(rows))
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--image-size", type=int, default=512, choices=range(64, 513, 64))
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--device")
    parser.add_argument("--repeats", type=int, default=3)
    settings = parser.parse_args()
    if unknown := set(settings.rows) - set(rows):
        parser.error(f"unknown row {unknown.pop()!r}")
    transformers.logging.disable_progress_bar()
    bench = Bench(settings)
    where = f"{bench.stock.device}, {torch.get_num_threads()} threads"
    print(f"{settings.model}, {settings.dtype}, {settings.image_size} px, {where}")
    for name in settings.rows:
        row, ratios = getattr(bench, name), []
        print(f"\n{row.__doc__}")
        for _ in range(settings.repeats):
            first, second, remark = row()
            ratios.append(first / second)
            print(f"  {first:.2f} s / {second:.2f} s = {ratios[-1]:.2f}; {remark}", flush=True)
        print(f"  median {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
