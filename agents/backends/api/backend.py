"""The back end itself: turns a call into requests that this server takes."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, JsonValue

from agents.backends.api.connection import Body, Connection
from agents.backends.api.endpoint import Endpoint
from agents.backends.api.messages import Messages
from agents.backends.api.probe import Capabilities, Counting, Fields, Probe, Talk
from agents.backends.api.replies import Completion
from agents.backends.base import (
    Backend,
    Decoding,
    ImagePart,
    ModelError,
    ModelInfo,
    Part,
    Reply,
    Tool,
    Turn,
    Unsupported,
)
from agents.backends.budget import Budget
from agents.backends.spec import ModelSpec
from agents.backends.store import Store, make_key
from agents.backends.turns import describe_turns, named_calls, system_as_user
from agents.backends.wrapper import Teller
from levels.errors import UserError

LARGEST_N = 8  # The lowest cap among servers that take `n`.
_SET_BY_US = {"model", "messages", "stream", "n", "temperature", "seed", "logprobs"}
_SET_BY_US |= {"top_logprobs", "max_tokens", "max_completion_tokens"}
_NOT_FIELDS = {"detail", "sees_images", "takes_tools", "normal_finish", "extra_headers"}

Finding = TypeVar("Finding", bound=BaseModel)


class _Once(Generic[Finding]):
    """Threads that waited for a probe share its result or its failure, and do not repeat it."""

    def __init__(self, find: Callable[[], Finding]) -> None:
        self._find = find
        self._lock = threading.Lock()
        self._found: Finding | None = None
        self._error: ModelError | None = None

    def __call__(self) -> Finding:
        earlier_error = self._error
        with self._lock:
            if self._found is None:
                if self._error is not earlier_error:
                    raise ModelError(str(self._error))
                try:
                    self._found = self._find()
                except ModelError as error:
                    self._error = error
                    raise
            return self._found


class OpenAIBackend(Backend):
    """The server is probed on first use; `store` remembers the findings between runs."""

    def __init__(self, spec: ModelSpec, *, budget: Budget, store: Store | None = None) -> None:
        self._spec = spec
        self._budget = budget
        self._store = store
        self._fixed: Fields = {"model": spec.name.partition(":")[2], **_fields(spec.options)}
        self._messages = Messages(spec.options.get("detail"), breakpoints=spec.cache_breakpoints)
        self._endpoint = Endpoint.of(spec)
        self._connection = Connection(self._endpoint, spec, budget)
        self._probe = Probe(self._connection, self._messages, self._fixed)
        self._capabilities = _Once(self._find_capabilities)
        self._talk = _Once(self._find_talk)
        self._tell = Teller(spec.name)
        self._settings: Fields = self._endpoint.query | spec.model_dump(include={"options"})
        if spec.options.get("extra_body") and "extra_body" not in self._fixed:
            # Sent as one field it was ignored, so replies and runs made that way are kept apart.
            self._settings["extra_body"] = "merged"

    @property
    def info(self) -> ModelInfo:
        found = self._capabilities()
        return ModelInfo(
            name=self._spec.name,
            revision=self._spec.revision or found.served_model,
            server=self._endpoint.url,
            sees_images=found.images == "accepted",
            logprobs=found.logprobs,
            settings=found.model_dump() | self._settings,
        )

    @property
    def takes_tools(self) -> bool:
        stated = self._spec.options.get("takes_tools")
        return stated if isinstance(stated, bool) else self._talk().tools

    def counting(self) -> Counting:
        self._capabilities()
        return self._recall(Counting) or self._probe.counting

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        found = self._check_request(context, decoding)
        digests = [part if isinstance(part, str) else part.digest for part in context]
        requests = [
            (self._messages.body(context, prompt, fields), count)
            for prompt in prompts
            for fields, count in self._draws(found, decoding, digests, prompt)
        ]
        return self._complete(requests, found)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        found = self._check_request([image for turn in turns for image in turn.images], decoding)
        if tools and not self.takes_tools:
            raise Unsupported(
                f"{self._spec.name} cannot call tools: its server refused or dropped a trial one."
                " If that is wrong, set the model option takes_tools=true"
            )
        if any(turn.role == "system" for turn in turns) and not self._talk().system:
            turns = system_as_user(turns)
        if tools and found.logprobs and not self._talk().logprobs_with_tools:
            found = found.model_copy(update={"logprobs": False, "top_logprobs": False})
        offered: dict[str, Any] = {"tools": list(map(dict, tools))} if tools else {}
        requests = [
            (self._messages.conversation(turns, fields | offered), count)
            for fields, count in self._draws(found, decoding, describe_turns(turns))
        ]
        return named_calls(self._complete(requests, found), turns)

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        raise Unsupported(
            f"{self._spec.name} cannot score given continuations: a chat API has probabilities"
            " only for text that the model wrote; use an hf: model"
        )

    def close(self) -> None:
        self._connection.close()

    def _draws(
        self, found: Capabilities, decoding: Decoding, *request: object
    ) -> list[tuple[Fields, int]]:
        """The fields of each request that the samples take, and how many it asks for."""
        sampled = decoding.temperature > 0
        step = LARGEST_N if found.n and sampled else 1
        draws = []
        for first in range(0, decoding.samples, step):
            # A model that refuses a temperature samples even so, and needs a steady seed.
            key = make_key(decoding.seed if sampled else None, *request, first)
            fields = found.fields(decoding.max_tokens, decoding.temperature, int(key[:7], 16))
            if (count := min(step, decoding.samples - first)) > 1:  # Newer models reject even n=1.
                fields["n"] = count
            draws.append((fields | self._fixed, count))
        return draws

    def _complete(self, requests: Sequence[tuple[Body, int]], found: Capabilities) -> list[Reply]:
        replies = []
        completions = self._connection.complete([body for body, _ in requests])
        for done, (_, count) in zip(completions, requests, strict=True):
            self._check_completion(done, found)
            if done.from_error:
                replies += done.replies * count
            elif len(done.replies) == count:
                replies += done.replies
            else:
                raise ModelError(f"asked for {count} replies and got {len(done.replies)}")
        return replies

    def _find_capabilities(self) -> Capabilities:
        if (found := self._recall(Capabilities)) is None:
            # A fresh probe, so that nothing is left of one that failed.
            self._probe = Probe(self._connection, self._messages, self._fixed)
            found = self._probe.run(self._spec.thinking_tokens)
            if self._spec.options.get("sees_images") is True:
                found = found.model_copy(update={"images": "accepted"})
            self._keep(self._probe.counting)
            found = self._keep(found)
        for warning in found.warnings():
            self._tell(warning)
        return found

    def _find_talk(self) -> Talk:
        return self._recall(Talk) or self._keep(self._probe.talk(self._capabilities()))

    def _recall(self, kind: type[Finding]) -> Finding | None:
        return self._store.get(self._key(kind), _whole(kind)) if self._store else None

    def _keep(self, found: Finding) -> Finding:
        if self._store is None:
            return found
        kind = type(found)
        return self._store.setdefault(self._key(kind), found.model_dump(), _whole(kind))

    def _key(self, kind: type[BaseModel]) -> str:
        model = self._spec.model_dump(include={"name", "revision", "options", "thinking_tokens"})
        model |= {name: self._settings[name] for name in self._settings.keys() & {"extra_body"}}
        # With the field names in the key, a release that asks more questions asks them afresh.
        return make_key(list(kind.model_fields), self._endpoint.url, self._endpoint.query, model)

    def _check_request(self, context: Sequence[Part], decoding: Decoding) -> Capabilities:
        name = self._spec.name
        if decoding.margin_threshold is not None or decoding.paths > 1:
            raise Unsupported(
                "minimum-margin decoding chooses each token from the model's probabilities, and"
                f" the API behind {name} returns only finished replies; use an hf: model"
            )
        found = self._capabilities()
        pictured = any(isinstance(part, ImagePart) for part in context)
        if pictured and found.images != "accepted":
            raise Unsupported(f"{name} does not see images: its server {found.images} a trial one")
        if decoding.temperature > 0 and not found.samples_vary:
            self._tell("gave the same reply to every trial sample: agreement among them is empty")
        if decoding.temperature > 1:
            self._tell("may cap the temperature at 1 without saying so, as Anthropic's API does")
        return found

    def _check_completion(self, done: Completion, found: Capabilities) -> None:
        if done.model and found.served_model and done.model != found.served_model:
            self._tell(
                "is no longer served by the model that was probed; give a new revision label"
                " to probe again and to keep its replies apart in the cache"
            )
        first = done.replies[0]
        if self._budget.max_tokens is not None and first.text and not first.prompt_tokens:
            self._tell("reports no token counts, so only a budget of calls can stop the run")


def _fields(options: Fields) -> Fields:
    """The request fields among the options, with `extra_body` merged in as OpenAI's client does."""
    fields = {name: value for name, value in options.items() if name not in _NOT_FIELDS}
    extra = fields.get("extra_body") or {}
    if not isinstance(extra, dict):
        raise UserError('extra_body must be a JSON object, such as {"top_k": 20}')
    if list(extra) != ["google"]:  # Gemini has a request field of this very name.
        fields.pop("extra_body", None)
        fields |= extra
    if clashes := sorted(_SET_BY_US & fields.keys()):
        raise UserError(f"{', '.join(clashes)} cannot be a model option: the agent sets it")
    return fields


def _whole(kind: type[Finding]) -> Callable[[JsonValue], Finding]:
    def parse(value: JsonValue) -> Finding:
        found = kind.model_validate(value)
        if found.model_fields_set != kind.model_fields.keys():
            raise ValueError("a finding is missing")
        return found

    return parse
