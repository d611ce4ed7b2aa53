"""A noisy model for whole rooms, and a small room written by hand."""

import hashlib
import math
import random

from agents.backends.base import Backend, ImagePart, ModelInfo
from levels.question import Fact
from levels.schema import Change, Item, Level, Lock, View
from tests.fakes import Flat, code_lock, said


class Guesser(Backend):
    """Mostly right once a lock's clues are in its context, and now and then sure of a guess.

    Its noise is a hash of the whole request, pixels included, so any trace of an earlier decision
    in a context gives other replies.
    """

    info = ModelInfo(name="guesser", logprobs=True)

    def __init__(self, level=None):
        self.level, self.requests = level, []

    def generate(self, context, prompts, decoding):
        parts = [part.digest if isinstance(part, ImagePart) else part for part in context]
        self.requests.append(key := hashlib.sha256(repr((parts, prompts)).encode()).hexdigest())
        rng = random.Random(key)
        shown = {part.name for part in context if isinstance(part, ImagePart)}
        asked = (k for k in self.level.locks if k.question and k.question.text in prompts[0])
        if (lock := next(asked, None)) is None or "inspect next" in prompts[0]:
            return [said(f"scene{rng.randint(2, 9)}") for _ in prompts]
        knows = shown >= set(lock.solution.evidence[0]) and rng.random() < 0.9
        answer = lock.solution.answer
        if not knows:
            answer = "".join(rng.sample(lock.question.alphabet * 3, len(answer)))
        logit = rng.gauss(2.5 if knows else -1, 1)
        return [said(answer, 1 / (1 + math.exp(-logit)))] * len(prompts)


def view(number, *changes, facts=(), **fields):
    """Each change is an event, after which the view is a shade lighter and shows a fact."""
    fact = (Fact(subject="note", attribute="text", value="code"),)
    later = [
        Change(after=(event,), picture=Flat(shade=10 * number + n), facts=fact)
        for n, event in enumerate(changes, 1)
    ]
    picture = Flat(shade=10 * number)
    return View(name=f"scene{number}", picture=picture, changes=later, facts=facts, **fields)


def room(views, locks, items=()):
    return Level(id="room", family="room", views=views, locks=locks, items=items)


def study():
    """A code opens the drawer, whose key opens the cabinet, which shows half the door's clue."""
    return room(
        [view(1), view(2), view(3), view(4, "drawer"), view(5, "cabinet"), view(6)],
        [
            code_lock("1234", (("scene3",),), "Drawer?", name="drawer", view="scene4", attempts=2),
            Lock(name="cabinet", item="key", view="scene5", hints=("Try the drawer.",)),
            code_lock("5678", (("scene5", "scene6"),), "Door?", view="scene2", attempts=2),
        ],
        [Item(name="key", view="scene4", needs=("drawer",)), Item(name="hat", view="scene3")],
    )
