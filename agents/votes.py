"""The paper's five yes-or-no prompts: explore (0) or commit (1)?"""

import math
import re
from collections.abc import Sequence

from agents.backends.base import Decoding, ModelError, Part, Reply
from agents.model_agent import ModelAgent
from agents.reading import usable_text

VOTE_TOKENS = 8
VOTE_SAMPLES = 5
NO_OPINION = 0.5
_DIGIT = re.compile(r"(?<![\w.])[01](?!\w|\.\d)")


def commit_votes(agent: ModelAgent, context: Sequence[Part], question: str) -> tuple[float, ...]:
    """For each prompt, the probability that the model says 1 and not 0."""
    votes = _votes(agent, context, question)
    if any(map(math.isnan, votes)):
        raise ModelError(f"{agent.model.info.name} gave NaN as the probability of a vote")
    return votes


def _votes(agent: ModelAgent, context: Sequence[Part], question: str) -> tuple[float, ...]:
    prompts = agent.prompts.variants("vote", question=question)
    info = agent.model.info
    if info.token_control:
        rows = agent.score("vote", context, prompts, ["0", "1"])
        return tuple((1 + math.tanh((one - zero) / 2)) / 2 for zero, one in rows)
    # With no probabilities to read, they are estimated by sampling, if the server samples.
    sampled = not info.logprobs and info.settings.get("samples_vary", True)
    count = VOTE_SAMPLES if sampled else 1
    decoding = Decoding(
        max_tokens=VOTE_TOKENS, temperature=float(bool(sampled)), samples=count, seed=agent.seed
    )
    read = [_read_vote(reply) for reply in agent.ask("vote", context, prompts, decoding)]
    if unread := read.count(None):
        note = f"{unread} of {len(read)} votes were neither 0 nor 1, so they count as undecided"
        agent.fall_back("undecided vote", note)
    votes = [NO_OPINION if vote is None else vote for vote in read]
    return tuple(sum(votes[at : at + count]) / count for at in range(0, len(votes), count))


def _read_vote(reply: Reply) -> float | None:
    digits = set(_DIGIT.findall(usable_text(reply)))
    if len(digits) != 1:
        return None
    (digit,) = digits
    logprobs = (token.logprob for token in reply.tokens or () if digit in token.text)
    sureness = max(math.exp(next(logprobs, 0.0)), NO_OPINION)
    return sureness if digit == "1" else 1 - sureness
