import os

import numpy as np

from agents.backends import Backend, Decoding, ImagePart, ModelError, ModelInfo, Reply, Token


def picture(shade=0, name="image"):
    return ImagePart(np.full((8, 12, 3), shade, np.uint8), name)


def ask(backend, prompt="What is the code?", context=(), **decoding):
    return backend.generate(context, [prompt], Decoding(**decoding))[0]


class Counting(Backend):
    """No two replies are alike, so an equal reply came from the cache."""

    def __init__(self, name="counting", server="", precision="float32"):
        self._info = ModelInfo(name=name, server=server, settings={"precision": precision})
        self.batches = []

    @property
    def info(self):
        return self._info

    def generate(self, context, prompts, decoding):
        self.batches.append(list(prompts))
        if "fail" in prompts:
            raise ModelError("down")
        texts = [os.urandom(8).hex() for _ in range(len(prompts) * decoding.samples)]
        tokens = (Token(text="", logprob=-np.inf, margin=0.25),)
        return [Reply(text=t, tokens=tokens, prompt_tokens=7, completion_tokens=3) for t in texts]

    def score(self, context, prompts, continuations):
        self.batches.append(list(prompts))
        return [[-len(self.batches) / 3, -np.inf] for _ in prompts]


class Unfinished(Backend):
    pass
