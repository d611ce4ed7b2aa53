"""The two agents that need no model: chance, and the upper bound."""

from collections import deque
from collections.abc import Iterator

from agents.base import Agent
from agents.menu import entry, possible_actions
from escape_env.env import Info, Observation
from escape_env.evidence import route, zoom_to
from escape_env.observe import lock_question
from escape_env.planner import plan
from escape_env.pointing import DEFAULT_EXTENT, Look
from levels.errors import UserError
from levels.props.catalogue import vocabulary
from levels.question import DIGITS, KEYED_TASKS, Question
from levels.schema import Level


class RandomAgent(Agent):
    """Looks at a random number of views, then guesses a well-formed answer.

    In a whole room it draws each action evenly from those that the room would accept.
    """

    def act(self, obs: Observation, info: Info) -> str:
        if info["task"] == "escape":
            return self._wander(info)
        # Stopping with this chance at each step makes the number of looks uniform.
        if info["steps_left"] > 1 and self.rng.randrange(len(info["unseen"]) + 1):
            return f"inspect {self.rng.choice(info['unseen'])}"
        question = lock_question(info["locks"][0])
        return f"answer {self._guess(question, info)}" if question else "abstain"

    def _wander(self, info: Info) -> str:
        actions = [action for action in possible_actions(info) if not action.startswith("hint")]
        action = self.rng.choice(actions or ["abstain"])
        for lock in info["locks"]:
            if action == entry(lock["name"]) and (question := lock_question(lock)):
                return f"enter {self._guess(question, info)} at {lock['name']}"
        return action

    def _guess(self, question: Question, info: Info) -> str:
        rng = self.rng
        if question.task in KEYED_TASKS:
            things = [synonyms[0] for synonyms in rng.sample(vocabulary(), 2)]
            return ", ".join([rng.choice(info["scenes"]), *things])
        if question.task == "true_false":
            return rng.choice(["true", "false"])
        if question.task == "choice":
            return rng.choice(question.options)
        if question.task == "sequence":
            symbols = question.alphabet or "ABCD"
            return "".join(rng.sample(symbols, min(len(symbols), question.length or len(symbols))))
        return "".join(rng.choices(question.alphabet or DIGITS, k=question.length or 4))


class ToldAgent(Agent):
    """An agent that is handed the level, solution and all."""

    _level: Level | None = None

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._level = None

    def reveal(self, level: Level) -> None:
        """Hand over the level. Call it after `reset`."""
        self._level = level

    def take_level(self) -> Level | None:
        """The level, at the first step after it was handed over."""
        level, self._level = self._level, None
        return level


class OracleAgent(ToldAgent):
    """Sees a smallest set of views that settles the level, then answers. It is told the level.

    It zooms where a clue needs that. In a whole room it follows the planner.
    """

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._plan: deque[str] = deque()

    def act(self, obs: Observation, info: Info) -> str:
        # Only `info` says whether zoom is on, and in which coordinates.
        if level := self.take_level():
            self._plan = deque(_way_out(level, info.get("extent")))
        if not getattr(self, "_plan", None):
            raise UserError("the oracle needs agent.reveal(env.unwrapped.level) after each reset")
        return self._plan.popleft()


def _way_out(level: Level, extent: int | None) -> Iterator[str]:
    if level.task == "escape" or any(view.via for view in level.views):
        yield from plan(level, zoom=bool(extent), extent=extent or DEFAULT_EXTENT).actions
        return
    solution = level.exit.solution
    assert solution is not None
    for look in route(solution, [view.name for view in level.views], zoom=bool(extent)):
        whole = look == Look(look.view)
        yield f"inspect {look.view}" if whole or not extent else zoom_to(solution, look, extent)
    yield f"answer {solution.model_reply()}"
