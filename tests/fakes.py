"""Tiny levels in flat colours, and a model that replies by script."""

import math

from PIL import Image

from agents.backends.base import Backend, ContextOverflow, ImagePart, ModelInfo, Reply, Token
from levels.picture import Picture
from levels.question import DIGITS, Question, Shortcut, Solution
from levels.schema import Level, Lock, View


class Flat(Picture):
    shade: int
    aspect: float = 1.0

    def draw(self, size):
        return Image.new("RGB", (size, round(size / self.aspect)), (self.shade,) * 3)


def code_lock(answer="2536", evidence=(("scene3",),), text="What is the code?", **fields):
    return Lock(
        question=Question(task="password", text=text, alphabet=DIGITS, length=len(answer)),
        solution=Solution(
            answer=answer,
            evidence=evidence,
            shortcuts=(Shortcut(kind="one_source", answer="6325"),),
        ),
        **fields,
    )


def make_level(lock=None, views=4, name="tiny"):
    """View n is flat grey of shade 10 * n."""
    return Level(
        id=name,
        family=name,
        views=tuple(
            View(name=f"scene{n}", picture=Flat(shade=10 * n)) for n in range(1, views + 1)
        ),
        locks=(lock or code_lock(),),
    )


def said(text, probability=1.0, **fields):
    """A reply of one token."""
    token = Token(text=text, logprob=math.log(probability), margin=2 * probability - 1)
    return Reply(text=text, tokens=(token,), **fields)


class ScriptedModel(Backend):
    """`script(names of the images, all text)` gives a text or a Reply."""

    def __init__(self, script, max_images=None, max_text=None, scorer=None, **info):
        self._script, self._scorer = script, scorer
        self._max_images, self._max_text = max_images, max_text
        defaults = {"name": "scripted", "logprobs": True, "token_control": scorer is not None}
        self._info = ModelInfo(**defaults | info)
        self.requests = []

    @property
    def info(self):
        return self._info

    def _take(self, context, prompt):
        images = [part.name for part in context if isinstance(part, ImagePart)]
        text = "".join(part for part in context if isinstance(part, str)) + prompt
        if len(images) > (self._max_images or math.inf) or len(text) > (self._max_text or math.inf):
            raise ContextOverflow("too much")
        self.requests.append((images, text))
        return images, text

    def generate(self, context, prompts, decoding):
        replies = [
            self._script(*self._take(context, prompt))
            for prompt in prompts
            for _ in range(decoding.samples)
        ]
        replies = [said(reply) if isinstance(reply, str) else reply for reply in replies]
        if self.info.logprobs:
            return replies
        return [reply.model_copy(update={"tokens": None}) for reply in replies]

    def score(self, context, prompts, continuations):
        return [
            [self._scorer(*request, ending) for ending in continuations]
            for request in (self._take(context, prompt) for prompt in prompts)
        ]
