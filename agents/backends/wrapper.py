"""Back ends that add one thing to another back end."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from agents.backends.base import (
    Backend,
    ContextOverflow,
    Decoding,
    ImagePart,
    ModelError,
    ModelInfo,
    Part,
    Reply,
    Tool,
    Turn,
)
from agents.backends.keys import HIDDEN, Keys
from levels.errors import UserError

logger = logging.getLogger("agents.backends")


class Teller:
    """Warns once of each thing about a model."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._told: dict[str, object] = {}

    def __call__(self, news: str) -> None:
        mine = object()
        if self._told.setdefault(news, mine) is mine:
            logger.warning("%s %s", self._name, news)


class Wrapper(Backend):
    """The same model as `inner`."""

    def __init__(self, inner: Backend) -> None:
        self.inner = inner

    @property
    def info(self) -> ModelInfo:
        return self.inner.info

    @property
    def takes_tools(self) -> bool:
        return self.inner.takes_tools

    def close(self) -> None:
        self.inner.close()


class ImageLimit(Wrapper):
    """Refuses a request with too many images before it costs anything."""

    def __init__(self, inner: Backend, max_images: int) -> None:
        super().__init__(inner)
        self._max_images = max_images

    @property
    def info(self) -> ModelInfo:
        info = self.inner.info
        settings = {**info.settings, "max_images": self._max_images}
        sees_images = info.sees_images and self._max_images > 0
        return info.model_copy(update={"settings": settings, "sees_images": sees_images})

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        self._check(context)
        return self.inner.generate(context, prompts, decoding)

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        self._check(context)
        return self.inner.score(context, prompts, continuations)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        self._check([image for turn in turns for image in turn.images])
        return self.inner.converse(turns, tools, decoding)

    def _check(self, context: Sequence[Part]) -> None:
        count = sum(isinstance(part, ImagePart) for part in context)
        if count > self._max_images:
            raise ContextOverflow(f"{count} images in a request; max_images is {self._max_images}")


class Discreet(Wrapper):
    """Keeps the keys among a back end's options out of its errors, which are logged."""

    def __init__(self, inner: Backend, keys: Keys) -> None:
        super().__init__(inner)
        self._keys = keys

    def generate(
        self, context: Sequence[Part], prompts: Sequence[str], decoding: Decoding
    ) -> list[Reply]:
        with self._hiding():
            return self.inner.generate(context, prompts, decoding)

    def score(
        self, context: Sequence[Part], prompts: Sequence[str], continuations: Sequence[str]
    ) -> list[list[float]]:
        with self._hiding():
            return self.inner.score(context, prompts, continuations)

    def converse(
        self, turns: Sequence[Turn], tools: Sequence[Tool], decoding: Decoding
    ) -> list[Reply]:
        with self._hiding():
            return self.inner.converse(turns, tools, decoding)

    @contextmanager
    def _hiding(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if HIDDEN not in (safe := self._keys.hide_in_error(str(error))):
                raise
            if isinstance(error, ModelError | UserError):
                error.args = (safe,)
                raise
            raise ModelError(f"{type(error).__name__}: {safe}") from None
