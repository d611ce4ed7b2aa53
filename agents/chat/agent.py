"""The agent: it passes the room's words to the model, and the model's actions to the room."""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field

from agents.backends.base import (
    Backend,
    ContextOverflow,
    Decoding,
    ImagePart,
    Part,
    Reply,
    Tool,
    ToolCall,
    Turn,
    Unsupported,
)
from agents.base import Agent
from agents.chat.history import History, logged
from agents.chat.written import written_action
from agents.options import MAX_TOKENS
from agents.prompts import Prompts
from agents.reading import shortened
from agents.trace import REASK, Call
from escape_env.actions import UNREADABLE, USAGE, Refused, fold, parse_action, spell
from escape_env.answers import read_answer
from escape_env.env import Info, Observation
from escape_env.observe import is_zoomed, lock_question, offers_hints
from escape_env.pointing import spelled
from escape_env.tools import tell_result, tell_start, tool_action, tool_schemas
from levels.frozen import Frozen
from levels.question import Question

# In characters. A reply comes back in every later request.
_LONGEST_REPLY = 100_000


class ChatOptions(Frozen):
    """docs/agents.md explains each."""

    prompts: str | None = None
    max_tokens: int = Field(default=1024, ge=1, le=MAX_TOKENS)
    temperature: float = Field(default=0.0, ge=0, allow_inf_nan=False)
    images: int = Field(default=20, ge=1)
    tools: bool = True
    reask: bool = True


class Move(NamedTuple):
    action: str
    call: ToolCall | None = None
    """The tool call that it came from, if it did not stand in the reply's text."""

    def response(self, *parts: Part) -> Turn:
        return Turn.tool(self.call, *parts) if self.call else Turn.user(*parts)


class ChatAgent(Agent):
    """Never acts for the model: a reply with no readable action is an invalid step.

    Several calls in one reply are played in order, a step each, and coordinates refer to the
    picture that the call before left. A step logs only the turns that it added, so logs grow
    linearly.
    """

    Options = ChatOptions
    needs_model = True
    model: Backend

    def __init__(
        self, model: Backend | None = None, captioner: Backend | None = None, **options: Any
    ) -> None:
        super().__init__(model, captioner, **options)
        if not self.model.info.sees_images:
            raise Unsupported(
                f"{self.model.info.name} cannot see images, so it cannot be the model"
            )
        self.prompts = Prompts(self.options.prompts)
        self.reset()

    def identity(self) -> dict[str, Any]:
        options = self.options.model_dump(mode="json", exclude_defaults=True, exclude={"prompts"})
        return options | {"prompts": self.prompts.select(["chat_"])}

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._history = History(self.options.images)
        self._tools: list[Tool] = []
        self._how = ""
        self._moves: deque[Move] = deque()
        self._last: tuple[Move, Info, ImagePart] | None = None

    def act(self, obs: Observation, info: Info) -> str:
        window = f" at {spelled(info['window'])}" if is_zoomed(info) else ""
        picture = ImagePart(obs["image"].copy(), info["view"] + window)
        if self._last is None:
            self._open(info, picture, offers_hints(obs["text"]))
        else:
            self._report(info, picture, *self._last)
        move = self._next_move(info)
        self._last = move, info, picture
        return move.action

    def _next_move(self, info: Info) -> Move:
        if not self._moves:
            self._ask("chat", info)
        move = self._moves.popleft()
        if self.options.reask and not self._moves and (asked := _unparsed(move.action, info)):
            shape = self.prompts.fill(f"shape_{asked.task}", options=", ".join(asked.options))
            self._history.add(move.response(self.prompts.fill("chat_reask", shape=shape)))
            self.record(notes=["the answer was unparsed, so the model was asked again"])
            self._ask(REASK, info)
            move = self._moves.popleft()
        return move

    def _open(self, info: Info, picture: ImagePart, hints: bool) -> None:
        if self.options.tools and self.model.takes_tools:
            self._tools = list(tool_schemas(info, hints))
            how = self._how = self.prompts.fill("chat_tools")
        else:
            described = (one["function"] for one in tool_schemas(info, hints))
            actions = "\n".join(f"{USAGE[one['name']]} - {one['description']}" for one in described)
            self._how = self.prompts.fill("chat_text")
            how = f"{self.prompts.fill('chat_actions', actions=actions)}\n{self._how}"
        self._history.add(Turn.system(self.prompts.fill("chat_system", how=how)))
        self._history.add(Turn.user(tell_start(info), picture))

    def _report(
        self, info: Info, picture: ImagePart, move: Move, before: Info, earlier: ImagePart
    ) -> None:
        told = tell_result(info, before)
        if move.action.startswith(UNREADABLE) and not move.call:
            told += f"\n{self._how}"
        is_news = info["looks"] > before["looks"] or picture.digest != earlier.digest
        self._history.add(move.response(told, *[picture] * is_news))

    def _ask(self, purpose: str, info: Info) -> None:
        """Get a reply, log it, and queue its moves: there is always one at least."""
        reply = self._consult(purpose)
        # Servers refuse a turn that is empty.
        self._history.add(
            Turn.assistant(reply if reply.text.strip() or reply.tool_calls else "(nothing)")
        )
        self._moves.extend(Move(tool_action(c.name, c.arguments), c) for c in reply.tool_calls)
        if not self._moves:
            self._moves.append(Move(_written(reply, info)))

    def _consult(self, purpose: str, aside: Sequence[Turn] = ()) -> Reply:
        """Get a reply and log it. `aside` follows the history in this request alone."""
        history = self._history
        reply = self._converse(aside)
        if len(reply.text) > _LONGEST_REPLY:
            self.record(notes=[f"only the ends are kept of {len(reply.text):,} characters"])
            reply = shortened(reply, _LONGEST_REPLY)
        call = Call(
            purpose=purpose,
            model=self.model.info.name,
            context=(*history.take_news(), *logged(aside)),
            prompts=(),
            # Nothing reads the probabilities, which would be most of the log.
            replies=(reply.model_copy(update={"tokens": None}),),
            images=history.images,
        )
        self.record(calls=[call])
        if reply.finish == "length":
            self.record(notes=["the reply hit the limit of max_tokens"])
        return reply

    def _converse(self, aside: Sequence[Turn]) -> Reply:
        options, history = self.options, self._history
        decoding = Decoding(
            max_tokens=options.max_tokens, temperature=options.temperature, seed=self.seed
        )
        note = history.limit_images()
        while True:
            self.record(notes=[note] if note else [])
            try:
                return self.model.converse((*history.turns, *aside), self._tools, decoding)[0]
            except ContextOverflow:
                if not (note := history.shorten()):
                    raise


def _written(reply: Reply, info: Info) -> str:
    if reply.finish == "refusal":
        return f"{UNREADABLE} Your reply was a refusal."
    cut_off = reply.finish == "length"
    try:
        # The last line of a reply that was cut off may hold half a code.
        return spell(
            written_action(reply.text.rpartition("\n")[0] if cut_off else reply.text, info)
        )
    except Refused as refusal:
        return f"{UNREADABLE} {refusal}{' It was cut off, so be shorter.' * cut_off}"


def _unparsed(action: str, info: Info) -> Question | None:
    """The question, if this action would spend an attempt on a reply that cannot be read."""
    try:
        verb, text, name = parse_action(action)
    except Refused:
        return None
    locks = [lock for lock in info["locks"] if lock["question"]]
    if verb == "enter":
        locks = [lock for lock in locks if fold(lock["name"]) == fold(name)]
    if verb not in ("answer", "enter") or len(locks) != 1:
        return None
    question = lock_question(locks[0])
    return None if question is None or read_answer(text, question) else question
