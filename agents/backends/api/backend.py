"""The back end itself: turns a call into requests that this server takes."""

import logging
import threading
from collections.abc import Sequence

from agents.backends.api.connection import Connection
from agents.backends.api.endpoint import Endpoint
from agents.backends.api.messages import Messages
from agents.backends.api.probe import Capabilities, Fields, Probe
from agents.backends.api.replies import Completion
from agents.backends.base import (
    Backend,
    Decoding,
    ImagePart,
    ModelError,
    ModelInfo,
    Part,
    Reply,
    Unsupported,
)
from agents.backends.budget import Budget
from agents.backends.spec import ModelSpec
from agents.backends.store import Store, make_key
from levels.errors import UserError

_LARGEST_N = 8  # The lowest cap among servers that take `n`.
_SET_BY_US = {"model", "messages", "stream", "n", "temperature", "seed", "logprobs"}
_SET_BY_US |= {"top_logprobs", "max_tokens", "max_completion_tokens"}

logger = logging.getLogger("agents.backends")


class OpenAIBackend(Backend):
    """The server is probed on first use; `store` remembers the findings between runs."""

    def __init__(self, spec: ModelSpec, *, budget: Budget, store: Store | None = None) -> None:
        if clashes := sorted(_SET_BY_US & spec.options.keys()):
            raise UserError(f"{', '.join(clashes)} cannot be a model option: the agent sets it")
        self._spec = spec
        self._budget = budget
        self._store = store
        self._fixed: Fields = {"model": spec.name.partition(":")[2], **spec.options}
        self._messages = Messages(self._fixed.pop("detail", None))
        self._vouched = self._fixed.pop("sees_images", None) is True
        self._endpoint = Endpoint.of(spec)
        self._connection = Connection(self._endpoint, spec, budget)
        self._probing = threading.Lock()
        self._found: Capabilities | None = None
        self._probe_error: ModelError | None = None
        self._told: dict[str, object] = {}

    @property
    def info(self) -> ModelInfo:
        found = self._capabilities()
        return ModelInfo(
            name=self._spec.name,
            revision=self._spec.revision or found.served_model,
            server=self._endpoint.url,
            sees_images=found.images == "accepted",
            logprobs=found.logprobs,
            settings={**found.model_dump(), **self._endpoint.query, "options": self._spec.options},
        )

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        found = self._check_request(context, decoding)
        sampled = decoding.temperature > 0
        step = _LARGEST_N if found.n and sampled else 1
        digests = [part if isinstance(part, str) else part.digest for part in context]
        bodies, counts = [], []
        for prompt in prompts:
            for first in range(0, decoding.samples, step):
                # A model that refuses a temperature samples even so, and needs a steady seed.
                key = make_key(decoding.seed if sampled else None, digests, prompt, first)
                fields = found.fields(decoding.max_tokens, decoding.temperature, int(key[:7], 16))
                counts.append(min(step, decoding.samples - first))
                if counts[-1] > 1:  # Newer models reject any `n`, even 1.
                    fields["n"] = counts[-1]
                bodies.append(self._messages.body(context, prompt, fields | self._fixed))
        replies = []
        for done, count in zip(self._connection.complete(bodies), counts, strict=True):
            self._check_completion(done, found)
            if done.from_error:
                replies += done.replies * count
            elif len(done.replies) == count:
                replies += done.replies
            else:
                raise ModelError(f"asked for {count} replies and got {len(done.replies)}")
        return replies

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        raise Unsupported(
            f"{self._spec.name} cannot score given continuations: a chat API has probabilities"
            " only for text that the model wrote; use an hf: model"
        )

    def close(self) -> None:
        self._connection.close()

    def _capabilities(self) -> Capabilities:
        earlier_error = self._probe_error
        with self._probing:
            if self._found is None:
                # Threads that waited for a probe share its failure, and do not each repeat it.
                if self._probe_error is not earlier_error:
                    raise ModelError(str(self._probe_error))
                try:
                    self._found = self._recall_or_probe()
                except ModelError as error:
                    self._probe_error = error
                    raise
                for warning in self._found.warnings():
                    self._tell(warning)
            return self._found

    def _recall_or_probe(self) -> Capabilities:
        spec, endpoint = self._spec, self._endpoint
        model = spec.model_dump(include={"name", "revision", "options", "thinking_tokens"})
        # With the field names in the key, a release that asks more questions asks them afresh.
        key = make_key(list(Capabilities.model_fields), endpoint.url, endpoint.query, model)
        if self._store and (known := self._store.get(key)):
            return Capabilities.model_validate(known)
        found = Probe(self._connection, self._messages, self._fixed).run(spec.thinking_tokens)
        if self._vouched:
            found = found.model_copy(update={"images": "accepted"})
        if self._store:
            return Capabilities.model_validate(self._store.setdefault(key, found.model_dump()))
        return found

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
        for reply in done.replies:
            if found.logprobs and reply.text and reply.finish != "refusal" and not reply.tokens:
                self._tell("left the log-probabilities out of a reply, or sent stand-ins for them")
            if reply.finish == "length" and not reply.text:
                self._tell("ran out of tokens before it answered; raise thinking_tokens")
        first = done.replies[0]
        if self._budget.max_tokens is not None and first.text and not first.prompt_tokens:
            self._tell("reports no token counts, so only a budget of calls can stop the run")

    def _tell(self, news: str) -> None:
        """Warn once."""
        mine = object()
        if self._told.setdefault(news, mine) is mine:
            logger.warning("%s %s", self._spec.name, news)
