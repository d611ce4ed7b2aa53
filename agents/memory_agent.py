"""`memory`: the model chooses each action, from a bounded record of what it has seen and tried."""

from collections import Counter, deque
from collections.abc import Callable
from typing import TypeVar

from pydantic import Field

from agents.backends.base import ContextOverflow, Decoding, Part
from agents.menu import entry, named_action, possible_actions
from agents.model_agent import ModelAgent
from agents.options import ModelOptions
from agents.reading import usable_text
from escape_env.answers import read_answer
from escape_env.env import Info
from escape_env.observe import lock_question

T = TypeVar("T")

ACTION_TOKENS = 24
MAX_KEPT = 1_000_000
_LINE = 200
_NO_ACTION = "the reply named no action"


class MemoryOptions(ModelOptions):
    images: int = Field(default=3, ge=1, le=MAX_KEPT)
    notes: int = Field(default=16, ge=0, le=MAX_KEPT)
    history: int = Field(default=6, ge=0, le=MAX_KEPT)
    repeats: int = Field(default=1, ge=0)


class MemoryAgent(ModelAgent):
    """Keeps a note on each view, its failed attempts, its last actions and its last few images."""

    Options = MemoryOptions
    plays_rooms = True
    uses_captioner = True
    prompt_names = (*ModelAgent.prompt_names, "room_")

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._recent: list[str] = []
        self._failures: list[str] = []
        self._hints: list[str] = []
        self._done: Counter[str] = Counter()
        self._history: deque[str] = deque(maxlen=self.options.history)
        self._last: tuple[str, Info] | None = None
        self._images, self._lines = self.options.images, self.options.notes

    def decide(self, info: Info) -> str:
        self._remember(info)
        menu = [one for one in possible_actions(info) if self._done[one] <= self.options.repeats]
        action = choice = self._choose(info, menu)
        if lock := next((k for k in info["locks"] if choice == entry(k["name"])), None):
            question = lock_question(lock)
            assert question is not None
            prompt, decoding = self.answer_prompts(question)[0], self.answer_decoding(question)
            (reply,) = self._with_memory(lambda seen: self.ask("answer", seen, [prompt], decoding))
            text = self.final_reply(question, usable_text(reply))
            reading = read_answer(text, question)
            action = f"enter {text} at {lock['name']}"
            choice = f"enter {reading.value if reading else '?'} at {lock['name']}"
        self._last = choice, info
        return action

    def _remember(self, info: Info) -> None:
        self._recent = [*(view for view in self._recent if view != info["view"]), info["view"]]
        if self._last is None:
            return
        action, before = self._last
        self._history.append(f"{action}: {info['message']}"[:_LINE])
        if action.startswith("hint") and not info["invalid"]:
            self._hints.append(info["message"][:_LINE])
        unchanged = all(info[name] == before[name] for name in ("opened", "inventory"))
        if action.startswith(("enter", "use", "combine")) and unchanged:
            self._failures.append(action)
        # A small model would otherwise pace between two views until its steps ran out.
        if not unchanged or action.startswith("press"):
            self._done.clear()
        elif not action.startswith("hint"):
            self._done[action] += 1

    def _choose(self, info: Info, menu: list[str]) -> str:
        """The action that the reply names. Failing that, the likeliest, or else a random one."""
        if not menu:
            self.fall_back("giving up", "every action has been repeated, so the agent gave up")
            return "abstain"
        if len(menu) == 1:
            return menu[0]
        remarks = {
            f"inspect {view}": f" ({', '.join(marks)})"
            for view, label in zip(info["scenes"], info["labels"], strict=True)
            if (marks := [label] * bool(label) + ["new"] * (view in info["unseen"]))
        }
        locks = [
            f"{lock['name']} (in {lock['view']}): "
            + (
                f"{lock['question']['text']} Attempts left: {lock['attempts_left']}."
                if lock["question"]
                else "It takes an item."
            )
            for lock in info["locks"]
        ]
        prompt = self.prompts.fill(
            "room_action",
            locks=_lines(locks + [f"{name}: no response yet." for name in info.get("waiting", ())]),
            inventory=", ".join(info["inventory"]) or "empty",
            actions="\n".join(action + remarks.get(action, "") for action in menu),
        )
        tokens, temperature = self.options.max_tokens or ACTION_TOKENS, self.options.temperature
        decoding = Decoding(max_tokens=tokens, temperature=temperature, seed=self.seed)

        def choose(context: list[Part]) -> str:
            (reply,) = self.ask("action", context, [prompt], decoding)
            if named := named_action(reply, menu):
                return named
            if not self.model.info.token_control:
                self.fall_back("random action", f"{_NO_ACTION}, so one was drawn at random")
                return self.rng.choice(menu)
            # Scored as a mean over characters, or the shortest action would always win.
            (logprobs,) = self.score("action", context, [prompt], [f"{one}." for one in menu])
            self.fall_back("likeliest action", f"{_NO_ACTION}, so the likeliest was taken")
            return max(zip(menu, logprobs, strict=True), key=lambda one: one[1] / len(one[0]))[0]

        return self._with_memory(choose)

    def _with_memory(self, call: Callable[[list[Part]], T]) -> T:
        """If the context is too long, keep fewer images, and then fewer notes, from here on."""
        while True:
            shown = self._recent[-self._images :]
            noted = _last(self._recent[: -len(shown)], self._lines)
            notes = [f"{self.titles[view]}: {self.caption(view)}" for view in noted]
            context: list[Part] = [
                self.prompts.fill(
                    "room_memory",
                    notes=_lines(notes + _last(self._hints, self._lines)),
                    failures=_lines(_last(list(dict.fromkeys(self._failures)), self._lines)),
                    history=_lines(list(self._history)),
                )
            ]
            for view in shown:
                context += [f"{self.titles[view]}:", self.views[view]]
            try:
                return call(context)
            except ContextOverflow:
                if len(shown) > 1:
                    self._images = len(shown) - 1
                elif self._lines:
                    self._lines //= 2
                else:
                    raise
                self.record(notes=[f"context full: {self._images} images, {self._lines} notes"])


def _last(lines: list[str], count: int) -> list[str]:
    return lines[max(0, len(lines) - count) :]


def _lines(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines) or "none"
