"""Agents with no stop rule: the paper's methods, and the floor that sees nothing."""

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
