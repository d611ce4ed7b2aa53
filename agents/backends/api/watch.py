"""What can go wrong on a server although it answers: lost probabilities, and prompts cut short.

A prompt counts as cut if the server reports far fewer tokens than it needs. Ollama cuts long
prompts this way, and a model that shrinks images when given several looks the same.
"""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from agents.backends.api.probe import PICTURE_SIDE, Counting
from agents.backends.base import Backend, Decoding, ImagePart, Part, Reply
from agents.backends.spec import THINKING_TOKENS, ModelSpec
from agents.backends.watch import Watch

_MARGIN = 0.9
# What a chat template and a default system prompt may add.
_MOST_OVERHEAD = 100

Shape = tuple[int, int]


class ServerWatch(Watch):
    def __init__(self, inner: Backend, spec: ModelSpec, counting: Callable[[], Counting]) -> None:
        super().__init__(inner, spec)
        self._counting = counting

    def adjust(self, decoding: Decoding) -> Decoding:
        """A model may reason on rooms and not on the probe, so a limit that was chosen stands."""
        if (extra := self.spec.thinking_tokens) == THINKING_TOKENS:
            return decoding
        if self.info.settings["thinking_tokens"] or self.info.settings["reasoning_off"]:
            return decoding
        return decoding.model_copy(update={"max_tokens": decoding.max_tokens + extra})

    def check(self, reply: Reply, request: Sequence[Part], *, with_tools: bool) -> Reply:
        answered = reply.text and reply.finish != "refusal"
        if answered and not (reply.tokens or with_tools) and self.info.logprobs:
            self.tell("left the log-probabilities out of a reply, or sent stand-ins for them")
        if reply.finish == "refusal":
            self.tell("refused a request, or its content filter did; that counts as no answer")
        if reply.blank:
            self.tell("sent an empty reply; that counts as no answer")
        # Tools add tokens that are not among the parts, so such requests set no standard.
        if self._sizes.too_few(request, reply.prompt_tokens, learn=not with_tools):
            self.tell(
                "counted far fewer prompt tokens than were sent, so its server seems to cut long"
                " prompts or drop images without saying so. Raise its context length"
                " (OLLAMA_CONTEXT_LENGTH for Ollama), or set max_images to what fits"
            )
            reply = reply.model_copy(update={"prompt_cut": True})
        return super().check(reply, request, with_tools=with_tools)

    @cached_property
    def _sizes(self) -> "_Sizes":
        return _Sizes(self._counting())


class _Sizes:
    """The fewest tokens that a request can take, going by how this server counted others."""

    def __init__(self, counting: Counting) -> None:
        self._follows_text = counting.follows_text
        self._first_count = 0
        self._image_tokens: dict[Shape, float] = {
            (PICTURE_SIDE, PICTURE_SIDE): counting.picture_tokens
        }
        self._lock = threading.Lock()

    def too_few(self, request: Sequence[Part], counted: int, *, learn: bool) -> bool:
        if not counted:
            return False
        text = "".join(part for part in request if isinstance(part, str))
        images = [part.pixels for part in request if isinstance(part, ImagePart)]
        shapes = Counter((pixels.shape[0], pixels.shape[1]) for pixels in images)
        with self._lock:
            # Some servers give one made-up count for everything.
            self._first_count = self._first_count or counted
            self._follows_text |= counted != self._first_count
            least = len(text.split()) / 2 + sum(self._least(s) * n for s, n in shapes.items())
            if learn and len(shapes) == 1:
                (shape,) = shapes
                each = (counted - len(text.encode(errors="replace")) / 2 - _MOST_OVERHEAD) / len(
                    images
                )
                self._image_tokens[shape] = max(each, self._image_tokens.get(shape, 0))
            return self._follows_text and counted + _MOST_OVERHEAD / 2 < _MARGIN * least

    def _least(self, shape: Shape) -> float:
        """A smaller image costs at least its share of a larger one's tokens."""
        return max(
            tokens * min(1, shape[0] / height) * min(1, shape[1] / width)
            for (height, width), tokens in self._image_tokens.items()
        )
