"""From a level to the ratings that the explorer asks for, and to its answers."""

import random
from typing import Any

from agents.backends.base import ImagePart, Part
from agents.conformal_agent import ConformalAgent
from agents.scouting import cut_out, whole_boxes
from agents.tuning.examples import Example, Teacher
from agents.tuning.settings import TuneSettings
from escape_env.env import EscapeRoomEnv
from escape_env.evidence import looks_for
from levels.boxes import WHOLE
from levels.errors import LevelError
from levels.schema import Level

NO_ANSWER = "None."


class GlanceTeacher(Teacher):
    """Makes the examples of the style "glance". Of all close-ups, it encodes only a few."""

    def __init__(self, settings: TuneSettings) -> None:
        super().__init__(settings, "direct")
        options: dict[str, Any] = {**settings.options, "glance": 0.5, "zooms": 1, "keep": 1}
        self.agent = ConformalAgent(self._listener, reask=False, **options)

    def check(self, level: Level) -> None:
        solution = level.exit.solution
        if not (level.is_single_question and level.pointing and solution and solution.evidence):
            raise LevelError(
                f"{level.id} is no single question with zoom and named evidence, as in scenes, "
                "so it cannot teach glances"
            )

    def examples(self, level: Level, wording: int = 0) -> list[Example]:
        agent, question, solution = self.agent, level.exit.question, level.exit.solution
        assert question and solution
        env = EscapeRoomEnv(levels=[level], image_size=self._image_size)
        env.reset(options={"level": 0})
        agent.reset()

        def look(view: str) -> dict[str, ImagePart]:
            obs, *_, info = env.step(f"inspect {view}")
            agent.see(obs, info)
            return {p: cut_out(agent.views[view], box) for p, box in whole_boxes(info).items()}

        def rated(purpose: str, image: ImagePart, yes: bool) -> Example:
            prompt = agent.prompts.fill(purpose, question=question.text)
            return Example(level.id, [image], prompt, "Yes" if yes else "No")

        def answered(views: list[str], reply: str) -> Example:
            prompts = agent.answer_prompts(question)
            context: list[Part] = agent.with_views(list, views)
            return Example(level.id, context, prompts[wording % len(prompts)], reply)

        places: dict[str, ImagePart] = {}
        for view in level.views:
            places = places if view.name in places else look(view.name) | places
        # From afar a look-alike is as promising as a clue.
        full = [place for place in places if level.view(place).facts]
        empty, rng = [place for place in places if place not in full], random.Random(level.id)
        shown = [*full, *rng.sample(empty, min(len(empty), len(full) + 1))]
        found = [rated("glance", places[place], place in full) for place in shown]

        needed = list(solution.evidence[0])
        small = {one.view for one in looks_for(solution, needed, True) if one.window != WHOLE}
        others = [place for place in shown if not any(place in e for e in solution.evidence)]
        views = [*rng.sample(others, min(len(others), 1)), *needed]
        for name in views:
            look(name)
            found.append(rated("useful", agent.views[name], name in needed))
            if name in needed or not small:
                found.append(rated("too_small", agent.views[name], name in small))
        found += [answered(views[:1], NO_ANSWER)] if others else []
        return found if small else [*found, answered(views, solution.model_reply())]
