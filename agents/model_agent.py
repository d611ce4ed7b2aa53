"""The base of agents that ask a model: memory of views, logged calls, and the overflow policy."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from agents.backends.base import (
    Backend,
    ContextOverflow,
    Decoding,
    ImagePart,
    Part,
    Reply,
    Unsupported,
)
from agents.base import Agent
from agents.examples import WorkedExample, example_parts, warn_of_lost_examples
from agents.options import ModelOptions, answer_decoding, restating_tokens
from agents.prompts import Prompts
from agents.reading import MAX_REPLY, shortened, usable_text
from agents.trace import REASK, Call
from escape_env.answers import read_answer
from escape_env.env import Info, Observation
from levels.errors import UserError
from levels.frozen import Frozen
from levels.question import Question

T = TypeVar("T")

# Characters: of a reply that is too long to submit, and of one that a second request repeats.
_KEPT, _QUOTED = 20_000, 4000
# A reply with more characters than this for each token allowed has ignored its limit.
_LONGEST_TOKEN = 200


class ModelAgent(Agent):
    """Subclasses write `decide`. Each view that they have seen is in `self.views`."""

    Options: ClassVar[type[Frozen]] = ModelOptions
    needs_model = True
    plays_rooms = False
    model_sees_images: ClassVar[bool] = True
    """False for an agent whose main model gets only text."""
    prompt_names: ClassVar[tuple[str, ...]] = ("answer", "shape_", "style_", "caption")
    """How the names of the prompts that it uses begin."""
    model: Backend
    captioner: Backend
    examples: Sequence[WorkedExample] = ()
    """For the option `shots`. The harness sets them before each episode, from `agents.Shots`."""
    examples_origin: str | None = None
    """What identifies the examples of all episodes, wherever their files are kept."""

    def __init__(
        self, model: Backend | None = None, captioner: Backend | None = None, **options: Any
    ) -> None:
        super().__init__(model, captioner, **options)
        self.prompts = Prompts(self.options.prompts)
        self._check_models()
        self.reset()

    def _check_models(self) -> None:
        viewers = [self.model] * self.model_sees_images + [self.captioner] * self.uses_captioner
        for viewer in viewers:
            if not viewer.info.sees_images:
                role = "model" if viewer is self.model and self.model_sees_images else "captioner"
                raise Unsupported(
                    f"{viewer.info.name} cannot see images, so it cannot be the {role}"
                )
        by_margin = self.options.margin_threshold is not None or self.options.paths > 1
        if by_margin and not self.model.info.token_control:
            raise Unsupported(
                "minimum-margin decoding chooses each token from the model's probabilities, and "
                f"{self.model.info.name} does not allow that; use an hf: model"
            )

    def identity(self) -> dict[str, Any]:
        # Defaults are left out so that an option added later does not outdate a calibration.
        options = self.options.model_dump(mode="json", exclude_defaults=True, exclude={"prompts"})
        names = self.prompt_names
        if self.options.shots:
            options["shots_from"], names = self.examples_origin, (*names, "example")
        # Absent when off, as it is in whatever was stored before the option existed.
        options.pop("reask", None)
        if self.options.reask:
            options |= {"reask": True, "reask_prompt": self.prompts.select(["reask"])["reask"][0]}
        return options | {"prompts": self.prompts.select(names)}

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self.views: dict[str, ImagePart] = {}
        self.titles: dict[str, str] = {}
        self._captions: dict[str, str] = {}
        self._as_text: set[str] = set()
        self._left_out: set[str] = set()
        self._shots: int | None = None
        self._answered_from: Sequence[Part] = ()

    def act(self, obs: Observation, info: Info) -> str:
        if info["task"] == "escape" and not self.plays_rooms:
            raise UserError(f"{type(self).__name__} answers single questions, not whole rooms")
        self.see(obs, info)
        return self.decide(info)

    def see(self, obs: Observation, info: Info) -> None:
        for name, label in zip(info["scenes"], info["labels"], strict=True):
            self.titles[name] = f"{name} ({label})" if label else name
        name = self.view_name(info)
        self.titles.setdefault(name, f"{self.titles[info['view']]}, enlarged")
        self.views[name] = ImagePart(obs["image"].copy(), name)

    def view_name(self, info: Info) -> str:
        """Where in `self.views` the picture goes. By default a zoom takes its view's place."""
        return str(info["view"])

    @abstractmethod
    def decide(self, info: Info) -> str:
        """The next action."""

    def ask(
        self,
        purpose: str,
        context: Sequence[Part],
        prompts: Sequence[str],
        decoding: Decoding,
        model: Backend | None = None,
    ) -> list[Reply]:
        """Generate, and log the call. Any examples come before a request for the "answer"."""
        if purpose != "answer":
            return self._ask(purpose, context, prompts, decoding, model)
        self._answered_from = context
        return self.with_examples(
            context, lambda whole: self._ask(purpose, whole, prompts, decoding, model)
        )

    def _ask(
        self,
        purpose: str,
        context: Sequence[Part],
        prompts: Sequence[str],
        decoding: Decoding,
        model: Backend | None,
    ) -> list[Reply]:
        model = model or self.model
        replies = [
            self._within_bounds(reply, purpose, decoding)
            for reply in model.generate(context, prompts, decoding)
        ]
        self._log(purpose, model, context, prompts, replies=replies)
        if cut := sum(reply.finish == "length" for reply in replies if purpose == "answer"):
            self.record(notes=[f"{cut} of {len(replies)} replies hit the limit of max_tokens"])
        return replies

    def _within_bounds(self, reply: Reply, purpose: str, decoding: Decoding) -> Reply:
        """An answer must fit in an action, and other replies come back in every later request."""
        asked = max(_KEPT, decoding.max_tokens * _LONGEST_TOKEN)
        if len(reply.text) <= (MAX_REPLY if purpose == "answer" else min(asked, MAX_REPLY)):
            return reply
        note = f"a reply had {len(reply.text):,} characters, so only its start and end are kept"
        self.record(notes=[note])
        return shortened(reply, _KEPT)

    def score(
        self, purpose: str, context: Sequence[Part], prompts: Sequence[str], endings: Sequence[str]
    ) -> list[list[float]]:
        """Score given replies, and log the call."""
        logprobs = self.model.score(context, prompts, endings)
        self._log(purpose, self.model, context, prompts, continuations=endings, logprobs=logprobs)
        return logprobs

    def _log(
        self,
        purpose: str,
        model: Backend,
        context: Sequence[Part],
        prompts: Sequence[str],
        **result: Any,
    ) -> None:
        parts = tuple(part if isinstance(part, str) else f"<image {part.name}>" for part in context)
        name = model.info.name
        call = Call(purpose=purpose, model=name, context=parts, prompts=tuple(prompts), **result)
        self.record(calls=[call])

    def caption(self, view: str) -> str:
        """Describe a view from its image alone, once."""
        return self._caption(self.views[view])

    def _caption(self, image: ImagePart) -> str:
        if image.digest not in self._captions:
            decoding = Decoding(max_tokens=self.options.caption_tokens)
            prompt = self.prompts.fill("caption")
            (reply,) = self.ask("caption", [image], [prompt], decoding, self.captioner)
            self._captions[image.digest] = " ".join(reply.text.split())
        return self._captions[image.digest]

    def with_views(
        self, call: Callable[[list[Part]], T], images: Sequence[str], captions: Sequence[str] = ()
    ) -> T:
        """Make a call on a context of captions, then images, shortening it until it fits.

        The policy: the oldest image becomes its caption, until one image is left. Then the oldest
        caption is left out. Each such change is noted, and lasts for the episode.
        """
        while True:
            shown = [view for view in images if view not in self._as_text or view == images[-1]]
            told = dict.fromkeys([*captions, *(view for view in images if view not in shown)])
            kept = [view for view in told if view not in self._left_out]
            context: list[Part] = [f"{self.titles[view]}: {self.caption(view)}\n" for view in kept]
            for view in shown:
                context += [f"{self.titles[view]}:", self.views[view]]
            try:
                return call(context)
            except ContextOverflow:
                if len(shown) > 1:
                    self._as_text.add(shown[0])
                    self.record(notes=[f"context full: {shown[0]} is given as a caption"])
                elif kept:
                    self._left_out.add(kept[0])
                    self.record(notes=[f"context full: the caption of {kept[0]} is left out"])
                else:
                    raise

    def with_examples(self, context: Sequence[Part], call: Callable[[Sequence[Part]], T]) -> T:
        """Make a call with the examples first. If it does not fit, the last of them is left out."""
        if self._shots is None:
            self._shots = self.options.shots
            if len(self.examples) != self._shots:
                raise UserError(
                    f"shots is {self._shots}, but the agent has {len(self.examples)} examples; "
                    "set agent.examples = agents.Shots(levels, shots).for_level(level)"
                )
            self.record(notes=[f"example {n}: {e.id}" for n, e in enumerate(self.examples, 1)])
        while self._shots:
            size = len(next(iter(self.views.values())).pixels)
            reasoning = self.options.style != "direct"
            shown = self.examples[: self._shots]
            parts = example_parts(shown, self.prompts, size, self._show_example, reasoning)
            try:
                return call([*parts, *context])
            except ContextOverflow:
                self.record(notes=[f"context full: example {self._shots} is left out"])
                self._shots -= 1
                warn_of_lost_examples(self.model.info.name)
        return call(context)

    def _show_example(self, title: str, image: ImagePart) -> list[Part]:
        """An example's view comes in the form in which the model gets those of the level."""
        if self.model_sees_images and getattr(self.options, "memory", None) != "captions":
            return [f"{title}:", image]
        blind = not (self.model_sees_images or self.uses_captioner)
        return [] if blind else [f"{title}: {self._caption(image)}\n"]

    def answer_prompts(self, question: Question) -> list[str]:
        """Every variant of the request for an answer."""
        style = self.prompts.fill(f"style_{self.options.style}", shape=self._shape(question))
        return self.prompts.variants("answer", question=question.text, format=style)

    def _shape(self, question: Question) -> str:
        return self.prompts.fill(f"shape_{question.task}", options=", ".join(question.options))

    def answer_decoding(self, question: Question, samples: int = 1) -> Decoding:
        return answer_decoding(self.options, question, samples, self.seed)

    def answer(
        self,
        question: Question,
        images: Sequence[str],
        captions: Sequence[str] = (),
        preface: str = "",
    ) -> str:
        """Ask, and return the reply to submit."""
        prompts = [preface + self.answer_prompts(question)[0]]
        decoding = self.answer_decoding(question)
        replies = self.with_views(
            lambda context: self.ask("answer", context, prompts, decoding), images, captions
        )
        return self.final_reply(question, usable_text(replies[0]))

    def final_reply(self, question: Question, reply: str) -> str:
        """What to submit for the last reply: if it is unparsed, ask once for the answer alone."""
        if not self.options.reask or read_answer(reply, question):
            return reply
        prompt = self.prompts.fill(
            "reask", question=question.text, reply=reply[-_QUOTED:], shape=self._shape(question)
        )
        tokens = max(self.options.max_tokens or 0, restating_tokens(question))
        # If the views and the reply do not fit together, the reply matters more.
        for context in (self._answered_from, ()):
            try:
                (again,) = self.ask(REASK, context, [prompt], Decoding(max_tokens=tokens))
            except ContextOverflow:
                self.record(notes=["context full: the request for the final answer did not fit"])
                continue
            read = read_answer(usable_text(again), question)
            outcome = "the second is submitted" if read else "the second is unparsed too"
            self.record(notes=[f"the reply was unparsed, so the model was asked again; {outcome}"])
            return usable_text(again) if read else reply
        return reply
