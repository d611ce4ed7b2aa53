"""The conformal agent's way through a whole room.

The guarantee needs each lock's context to depend only on the level and the locks already open,
never on how soon the rule committed. So locks are taken in the order of their numbers, every view
is forgotten when one opens, and items and buttons are handled only while no stop rule is running.

When the views run out, the agent enters its candidates from the last to the first, as forced
answers.
"""

import random
from collections.abc import Generator, Sequence
from itertools import combinations
from typing import Any, Protocol, TypeVar

from agents.trace import Assessment
from escape_env.answers import read_answer
from escape_env.env import Info
from escape_env.observe import lock_question
from levels.question import Question

T = TypeVar("T")
# Yields actions. `Tour.info` is brought up to date before it goes on.
Moves = Generator[str, None, T]
LockInfo = dict[str, Any]


class Solver(Protocol):
    """What a tour needs from its agent."""

    seed: int
    rng: random.Random

    @property
    def abstains(self) -> bool: ...
    def forget_all_but(self, views: Sequence[str]) -> None: ...
    def next_view(self, info: Info) -> str: ...
    def assess(self, lock: str, question: Question, views: Sequence[str]) -> Assessment: ...
    def commits(self, assessment: Assessment) -> bool: ...
    def gives_up(self, assessments: Sequence[Assessment]) -> bool: ...
    def last_resort(self, question: Question, assessment: Assessment) -> Assessment: ...
    def record(self, **fields: Any) -> None: ...


class Tour:
    """One episode."""

    def __init__(self, agent: Solver) -> None:
        self._agent, self._moves = agent, self._play()
        self._opened: set[int] = set()
        self._tried: set[str] = set()
        self._presses = 0
        self._visited: list[str] = []
        self._first: list[str] = []

    def act(self, info: Info) -> str:
        self.info = info
        return next(self._moves, "abstain")

    def _play(self) -> Moves[None]:
        self._first = [self.info["view"]]
        self._visited = self._first.copy()
        while lock := (yield from self._reach_lock()):
            if lock["name"] not in self.info["opened"]:
                yield from self._solve(lock)
            if lock["name"] not in self.info["opened"]:
                return
            self._opened.add(lock["number"])
            self._first, self._visited = [self._first[0], lock["view"]], []

    def _reach_lock(self) -> Moves[LockInfo | None]:
        """Walk on until the next lock is found and asks its question, or an item has opened it."""
        self._agent.forget_all_but(self._visited)
        self._agent.rng = random.Random(f"{self._agent.seed}/{len(self._opened)}")
        wanted = min(set(range(1, len(self._opened) + 2)) - self._opened)
        gained = self.info["inventory"], self._presses
        while True:
            if self._visited:
                yield from self._handle()
            found = [lock for lock in self.info["locks"] if lock["view"] in self._visited]
            lock = next((lock for lock in found if lock["number"] == wanted), None)
            if lock and (lock["question"] or (yield from self._try_items(lock))):
                return lock
            if self._to_see():
                yield from self._look(self.info["question"])
            elif (yield from self._combine()):
                continue
            elif gained != (now := (self.info["inventory"], self._presses)):
                # What was gained may have changed a view, or woken a lock.
                gained, self._visited = now, []
            else:
                return (yield from self._any_lock(found))

    def _handle(self) -> Moves[None]:
        """Take and press all that is in view."""
        while self.info["items"] or self.info.get("buttons"):
            if self.info["items"]:
                yield f"take {self.info['items'][0]}"
                continue
            yield f"press {self.info['buttons'][0]}"
            self._presses += 1
            # What a button changes elsewhere must be seen again.
            self._visited = [view for view in self._visited if view not in self.info["unseen"]]

    def _any_lock(self, found: list[LockInfo]) -> Moves[LockInfo | None]:
        """For a user's room whose locks are not listed in an order that can be followed."""
        for lock in found:
            if lock["question"] or (yield from self._try_items(lock)):
                return lock
        return None

    def _try_items(self, lock: LockInfo) -> Moves[bool]:
        """The newest item first. A wrong one costs a step, and no attempt."""
        uses = (f"use {item} on {lock['name']}" for item in reversed(self.info["inventory"]))
        for use in [use for use in uses if use not in self._tried]:
            self._tried.add(use)
            yield use
            if lock["name"] in self.info["opened"]:
                return True
        return False

    def _combine(self) -> Moves[bool]:
        held = self.info["inventory"]
        for pair in combinations(reversed(held), 2):
            # A pair that did nothing may work once another lock is open.
            action = "combine {} with {}".format(*pair)
            if (attempt := f"{action} after {len(self._opened)}") not in self._tried:
                self._tried.add(attempt)
                yield action
                if self.info["inventory"] != held:
                    return True
        return False

    def _to_see(self) -> list[str]:
        # A view that an earlier walk found must be found again.
        via, visited = self.info.get("via", {}), {None, *self._visited}
        return [v for v in self.info["scenes"] if v not in visited and via.get(v) in visited]

    def _look(self, question: str) -> Moves[None]:
        """The main scene, then what was last opened, then the rest in the agent's `order`."""
        unseen = self._to_see()
        view = next((view for view in self._first if view in unseen), None)
        if view is None:
            # The order may know only what this walk has shown.
            known = {name: self.info[name] for name in ("task", "options", "scenes", "labels")}
            walk = {"view": self._visited[-1], "seen": (*self._visited,), "unseen": (*unseen,)}
            view = self._agent.next_view(known | walk | {"question": question})
        self._visited.append(view)
        yield f"inspect {view}"

    def _solve(self, lock: LockInfo) -> Moves[None]:
        """After each look, ask the rule whether to try the code."""
        agent, name, question = self._agent, lock["name"], lock_question(lock)
        assert question is not None
        assessments: list[Assessment] = []
        failed: set[str | None] = {None}
        while True:
            assessments.append(latest := agent.assess(name, question, self._visited))
            if latest.candidate not in failed and agent.commits(latest):
                failed.add(latest.candidate)
                yield f"enter {latest.reply} at {name}"
                if name in self.info["opened"]:
                    return
            if agent.gives_up(assessments):
                yield "abstain"
            if not self._to_see():
                break
            yield from self._look(question.text)
        # The views have run out: the last candidate, then earlier ones while attempts last.
        final = agent.last_resort(question, latest)
        if final.reply != latest.reply and (reading := read_answer(final.reply, question)):
            assessments[-1] = final.model_copy(update={"candidate": reading.value})
        for assessment in reversed(assessments):
            agent.record(reason="forced")
            if not agent.abstains and assessment.candidate not in failed:
                failed.add(assessment.candidate)
                yield f"enter {assessment.reply} at {name}"
            if name in self.info["opened"]:
                return
        # A calibrator enters the true code in place of this, and the walk goes on.
        yield "abstain"
