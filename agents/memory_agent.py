"""`memory`: the model chooses each action, from a bounded record of what it has seen and tried."""

import re
from collections import deque
from collections.abc import Callable
from itertools import combinations
from typing import TypeVar

from pydantic import Field

from agents.backends.base import ContextOverflow, Decoding, Part
from agents.model_agent import ModelAgent, ModelOptions, usable_text
from escape_env.actions import fold
from escape_env.answers import read_answer
from escape_env.env import Info
from escape_env.observe import lock_question

T = TypeVar("T")

ACTION_TOKENS = 24
_LINE = 200


class MemoryOptions(ModelOptions):
    images: int = Field(default=3, ge=1)
    notes: int = Field(default=16, ge=0)
    history: int = Field(default=6, ge=0)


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
        self._history: deque[str] = deque(maxlen=self.options.history)
        self._last: tuple[str, Info] | None = None
        self._images, self._lines = self.options.images, self.options.notes

    def decide(self, info: Info) -> str:
        self._remember(info)
        menu = self._menu(info)
        action = choice = self._choose(info, menu) if menu else "abstain"
        if lock := next((k for k in info["locks"] if choice == _entry(k["name"])), None):
            question = lock_question(lock)
            assert question is not None
            prompt, decoding = self.answer_prompts(question)[0], self.answer_decoding(question)
            (reply,) = self._with_memory(lambda seen: self.ask("answer", seen, [prompt], decoding))
            reading = read_answer(text := usable_text(reply), question)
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

    def _menu(self, info: Info) -> list[str]:
        """Every action that the room would accept now."""
        held, actions = info["inventory"], [f"take {item}" for item in info["items"]]
        for lock in info["locks"]:
            uses = [f"use {item} on {lock['name']}" for item in held]
            actions += [_entry(lock["name"])] if lock["question"] else uses
            actions += [f"hint {lock['name']}"] if lock.get("hints_left") else []
        actions += [f"combine {first} with {second}" for first, second in combinations(held, 2)]
        return [f"inspect {view}" for view in info["scenes"] if view != info["view"]] + actions

    def _choose(self, info: Info, menu: list[str]) -> str:
        """The action that the reply names. Failing that, the likeliest, or else a random one."""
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
            if named := _named(usable_text(reply), menu):
                return named
            if not self.model.info.token_control:
                self.record(notes=["the reply named no action, so one was drawn at random"])
                return self.rng.choice(menu)
            # Scored as a mean over characters, or the shortest action would always win.
            (logprobs,) = self.score("action", context, [prompt], [f"{one}." for one in menu])
            self.record(notes=["the reply named no action, so the likeliest was taken"])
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


def _entry(lock: str) -> str:
    return f"enter a code at {lock}"


def _last(lines: list[str], count: int) -> list[str]:
    return lines[max(0, len(lines) - count) :]


def _lines(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines) or "none"


def _named(reply: str, menu: list[str]) -> str | None:
    """The action that a reply ends on. "enter 1234 at door" counts as choosing that lock."""
    text = _bare(re.sub(r"\benter\b[^\n]{0,80}?\bat\b", "enter a code at", reply.casefold()))
    ends = {
        action: (found[-1].end(), len(action))
        for action in menu
        if (found := list(re.finditer(re.escape(_bare(action)) + r"(?!\d)", text)))
    }
    return max(ends, key=ends.__getitem__, default=None)


def _bare(action: str) -> str:
    return fold(re.sub(r"\bthe\b", " ", action.casefold()))
