"""Where to look and zoom next, and which views to keep, from the model's yes-or-no ratings.

Nothing here may depend on the stop rule, or its guarantee is lost.

With `glance`, each place is cut out of its wall view and rated, and wall views are never sent
whole. The agent goes at once to a place that reaches the threshold, then to the next wall, and last
to the rest, best first. With `zooms`, the most promising of five half-size parts is enlarged. Past
`keep`, the useless views go and then the least useful, but the one that brought the surest answer
stays.
"""

import math
import re
from collections.abc import Sequence

import numpy as np
from PIL import Image

from agents.backends.base import Decoding, ImagePart, Reply
from agents.model_agent import ModelAgent
from agents.votes import NO_OPINION, VOTE_TOKENS
from escape_env.env import Info
from escape_env.observe import is_zoomed
from escape_env.pointing import MAX_DEPTH, in_coordinates, spelled
from levels.boxes import Box, centred

GLANCE_SIZE = 256
"""The side of a cut-out. At 128 px, SmolVLM's encoder loses what is in it."""
# What a zoom chooses from: the middle, which wins ties, and the four quarters.
_PARTS: list[Box] = [
    (x, y, x + 0.5, y + 0.5) for x, y in ((0.25, 0.25), (0, 0), (0.5, 0), (0, 0.5), (0.5, 0.5))
]
_YES_OR_NO = re.compile(r"\W*(yes|no)\b", re.IGNORECASE)


def rate(agent: ModelAgent, purpose: str, image: ImagePart, question: str) -> float:
    """The probability of "yes" to the prompt `purpose`, about this one image."""
    # A local model's first token is a word, where a server's may be markup.
    decoding = Decoding(max_tokens=1 if agent.model.info.token_control else VOTE_TOKENS)
    prompt = agent.prompts.fill(purpose, question=question)
    (reply,) = agent.ask(purpose, [image], [prompt], decoding)
    if (rating := _read_rating(reply)) is None:
        note = f"{purpose}: the reply about {image.name} was neither yes nor no"
        agent.fall_back("undecided rating", note)
    return NO_OPINION if rating is None else rating


def _read_rating(reply: Reply) -> float | None:
    if not (said := _YES_OR_NO.match(reply.text)):
        return None
    sureness = 1.0
    token = next((token for token in reply.tokens or () if said[1] in token.text), None)
    if token and -20 < token.logprob <= 0:
        # Against the next best token, since a small model spreads much over other words.
        best = math.exp(token.logprob)
        second = best - token.margin if token.margin and 0 < token.margin <= best else 1 - best
        sureness = max(NO_OPINION, best / (best + second))
    return sureness if said[1].lower() == "yes" else 1 - sureness


def cut_out(image: ImagePart, box: Box) -> ImagePart:
    """A square on the box, which is in fractions of the picture."""
    side = (box[2] - box[0] + box[3] - box[1]) / 2
    square = centred(box, side, side)
    whole = Image.fromarray(image.pixels)
    left, top, right, bottom = (edge * whole.width for edge in square)
    part = whole.transform(
        (GLANCE_SIZE, GLANCE_SIZE),
        Image.Transform.EXTENT,
        (left, top, right, bottom),
        Image.Resampling.BICUBIC,
    )
    return ImagePart(np.array(part), f"{image.name}, part {spelled(in_coordinates(box, 1000))}")


class Search:
    """One episode's way through a room with a single question."""

    def __init__(self, agent: ModelAgent, glance: float | None, zooms: int) -> None:
        self._agent, self._promising, self._zooms = agent, glance, zooms
        self.overviews: set[str] = set()
        """Views that show places, and are in none. They serve only for choosing."""
        self._places: set[str] = set()
        self._waiting: dict[str, tuple[str, Box]] = {}
        self._ratings: dict[str, float] = {}

    def see(self, info: Info) -> None:
        if self._promising is None or is_zoomed(info) or info["view"] in self._places:
            return
        if boxes := whole_boxes(info):
            self._waiting = {p: (info["view"], box) for p, box in boxes.items()} | self._waiting
            self.overviews.add(info["view"])
            self._places |= info["boxes"].keys() - self.overviews

    def choices(self, info: Info) -> list[str]:
        """The views that are best to inspect next, among which the agent's `order` decides.

        Places are rated until one is promising. Then come views that are in no overview so far,
        such as the other walls, and last the remaining places, by their rating.
        """
        unseen: list[str] = list(info["unseen"])
        if self._promising is None or len(unseen) == 1:
            return unseen
        for place in unseen:
            if place in self._waiting and place not in self._ratings:
                wall, box = self._waiting[place]
                part = cut_out(self._agent.views[wall], box)
                self._ratings[place] = rate(self._agent, "glance", part, info["question"])
                if self._ratings[place] >= self._promising:
                    return [place]
        rated = {view: self._ratings[view] for view in unseen if view in self._ratings}
        unplaced = [view for view in unseen if view not in self._places]
        unrated = [view for view in unseen if view not in rated]
        return unplaced or unrated or [v for v in rated if rated[v] == max(rated.values())]

    def zoom(self, info: Info, image: ImagePart) -> str | None:
        """The action, if the model finds something here too small to make out."""
        depth = MAX_DEPTH - info.get("zooms_left", 0)
        if depth >= self._zooms or info["steps_left"] < 2 or info["view"] in self.overviews:
            return None
        agent, question = self._agent, info["question"]
        if rate(agent, "too_small", image, question) <= NO_OPINION:
            return None
        part = max(_PARTS, key=lambda box: rate(agent, "glance", cut_out(image, box), question))
        return f"zoom {spelled(in_coordinates(part, info['extent']))}"


def whole_boxes(info: Info) -> dict[str, Box]:
    """In fractions. A place that the picture's edge cuts is better seen from elsewhere."""
    boxes = {
        place: (left / (extent := info["extent"]), top / extent, right / extent, bottom / extent)
        for place, (left, top, right, bottom) in info.get("boxes", {}).items()
    }
    return {place: box for place, box in boxes.items() if min(box) > 0 and max(box) < 1}


class Keeper:
    """Holds the context of one lock to a number of views."""

    def __init__(self, agent: ModelAgent, most: int | None) -> None:
        self._agent, self._most = agent, most
        self._dropped: set[str] = set()
        self._ratings: dict[str, float] = {}
        self._surest: tuple[float, str | None] = (-math.inf, None)

    def kept(self, views: Sequence[str], question: str) -> list[str]:
        """Past the limit, earlier views are rated: the useless go, then the least useful.

        So the context changes seldom, and a prefix cache hits in between.
        """
        kept = [view for view in views if view not in self._dropped]
        if self._most is None or len(kept) <= self._most:
            return kept
        surplus = len(kept) - self._most
        going = [view for view in kept[:-1] if view != self._surest[1] or self._most == 1]
        if len(going) > surplus:
            going.sort(key=lambda view: self._rating(view, question))
            useless = sum(self._ratings[view] < NO_OPINION for view in going)
            going = going[: max(surplus, useless)]
        self._dropped.update(going)
        self._agent.record(notes=[f"dropped from the context: {', '.join(going)}"])
        return [view for view in kept if view not in going]

    def credit(self, view: str, confidence: float) -> None:
        """The view that brought the surest answer stays, whatever the model says of it."""
        if confidence > self._surest[0]:
            self._surest = confidence, view

    def _rating(self, view: str, question: str) -> float:
        if view not in self._ratings:
            self._ratings[view] = rate(self._agent, "useful", self._agent.views[view], question)
        return self._ratings[view]
