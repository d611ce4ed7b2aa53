"""Find out what a server supports. Many ignore a field without a word, so each is put to use."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import JsonValue

from agents.backends.api.connection import Body, Connection
from agents.backends.api.faults import Rejected
from agents.backends.api.messages import Messages
from agents.backends.api.replies import Completion
from agents.backends.base import ContextOverflow, FatalModelError, ImagePart, Part
from levels.frozen import Frozen

Fields = dict[str, JsonValue]

_LIMIT = 16
_LONG = "Count from one to forty in words, separated by commas, and write nothing else."
_SHORT = "What is 2 + 2? Reply with one digit."
_OPEN = "Make up a strange sentence."


class Capabilities(Frozen):
    served_model: str = ""
    token_limit_field: str = "max_completion_tokens"
    token_limit_ignored: bool = False
    thinking_tokens: int = 0
    """Added to every limit, for a model that reasons first."""
    reasoning_off: bool = False
    """Whether we send `reasoning_effort="none"`, without which there are no log-probabilities."""
    logprobs: bool = False
    top_logprobs: bool = False
    temperature: bool = False
    seed: bool = False
    n: bool = False
    greedy_repeats: bool = False
    samples_vary: bool = False
    images: str = "accepted"
    """Or "refused", or "dropped"."""

    def fields(self, max_tokens: int, temperature: float, seed: int) -> Fields:
        """The request fields that this server takes."""
        fields: Fields = {self.token_limit_field: max_tokens + self.thinking_tokens}
        optional: list[tuple[bool, str, JsonValue]] = [
            (self.reasoning_off, "reasoning_effort", "none"),
            (self.logprobs, "logprobs", True),
            (self.top_logprobs, "top_logprobs", 2),
            (self.temperature, "temperature", temperature),
            (self.seed, "seed", seed),
        ]
        return fields | {name: value for taken, name, value in optional if taken}

    def warnings(self) -> Iterator[str]:
        if not self.logprobs:
            among = "samples or prompt variants" if self.samples_vary else "prompt variants"
            yield f"gives no log-probabilities, so confidence comes from agreement among {among}"
        if self.reasoning_off:
            yield (
                "gives log-probabilities only with reasoning_effort=none, so that is sent;"
                " set the reasoning_effort option to keep reasoning instead"
            )
        if self.images != "accepted":
            yield (
                f"seems text-only: a trial image was {self.images}. If that is wrong or out of"
                " date, set the model option sees_images=true"
            )
        if self.token_limit_ignored:
            yield "ignores the token limit, so replies can be longer than asked"
        if not self.temperature:
            yield "refuses a temperature, so it decodes at its own default"
        elif not self.greedy_repeats:
            yield "varies its replies at temperature 0; only the reply cache makes a run repeat"


class Probe:
    """An outage raises: only a rejection or a silent omission counts as a missing feature."""

    def __init__(self, connection: Connection, messages: Messages, fixed: Fields) -> None:
        self._connection = connection
        self._messages = messages
        self._fixed = fixed
        self._found = Capabilities()
        self._prompt_sizes: set[int] = set()
        self._rejection = ""

    def run(self, thinking_tokens: int) -> Capabilities:
        plain = self._token_limit()
        self._note(served_model=plain.model)
        if plain.reasoned or (plain.replies[0].finish == "length" and not plain.replies[0].text):
            self._note(thinking_tokens=thinking_tokens)
        try:
            self._logprobs(thinking_tokens)
        except ContextOverflow as error:
            raise FatalModelError(f"lower thinking_tokens for this model. {error}") from None
        picture = ImagePart(np.full((224, 224, 3), 128, np.uint8))
        first, second, seeded, pictured = self._ask(
            self._body(_OPEN, temperature=0),
            self._body(_OPEN, temperature=0),
            self._body(_SHORT, seed=1),
            self._body(_LONG, [picture]),
        )
        self._note(
            temperature=first is not None,
            greedy_repeats=bool(first and second and len(_texts([first, second])) == 1),
            seed=seeded is not None,
        )
        self._sampling()
        self._images(plain, pictured)
        return self._found

    def _token_limit(self) -> Completion:
        """Take the first field that is seen to cut a reply, or else one not seen to be ignored."""
        accepted = []
        for field in ("max_completion_tokens", "max_tokens"):
            self._note(token_limit_field=field)
            if (done := self._ask(self._body(_LONG))[0]) is None:
                continue
            reply = done.replies[0]
            # Servers differ by a token or two in what they count.
            ignored = max(reply.completion_tokens, len(reply.text.split())) > _LIMIT + 2
            if reply.finish == "length" and not ignored:
                return done
            accepted.append((ignored, field, done))
        if not accepted:
            raise FatalModelError(f"the server refuses even a plain request. {self._rejection}")
        ignored, field, done = min(accepted, key=lambda entry: entry[0])
        self._note(token_limit_field=field, token_limit_ignored=ignored)
        return done

    def _logprobs(self, thinking_tokens: int) -> None:
        choices: list[Fields] = [{"logprobs": True, "top_logprobs": 2}, {"logprobs": True}]
        if "reasoning_effort" not in self._fixed:
            choices.append(choices[0] | {"reasoning_effort": "none"})
        for fields in choices:
            # Long enough to reach a closing think tag whose opening is in the chat template.
            if (done := self._ask(self._body(_SHORT, (), 256, **fields))[0]) is None:
                continue
            if done.reasoned:
                self._note(thinking_tokens=thinking_tokens)
            if done.replies[0].tokens:
                self._note(logprobs=True, top_logprobs="top_logprobs" in fields)
                if "reasoning_effort" in fields:
                    self._note(reasoning_off=True, thinking_tokens=0)
            return

    def _sampling(self) -> None:
        (together,) = self._ask(self._body(_OPEN, n=3))
        self._note(n=together is not None and len(together.replies) == 3)
        answers = [together]
        if not self._found.n:
            answers += self._ask(*(self._body(_OPEN, (), _LIMIT, seed) for seed in (1, 2)))
        self._note(samples_vary=len(_texts(answers)) > 1)

    def _images(self, plain: Completion, pictured: Completion | None) -> None:
        if pictured is None:
            self._note(images="refused")
            return
        with_image, without = (done.replies[0].prompt_tokens for done in (pictured, plain))
        # Counts are evidence only if they follow the text. A separator may add a token or two.
        if len(self._prompt_sizes) > 1 and without > 0 and 0 <= with_image - without <= 2:
            self._note(images="dropped")

    def _note(self, **findings: object) -> None:
        self._found = self._found.model_copy(update=findings)

    def _body(
        self,
        prompt: str,
        context: Sequence[Part] = (),
        limit: int = _LIMIT,
        draw: int = 0,
        /,
        **trial: JsonValue,
    ) -> Body:
        fields = self._found.fields(limit, 1.0, draw) | trial | self._fixed
        return self._messages.body(context, prompt, fields)

    def _ask(self, *bodies: Body) -> list[Completion | None]:
        """Send requests side by side. A rejected one gives None."""
        answers: list[Completion | None] = []
        for future in self._connection.start(bodies):
            try:
                done = self._connection.result(future)
            except Rejected as error:
                self._rejection = str(error)
                answers.append(None)
            else:
                self._prompt_sizes.add(done.replies[0].prompt_tokens)
                answers.append(done)
        return answers


def _texts(answers: Sequence[Completion | None]) -> set[str]:
    return {reply.thinking + reply.text for done in answers if done for reply in done.replies}
