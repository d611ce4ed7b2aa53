"""Agents with no stop rule: the paper's methods, and the floor that sees nothing.

The paper is arXiv 2502.19973. `captions` is its equation 1 and Table 1, `scene-captions` equation 2
and Table 2, the retrieval agents section 4.3 and Table 4, and `multi-image` Table 5. Equations 3 to
5 (Table 3) are the options `margin_threshold`, `temperature` and `paths`. Section 5.1 is in
paper_agent.py, equations 7 and 8 in escape_env/scoring.py, and section 5.4 in
escape_env/diagnosis.py. Where it leaves things open:

- Captions do not know the question, and the main scene is captioned too.
- The answering model retrieves, from the captions alone.
- It gives no margin threshold or temperature. The preset has 0.2 and 0.7, and a margin is measured
  before any temperature.
- "The answer" of equation 4 is the tokens that spell it for the score `margin`, and the whole reply
  for choosing among `paths`.
- The three items of equation 7 are scenes and objects, each with synonyms.
- The tasks have 26, 55 and 146 questions in `cvqa`, and 89 and 60 in `cpvqa`. These weights give
  the "all" columns of Table 1 in 17 of its 18 rows.
- Figure 4 counts the variants whose score differs from their original's.
"""

from abc import abstractmethod

from agents.explore import pick_view
from agents.model_agent import ModelAgent
from agents.reading import can_look, sole_question
from escape_env.env import Info
from levels.question import Question


class BlindAgent(ModelAgent):
    """Answers from the question alone."""

    model_sees_images = False

    def decide(self, info: Info) -> str:
        return f"answer {self.answer(sole_question(info), images=[])}"


class SurveyAgent(ModelAgent):
    """Inspects every view, then answers once."""

    def decide(self, info: Info) -> str:
        if can_look(info):
            return f"inspect {info['unseen'][0]}"
        if info["unseen"]:
            self.record(notes=[f"step limit: {', '.join(info['unseen'])} not inspected"])
        return f"answer {self.conclude(sole_question(info), list(self.views))}"

    @abstractmethod
    def conclude(self, question: Question, views: list[str]) -> str:
        """The reply, given the views seen. The first is the main scene."""


class MultiImageAgent(SurveyAgent):
    """Every image in one request (Table 5)."""

    def conclude(self, question: Question, views: list[str]) -> str:
        return self.answer(question, images=views)


class CaptionsAgent(SurveyAgent):
    """A caption of each view, and no image (equation 1)."""

    uses_captioner = True
    model_sees_images = False

    def conclude(self, question: Question, views: list[str]) -> str:
        return self.answer(question, images=[], captions=views)


class SceneCaptionsAgent(SurveyAgent):
    """The main scene's image and every caption (equation 2)."""

    uses_captioner = True

    def conclude(self, question: Question, views: list[str]) -> str:
        return self.answer(question, images=views[:1], captions=views)


class RetrievalAgent(SurveyAgent):
    """Picks the most relevant view by its caption, and answers from that image (section 4.3)."""

    uses_captioner = True
    prompt_names = (*ModelAgent.prompt_names, "retrieve")

    def conclude(self, question: Question, views: list[str]) -> str:
        return self.answer(question, images=[self.retrieve(question, views)])

    def retrieve(self, question: Question, views: list[str]) -> str:
        if len(views) == 1:
            return views[0]
        prompt = self.prompts.fill("retrieve", question=question.text, scenes=", ".join(views))
        return self.with_views(
            lambda context: pick_view(self, "retrieve", context, prompt, views), [], views
        )


class RetrievalCaptionsAgent(RetrievalAgent):
    """The retrieved image, with the descriptions of all views (equation 6)."""

    def conclude(self, question: Question, views: list[str]) -> str:
        return self.answer(question, images=[self.retrieve(question, views)], captions=views)
