"""Ways to choose the next view. None may depend on the stop rule, or its guarantee is lost."""

import re
from collections.abc import Callable, Sequence

from agents.backends.base import Decoding, Part
from agents.model_agent import ModelAgent
from agents.reading import usable_text
from escape_env.env import Info
from levels.registry import Registry

NAME_TOKENS = 24

Order = Callable[[ModelAgent, Info], str]

ORDERS: Registry[Order] = Registry(
    "order",
    {
        "listed": "agents.explore:as_listed",
        "random": "agents.explore:at_random",
        "model": "agents.explore:by_model",
    },
)


def register_order(name: str, order: Order) -> None:
    """Add a function of (agent, info) that returns one of `info["unseen"]`."""
    ORDERS.register(name, order)


def as_listed(agent: ModelAgent, info: Info) -> str:
    return info["unseen"][0]


def at_random(agent: ModelAgent, info: Info) -> str:
    return agent.rng.choice(info["unseen"])


def by_model(agent: ModelAgent, info: Info) -> str:
    """Show the main scene and the names of the things in it, and ask."""
    unseen = info["unseen"]
    if len(unseen) == 1:
        return unseen[0]
    scenes = ", ".join(agent.titles[view] for view in unseen)
    prompt = agent.prompts.fill("next_view", question=info["question"], scenes=scenes)
    return agent.with_views(
        lambda context: pick_view(agent, "next view", context, prompt, unseen), info["seen"][:1]
    )


def pick_view(
    agent: ModelAgent, purpose: str, context: Sequence[Part], prompt: str, views: Sequence[str]
) -> str:
    """The view that the model names. If it names none, the likeliest name, or else the first."""
    (reply,) = agent.ask(purpose, context, [prompt], Decoding(max_tokens=NAME_TOKENS))
    text = re.sub(r"(?<=[a-z])[ _-](?=\d)", "", usable_text(reply).casefold())
    named = [view for view in views if re.search(rf"\b{re.escape(view.casefold())}\b", text)]
    if len(named) == 1:
        return named[0]
    views, lack = named or views, f"{purpose}: the reply named no one view"
    if agent.model.info.token_control:
        # The full stop keeps "scene1" from taking the probability of "scene10" too.
        (logprobs,) = agent.score(purpose, context, [prompt], [f"{view}." for view in views])
        agent.fall_back("likeliest view", f"{lack}, so the likeliest was taken")
        return views[logprobs.index(max(logprobs))]
    agent.fall_back("first view", f"{lack}, so the first was taken")
    return views[0]
