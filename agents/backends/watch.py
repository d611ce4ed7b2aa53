"""Warn of replies that would change a result without a word."""

from collections.abc import Sequence

from agents.backends.base import Backend, Decoding, Part, Reply, Tool, Turn
from agents.backends.spec import ModelSpec
from agents.backends.wrapper import Teller, Wrapper


class Watch(Wrapper):
    def __init__(self, inner: Backend, spec: ModelSpec) -> None:
        super().__init__(inner)
        self.spec = spec
        self.tell = Teller(spec.name)

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        replies = self.inner.generate(context, prompts, self.adjust(decoding))
        # The shortest prompt stands for all: they differ by a few words.
        request = [*context, min(prompts, key=len, default="")]
        return [self.check(reply, request, with_tools=False) for reply in replies]

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        return self.inner.score(context, prompts, continuations)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        replies = self.inner.converse(turns, tools, self.adjust(decoding))
        request = [part for turn in turns for part in turn.parts]
        return [self.check(reply, request, with_tools=bool(tools)) for reply in replies]

    def adjust(self, decoding: Decoding) -> Decoding:
        return decoding

    def check(self, reply: Reply, request: Sequence[Part], *, with_tools: bool) -> Reply:
        if reply.finish == "length" and not (reply.text or reply.tool_calls):
            self.tell(
                "ran out of tokens before it answered;"
                f" raise thinking_tokens above {self.spec.thinking_tokens}"
            )
        return reply
