"""Find out what a server supports. Many ignore a field without a word, so each is put to use.

A feature counts as missing only if it fails twice while a plain request still works. The findings
go into `model.info.settings` and the reply cache. What follows from each, and who is reported to
need it:

- No log-probabilities: a warning, and confidence comes from agreement (Gemini, Anthropic,
  `transformers serve`, OpenAI's o-series).
- Log-probabilities only with `reasoning_effort="none"`: that is sent, with a warning, unless the
  user sets the option (GPT-5.1 and later).
- `max_completion_tokens` refused or ignored: `max_tokens` is sent (Ollama).
- The model reasons: its limit grows by `thinking_tokens`.
- `temperature` or `seed` refused: the field is left out (o-series, Gemini).
- `n` refused or ignored: a request for each sample (Ollama, Anthropic, newer OpenAI models).
- Samples do not vary: a warning (`transformers serve`).
- An image is refused, or adds no prompt tokens: the model counts as text-only.

The system role and tools are probed when a conversation first needs them. A server that drops
images and reports no token counts cannot be detected. Nor can a capped temperature, so one above 1
draws a warning.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from pydantic import JsonValue

from agents.backends.api.connection import Body, Connection, backoff
from agents.backends.api.faults import Rejected
from agents.backends.api.messages import Messages
from agents.backends.api.replies import Completion
from agents.backends.base import ContextOverflow, FatalModelError, ImagePart, ModelError, Part, Turn
from agents.backends.turns import named_calls
from levels.frozen import Frozen

Fields = dict[str, JsonValue]

_LIMIT = 16
_LONG = "Count from one to forty in words, separated by commas, and write nothing else."
_SHORT = "What is 2 + 2? Reply with one digit."
_OPEN = "Make up a strange sentence."
_SYSTEM = "Answer briefly."
_TOOL: JsonValue = {
    "type": "function",
    "function": {
        "name": "submit",
        "description": "Hand in the answer to the question.",
        "parameters": {
            "type": "object",
            "properties": {"answer": {"type": "string"}},
            "required": ["answer"],
        },
    },
}
PICTURE_SIDE = 224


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


class Counting(Frozen):
    """How a server counts prompt tokens. Like `Talk`, it is no part of a model's identity."""

    follows_text: bool = False
    picture_tokens: int = 0


class Talk(Frozen):
    """What a server takes in a conversation."""

    system: bool
    tools: bool
    logprobs_with_tools: bool


class Probe:
    """Only a rejection or an omission that repeats counts as a missing feature. Outages raise."""

    def __init__(self, connection: Connection, messages: Messages, fixed: Fields) -> None:
        self.counting = Counting()
        self._accepted: Body | None = None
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
        picture = ImagePart(np.full((PICTURE_SIDE, PICTURE_SIDE, 3), 128, np.uint8))
        with_picture = self._body(_LONG, [picture])
        first, second, seeded, pictured = self._ask(
            self._body(_OPEN, temperature=0),
            self._body(_OPEN, temperature=0),
            self._body(_SHORT, seed=1),
            with_picture,
        )
        self._note(
            temperature=first is not None,
            greedy_repeats=bool(first and second and len(_texts([first, second])) == 1),
            seed=seeded is not None,
        )
        self._sampling()
        self._images(plain, with_picture, pictured)
        return self._found

    def talk(self, found: Capabilities) -> Talk:
        """Asked only once a conversation is due."""
        self._found, self._accepted = found, None
        bare = found.model_copy(update={"logprobs": False, "top_logprobs": False})

        def body(turns: Sequence[Turn], asking: Capabilities, **more: JsonValue) -> Body:
            return self._messages.conversation(turns, asking.fields(64, 0, 0) | more | self._fixed)

        opening = [Turn.system(_SYSTEM), Turn.user(_SHORT)]
        (plain,) = self._ask(body(opening, found))
        if not (system := plain is not None):
            opening = opening[1:]
            (plain,) = self._ask(body(opening, found))
        if plain is None:
            raise ModelError(f"the server refuses a request that it took before. {self._rejection}")
        for asking in dict.fromkeys((found, bare)):
            trial = body(opening, asking, tools=[_TOOL])
            if done := self._confirm(
                trial, self._ask(trial)[0], lambda d: self._same_size(plain, d)
            ):
                break
        tools = done is not None
        if done and self._same_size(plain, done):
            # Counts are evidence that the tools were dropped only if they follow the text.
            (longer,) = self._ask(body([*opening[:-1], Turn.user(_LONG + _SHORT)], found))
            tools = longer is None or self._same_size(plain, longer)
        if done and done.replies[0].tool_calls:
            # Some take calls, but not a user turn after a result, which is how images come.
            (said,) = named_calls(done.replies[:1], opening)
            results = [Turn.tool(call, "Received.") for call in said.tool_calls]
            turns = [*opening, Turn.assistant(said), *results, Turn.user(_SHORT)]
            tools = self._ask(body(turns, asking, tools=[_TOOL]))[0] is not None
        return Talk(system=system, tools=tools, logprobs_with_tools=asking.logprobs)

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
            body = self._body(_SHORT, (), 256, **fields)
            done = self._confirm(body, self._ask(body)[0], lambda d: not d.replies[0].tokens)
            if done is None:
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

    def _images(self, plain: Completion, body: Body, pictured: Completion | None) -> None:
        follows_text = len(self._prompt_sizes) > 1

        def dropped(done: Completion) -> bool:
            return follows_text and self._same_size(plain, done)

        if (pictured := self._confirm(body, pictured, dropped)) is None:
            self._note(images="refused")
            return
        if dropped(pictured):
            self._note(images="dropped")
        added = pictured.replies[0].prompt_tokens - plain.replies[0].prompt_tokens
        self.counting = Counting(follows_text=follows_text, picture_tokens=max(added, 0))

    def _same_size(self, plain: Completion, fuller: Completion) -> bool:
        """Whether what was added went uncounted. A separator may add a token or two."""
        less, more = plain.replies[0], fuller.replies[0]
        added = more.prompt_tokens - less.prompt_tokens
        return less.prompt_tokens > 0 and 0 <= added <= 2 and not more.tool_calls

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

    def _confirm(
        self, body: Body, done: Completion | None, lacks: Callable[[Completion], bool]
    ) -> Completion | None:
        """Ask again after a silent omission: a gateway may pass each request to another server."""
        return (self._ask(body)[0] or done) if done and lacks(done) else done

    def _ask(self, *bodies: Body) -> list[Completion | None]:
        """Send requests side by side. One that is rejected twice gives None."""
        answers = self._send(bodies)
        again = [n for n, done in enumerate(answers) if done is None or _filtered(done)]
        if again:
            self._connection.pause(backoff(0))
            control = [self._accepted] if self._accepted else []
            repeated = self._send([*(bodies[n] for n in again), *control])
            if control and repeated[-1] is None:
                raise ModelError(
                    f"the server refuses a request that it took before. {self._rejection}"
                )
            for n, done in zip(again, repeated, strict=False):
                answers[n] = done
        if self._accepted is None and answers[0] is not None:
            self._accepted = bodies[0]
        return answers

    def _send(self, bodies: Sequence[Body]) -> list[Completion | None]:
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


def _filtered(done: Completion) -> bool:
    return done.replies[0].finish == "refusal"


def _texts(answers: Sequence[Completion | None]) -> set[str]:
    return {reply.thinking + reply.text for done in answers if done for reply in done.replies}
