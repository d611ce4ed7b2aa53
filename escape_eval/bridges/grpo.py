"""The environment as TRL's `GRPOTrainer` takes it: an object whose methods are the tools."""

import inspect
from collections.abc import Callable
from typing import Any

from PIL import Image

from agents.prompts import Prompts
from escape_env.env import EscapeRoomEnv, Observation, Reward
from escape_env.observe import verbs_of
from escape_env.tools import Json, schemas_of, tell_result, tell_start, tool_action
from escape_eval.bridges.curriculum import Curriculum
from escape_eval.extras import require_extra
from levels.errors import UserError
from levels.suite import load_suite

OVER = "This room is over. Call no more tools."
_TYPES = {"string": str, "number": float, "array": list[float]}


class GrpoRooms:
    """Pass it as `environment_factory`, and `dataset()` as `train_dataset`.

    `settings` are the environment's: `image_size`, `max_steps`, `zoom` and so on.
    """

    def __init__(
        self,
        suite: str = "scenes",
        split: str = "train",
        *,
        size: int | None = None,
        reward: Reward = "strict",
        look_cost: float = 0.0,
        curriculum: Curriculum | None = None,
        **settings: Any,
    ) -> None:
        self.curriculum, self.look_cost = curriculum, look_cost
        self._levels = load_suite(suite, split, size)
        self._settings: dict[str, Any] = settings | {"reward": reward, "look_cost": look_cost}
        if curriculum and getattr(self._levels.dials, "rung", "no such dial") is not None:
            raise UserError("a curriculum sets the rung itself; name scenes without that dial")
        env = self.make_env()
        # TRL reads the tools once, from the class. A suite's levels are all of one sort.
        verbs = verbs_of(env.reset(options={"level": 0})[1], env.gives_hints)
        tools = (one["function"] for one in schemas_of(verbs, env.extent))
        self._kind = type("EscapeRoom", (Rollout,), {one["name"]: _method(one) for one in tools})

    def __call__(self) -> "Rollout":
        return self._kind(self)

    def dataset(self) -> Any:
        """A row for each level, so that the rollouts of a group play the same room."""
        require_extra("trl", "datasets", "GRPO")
        from datasets import Dataset

        prompts = Prompts()
        rules = prompts.fill("chat_system", how=prompts.fill("chat_tools"))
        prompt = [{"role": "system", "content": rules}, {"role": "user", "content": ""}]
        count = len(self._levels)
        return Dataset.from_dict({"prompt": [prompt] * count, "level": list(range(count))})

    def make_env(self) -> EscapeRoomEnv:
        """At the curriculum's present rung."""
        dials = {"rung": self.curriculum.rung} if self.curriculum else {}
        return EscapeRoomEnv(levels=self._levels.narrowed(**dials), **self._settings)


class Rollout:
    """TRL offers the model every public method but these two, so it has no others."""

    def __init__(self, rooms: GrpoRooms) -> None:
        self._rooms = rooms

    def reset(self, level: int, **row: Any) -> list[Json]:
        curriculum = self._rooms.curriculum
        self._env, self._unnoted = self._rooms.make_env(), curriculum and curriculum.rung
        self._obs, self._info = self._env.reset(options={"level": level})
        self._reward = 0.0
        return [_text(tell_start(self._info)), _picture(self._obs)]

    def get_reward(self) -> float:
        if self._rooms.curriculum and self._unnoted:
            self._rooms.curriculum.note(self._unnoted, bool(self._info.get("strict")))
            self._unnoted = None
        if "outcome" in self._info:
            return self._reward
        # The environment charges for looks at the end, which falling silent must not avoid.
        return self._reward - self._rooms.look_cost * self._info["looks"]

    def _step(self, action: str) -> list[Json]:
        earlier, before = self._obs["image"], self._info
        if "outcome" in before:
            return [_text(OVER)]
        self._obs, reward, _, _, self._info = self._env.step(action)
        self._reward += reward
        if "outcome" in self._info:
            return [_text(f"{self._info['message']} {OVER}")]
        is_news = self._info["looks"] > before["looks"] or (earlier != self._obs["image"]).any()
        told = _text(tell_result(self._info, before))
        return [told, _picture(self._obs)] if is_news else [told]


def _method(tool: Json) -> Callable[..., list[Json]]:
    """With the signature and docstring from which transformers derives that tool's schema."""
    schema = tool["parameters"]

    def method(self: Rollout, /, **arguments: Any) -> list[Json]:
        return self._step(tool_action(tool["name"], arguments))

    kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    parameters, lines = [inspect.Parameter("self", kind)], []
    method.__annotations__ = {}
    for name, told in schema["properties"].items():
        default = empty if name in schema["required"] else ""
        hint = method.__annotations__[name] = _TYPES[told["type"]]
        parameters.append(inspect.Parameter(name, kind, default=default, annotation=hint))
        lines.append(f"    {name}: {told['description']}")
    method.__name__ = tool["name"]
    method.__doc__ = "\n".join([tool["description"], *(["", "Args:", *lines] if lines else [])])
    method.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return method


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _picture(obs: Observation) -> Json:
    return {"type": "image", "image": Image.fromarray(obs["image"])}
