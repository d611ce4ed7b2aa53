"""`conformal-paper`: the exploration of section 5.1, as a baseline. It promises nothing.

Our reading, where the paper leaves it open: the votes see the main scene and the previous actions.
A vote's confidence is the probability of its digit among the two, or with no log-probabilities its
share of five samples. "0" explores the next view by `order`, with one call to describe it and one
to sum that up. "1" gives the model all images, so `looks` counts those before the decision and
`images` all. With no view left, the answer is forced.
"""

from collections.abc import Sequence
from typing import Any

from agents.backends.base import Backend, ContextOverflow, Decoding, Part
from agents.explore import ORDERS
from agents.model_agent import ModelAgent
from agents.options import SENTENCE_TOKENS, ModelOptions
from agents.reading import can_look, sole_question
from agents.trace import Verdict
from agents.votes import NO_OPINION, commit_votes
from conformal import Calibrator
from escape_env.env import Info


class PaperOptions(ModelOptions):
    order: str = "listed"


class PaperAgent(ModelAgent):
    """Five prompts vote to explore or commit, and the reply with the lowest p-value decides.

    `rule` holds the pooled confidences of calibration replies. The lowest p-value always belongs
    to the most confident reply, so they change the p-value that is logged and never the decision.
    """

    Options = PaperOptions
    calibrates_on = "votes"
    prompt_names = (
        *ModelAgent.prompt_names,
        *("vote", "next_view", "describe", "summarise", "previous_actions"),
    )

    def __init__(
        self,
        model: Backend | None = None,
        captioner: Backend | None = None,
        *,
        rule: Sequence[float] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(model, captioner, **options)
        self._calibrator = None if rule is None else Calibrator(rule)
        self._next_view = ORDERS.get(self.options.order)

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"order": self.options.order}

    def reset(self, seed: int = 0) -> None:
        super().reset(seed)
        self._actions: list[str] = []
        self._summed_up: set[str] = set()
        self._decided = False

    def decide(self, info: Info) -> str:
        while True:
            try:
                return self._decide(info)
            except ContextOverflow:
                if not self._actions:
                    raise
                self._actions.pop(0)
                self.record(notes=["context full: the oldest previous action is left out"])

    def _decide(self, info: Info) -> str:
        if not self._decided:
            if info["looks"] and info["view"] not in self._summed_up:
                self._sum_up(info["view"], info["question"])
            commit = self._vote(info)
            if not commit and can_look(info):
                return f"inspect {self._next_view(self, info)}"
            self._decided = True
            self.record(reason="committed" if commit else "forced")
        if can_look(info):
            self.record(after_decision=True)
            return f"inspect {info['unseen'][0]}"
        reply = self.answer(sole_question(info), list(self.views), preface=self._history())
        return f"answer {reply}"

    def _history(self) -> str:
        return self.prompts.fill("previous_actions", actions="\n".join(self._actions) or "none")

    def _vote(self, info: Info) -> bool:
        main = info["scenes"][0]
        context: list[Part] = [f"{self.titles[main]}:", self.views[main], self._history()]
        votes = commit_votes(self, context, info["question"])
        surest = max(votes, key=lambda vote: abs(vote - NO_OPINION))
        confidence = max(surest, 1 - surest)
        p_value = float(self._calibrator.p_values([confidence])[0]) if self._calibrator else None
        verdict = Verdict(commit=surest > NO_OPINION, confidence=confidence, p_value=p_value)
        self.record(votes=votes, verdict=verdict)
        return verdict.commit

    def _sum_up(self, view: str, question: str) -> None:
        prompt = self._history() + self.prompts.fill("describe", question=question)
        decoding = Decoding(max_tokens=self.options.caption_tokens)
        (description,) = self.ask("describe", [self.views[view]], [prompt], decoding)
        prompt = self.prompts.fill("summarise", scene=view, description=description.text.strip())
        decoding = Decoding(max_tokens=min(self.options.caption_tokens, SENTENCE_TOKENS))
        (summary,) = self.ask("summarise", [], [prompt], decoding)
        self._actions.append(f"Inspected {view}: {' '.join(summary.text.split())}")
        self._summed_up.add(view)
