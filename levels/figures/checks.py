"""What `escape levels check --suite figures` runs, task type by task type."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from levels.figures.geometry import SIDE
from levels.figures.guessers import guesses
from levels.figures.pictures import Page, PanelPicture, SheetPicture
from levels.figures.sheet import INSTRUCTIONS, Sheet
from levels.figures.verify import defensible
from levels.figures.verify.strokes import regions
from levels.findings import Finding
from levels.schema import Level
from levels.validity.chance import FALSE_ALARM
from levels.validity.logic import solution_of

# The smallest size at which a puzzle is promised to be legible.
LEAST_SIZE = 384
# Two options differ by this many shades in this many pixels, at least.
_CONTRAST, _PIXELS = 64, 20
_BLANK, _SPECK = 190, 2
_MARGIN = 15


def check_task_type(name: str, levels: Sequence[Level], drawn: int) -> list[Finding]:
    from scipy.stats import binomtest

    checks = {"solving": solving_problems, "layout": layout_problems}
    checks |= {"pixels": pixel_problems} if drawn else {}
    failures: dict[str, list[str]] = {check: [] for check in checks}
    right: Counter[str] = Counter()
    for index, level in enumerate(levels):
        for check, run in checks.items():
            if (check != "pixels" or index < drawn) and (problems := run(level)):
                failures[check].append(f"{level.id}: {problems[0]}")
        sheet = displayed(level)
        for guesser, place in guesses(sheet.options).items():
            right[guesser] += sheet.letters[place] == solution_of(level).answer
    # Doing worse than chance is a leak too: it tells which option to avoid.
    chance = 1 / len(sheet.options)
    failures["option-only guesses"] = [
        f"{guesser} is right in {count} of {len(levels)} levels; "
        f"chance gives {chance * len(levels):.1f}"
        for guesser, count in right.most_common()
        if binomtest(count, len(levels), chance).pvalue < FALSE_ALARM / len(right)
    ]
    return [
        Finding.of(
            name, check, min(drawn, len(levels)) if check == "pixels" else len(levels), failed
        )
        for check, failed in failures.items()
    ]


def displayed(level: Level) -> Sheet:
    """The puzzle as the player is given it, in either format."""
    pictures = [view.picture for view in level.views]
    if isinstance(pictures[0], SheetPicture):
        return pictures[0].sheet
    question = level.exit.question
    (ask,) = (ask for ask, text in INSTRUCTIONS.items() if question and text in question.text)
    parts = {part.caption: part.panel for part in pictures if isinstance(part, PanelPicture)}
    options = tuple(parts.pop(caption) for caption in sorted(parts) if caption.startswith("option"))
    return Sheet(ask=ask, panels=tuple(parts.values()), options=options)


def solving_problems(level: Level) -> list[str]:
    found, answer = defensible(displayed(level)), solution_of(level).answer
    if found == (answer,):
        return []
    return [f"the key is {answer}, but the rules give {' and '.join(found) or 'no option'}"]


def layout_problems(level: Level) -> list[str]:
    sheet = displayed(level)
    names, panels = (*sheet.panel_names, *sheet.option_names), (*sheet.panels, *sheet.options)
    return [
        f"{name}: a {mark.kind} is clipped"
        for name, panel in zip(names, panels, strict=True)
        for mark in panel
        if any(
            abs(value - SIDE / 2) + mark.size * (1 if mark.kind == "disc" else 0.5)
            > SIDE / 2 - _MARGIN
            for point in mark.points
            for value in point
        )
    ]


def pixel_problems(level: Level) -> list[str]:
    """In the rendered views, the options differ, and no gap or region has closed up."""
    problems, options = [], {}
    for view in level.views:
        if not isinstance(view.picture, Page):
            continue
        image = np.asarray(view.picture.draw(LEAST_SIZE).convert("L")).astype(int)
        for slot in view.picture.slots():
            left, top, side = slot.box(LEAST_SIZE)
            pixels = image[top : top + side, left : left + side]
            if slot.is_option:
                options[slot.caption] = pixels
            if (drawn := regions(slot.panel)) not in (None, seen := _enclosed(pixels)):
                problems.append(f"{slot.caption or 'a panel'} shows {seen} of {drawn} regions")
    return problems + [
        f"{first} and {second} look alike"
        for first, second in combinations(options, 2)
        if (abs(options[first] - options[second]) > _CONTRAST).sum() < _PIXELS
    ]


def _enclosed(pixels: np.ndarray) -> int:
    from scipy import ndimage

    labels, _ = ndimage.label(pixels > _BLANK)
    # The first label is the ink and the second the outside.
    return int((np.bincount(labels.ravel())[2:] > _SPECK).sum())
