"""The same room with search, or search and sight, taken away."""

import math
from collections.abc import Sequence
from typing import Literal

from PIL import Image

from levels.boxes import WHOLE, Box, longer_side
from levels.picture import LETTERBOX_COLOUR, Picture
from levels.question import Sighting, Solution
from levels.scenes.picture import Shot
from levels.schema import MAIN_SCENE, Level, View

Assist = Literal["where", "facts"]


class Montage(Picture):
    """Several pictures at once, in rows."""

    parts: tuple[Shot, ...]

    def draw(self, size: int) -> Image.Image:
        columns = math.ceil(math.sqrt(len(self.parts)))
        side, sheet = size // columns, Image.new("RGB", (size, size), LETTERBOX_COLOUR)
        for number, part in enumerate(self.parts):
            row, column = divmod(number, columns)
            sheet.paste(part.draw(max(side - 2, 1)), (column * side + 1, row * side + 1))
        return sheet

    def identity(self) -> str:
        return f"Montage{self.model_dump_json()}"


def assisted(level: Level, assist: Assist) -> Level:
    lock = level.exit
    assert lock.question and lock.solution
    if assist == "where":
        question, (views, solution) = lock.question, _needed_views(level, lock.solution)
    else:
        told = " ".join(lock.solution.captions)
        question = lock.question.model_copy(update={"text": f"{told} {lock.question.text}"})
        main = level.views[0]
        still = main.picture.model_copy(update={"clickable": False})
        views = (main.model_copy(update={"picture": still}),)
        solution = _seen_in(lock.solution, dict.fromkeys(lock.solution.evidence[0], MAIN_SCENE))
    changed = {"question": question, "solution": solution, "view": MAIN_SCENE}
    return Level(
        id=level.id,
        family=level.family,
        views=views,
        locks=(lock.model_copy(update=changed),),
        tags=level.tags,
        pointing=True,
    )


def _needed_views(level: Level, solution: Solution) -> tuple[tuple[View, ...], Solution]:
    """All the needed close-ups and zooms in the main scene, and then each at full size."""
    views: list[View] = []
    names = {}
    for name in solution.evidence[0]:
        view = level.view(name)
        names[name] = f"scene{len(views) + 2}"
        small = [each for each in solution.sightings if each.view == name and each.span < 1]
        for window in (WHOLE, *_zooms(small)):
            whole = window == WHOLE
            views.append(
                View(
                    name=f"scene{len(views) + 2}",
                    label=view.label if whole else f"zoom {len(views) + 2} on {names[name]}",
                    picture=view.picture.model_copy(update={"window": window, "clickable": False}),
                    facts=view.facts if whole else (),
                )
            )
    sheet = Montage(parts=tuple(v.picture for v in views if isinstance(v.picture, Shot)))
    main = View(name=MAIN_SCENE, label="all that is needed", picture=sheet)
    evidence = (tuple(view.name for view in views),)
    return (main, *views), _seen_in(solution, names).model_copy(update={"evidence": evidence})


def _zooms(sightings: Sequence[Sighting]) -> list[Box]:
    """Around each clue in small print that no earlier one shows."""
    windows: list[Box] = []
    for each in sightings:
        if not any(each.met_by(each.view, window) for window in windows):
            box, side = each.box, max(0.85 * each.span, longer_side(each.box))
            x, y = (
                round(min(max((box[n] + box[n + 2] - side) / 2, 0), 1 - side), 4) for n in (0, 1)
            )
            windows.append((x, y, round(x + side, 4), round(y + side, 4)))
    return windows


def _seen_in(solution: Solution, names: dict[str, str]) -> Solution:
    """The solution with its views renamed."""
    steps = tuple(
        step.model_copy(
            update={
                "view": names[step.view],
                "text": step.text.replace(step.view, names[step.view], 1),
            }
        )
        if step.view
        else step
        for step in solution.paths[0]
    )
    return solution.model_copy(
        update={
            "evidence": (tuple(dict.fromkeys(names.values())),),
            "paths": (steps,),
            "captions": tuple(step.text for step in steps if step.view),
            "sightings": (),
        }
    )
