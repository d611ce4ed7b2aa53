"""One episode as an animated GIF: a frame for each step, and one for the solution."""

import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from PIL import Image, ImageDraw

from escape_env.engine import State, picture_shown
from escape_eval.compare.output import output_path, write_output
from escape_eval.log import Episode, Step
from escape_eval.report.addresses import shareable_episodes
from escape_eval.report.clues import clues_of
from escape_eval.report.scenes import LevelFinder, aim_of, states_of
from escape_eval.report.words import (
    answer_to,
    decision_of,
    outcome_of,
    question_of,
    why_it_stopped,
    zoom_of,
)
from escape_eval.runs import Run
from escape_eval.text import one_line
from levels.art.text import draw_text, text_width
from levels.errors import LevelError, UserError
from levels.picture import render
from levels.schema import Level

_SIDE, _PANEL, _MARGIN = 480, 400, 24
_GROUND, _INK, _FAINT, _ACCENT = "#171a22", "#f1f3f7", "#98a1b3", "#7fb0ff"
_GOOD, _BAD, _AIM = "#5fd39a", "#ff8f80", "#ffd666"
_STEP_MS, _SOLUTION_MS = 1800, 4500
_TEXT_SIZE, _LINE = 16, 22
MAX_FRAMES = 500

# A heading, its text, the text's colour, and how many lines it may take.
Block = tuple[str, str, str, int]


def write_gif(
    run: Run,
    index: int | None,
    path: str | PathLike[str],
    *,
    levels: Sequence[str | PathLike[str]] = (),
) -> Path:
    """`index` is the number that the report shows beside the episode. None is the first."""
    file = output_path(path, (".gif",))
    episode = _episode(run, index)
    try:
        level = LevelFinder(run, [Path(place) for place in levels]).find(episode)
        states = list(states_of(level, episode))
    except LevelError as error:
        raise UserError(f"episode {episode.index} cannot be drawn: {error}") from error
    total = len(states)
    views = [render(picture_shown(level, state), _SIDE) for state in states]
    frames = [
        _frame(
            _marked(view, aim_of(step, episode)),
            f"Step {number} of {total}",
            number / total,
            _step(episode, level, step, state),
        )
        for number, (view, step, state) in enumerate(
            zip(views, episode.steps, states, strict=True), 1
        )
    ]
    clues = clues_of(level, level.exit, states) if level.is_single_question else []
    last = render(clues[-1].picture, _SIDE) if clues else views[-1]
    frames.append(_frame(last, "Solution", 1, _solution(episode)))
    data, pauses = io.BytesIO(), [_STEP_MS] * total + [_SOLUTION_MS]
    frames[0].save(data, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    write_output(file, data.getvalue())
    return file


def _episode(run: Run, index: int | None) -> Episode:
    others = []
    for episode in shareable_episodes(run):
        if index in (None, episode.index):
            if not episode.steps:
                raise UserError(f"episode {episode.index} has no steps: {episode.error}")
            if len(episode.steps) > MAX_FRAMES:
                raise UserError(f"a GIF holds {MAX_FRAMES} steps, not {len(episode.steps)}")
            return episode
        others.append(episode.index)
    held = f"; its {len(others)} are among {others[0]} to {others[-1]}" if others else ""
    raise UserError(f"{run.folder} has no episode {'yet' if index is None else index}{held}")


def _step(episode: Episode, level: Level, step: Step, state: State) -> list[Block]:
    view, found = level.view(step.view), step.trace.assessment
    title = f"{view.name} ({view.label})" if view.label else view.name
    blocks: list[Block] = [
        ("Question", question_of(episode), _INK, 4 if level.is_single_question else 1),
        ("View", title + zoom_of(step.window), _INK, 1),
    ]
    if level.items:
        blocks.append(("Inventory", ", ".join(state.inventory) or "empty", _INK, 2))
    if found:
        blocks.append(("Candidate", found.candidate or "none could be read", _INK, 1))
    if decision := decision_of(step.trace):
        blocks.append(
            ("Stop rule", decision, _GOOD if step.trace.reason == "committed" else _INK, 3)
        )
    blocks.append(("Action", step.action, _ACCENT, 2 if found else 5))
    if not level.is_single_question or step.invalid:
        blocks.append(("Response", step.message, _INK, 2))
    return blocks


def _solution(episode: Episode) -> list[Block]:
    named = [f"{lock.name}: {answer_to(lock)}" for lock in episode.locks]
    answers = answer_to(episode.locks[0]) if len(named) == 1 else "; ".join(named)
    score = "" if episode.error is not None else f", score {episode.score:.2g}"
    blocks: list[Block] = [
        ("Outcome", outcome_of(episode) + score, _GOOD if episode.strict else _BAD, 1),
        ("Why it stopped", why_it_stopped(episode), _INK, 4),
        ("Right answer", answers, _GOOD, 5),
    ]
    if tried := episode.attempts[-1:]:
        blocks.append(("Last answer given", tried[0].parsed or tried[0].reply, _INK, 2))
    return blocks


def _marked(view: Image.Image, aim: Sequence[float] | None) -> Image.Image:
    """With the box of a zoom, or a ring around a click."""
    if aim is None:
        return view
    marked, at = view.copy(), [fraction * _SIDE for fraction in aim]
    pen = ImageDraw.Draw(marked)
    outline, reach = (pen.rectangle, 3) if len(at) == 4 else (pen.ellipse, 12)
    for colour, out, width in ((_GROUND, reach + 1, 5), (_AIM, reach, 3)):
        outline((at[0] - out, at[1] - out, at[-2] + out, at[-1] + out), None, colour, width)
    return marked


def _frame(view: Image.Image, title: str, done: float, blocks: Sequence[Block]) -> Image.Image:
    frame = Image.new("RGB", (_SIDE + _PANEL, _SIDE), _GROUND)
    frame.paste(view)
    ImageDraw.Draw(frame).rectangle((_SIDE, 0, _SIDE + done * _PANEL, 4), _ACCENT)
    left, y = _SIDE + _MARGIN, 34
    draw_text(frame, (left, y), title, 20, _INK, align="left")
    for heading, text, colour, most in blocks:
        y += 32
        draw_text(frame, (left, y), heading.upper(), 11, _FAINT, align="left")
        for line in _wrapped(text, most):
            y += _LINE
            draw_text(frame, (left, y), line, _TEXT_SIZE, colour, face="regular", align="left")
    # Maximum coverage keeps small patches of colour, which are often the clue.
    return frame.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=0, dither=Image.Dither.NONE)


def _wrapped(text: str, most: int) -> list[str]:
    """At most so many lines. A word that is too long for a line is broken."""
    lines = [""]
    for character in one_line(text[:2000]):
        line = lines[-1] + character
        if text_width(line, _TEXT_SIZE, "regular") <= _PANEL - 2 * _MARGIN:
            lines[-1] = line
        elif len(lines) == most:
            lines[-1] = lines[-1][:-2] + "…"
            break
        else:
            kept, space, rest = line.rpartition(" ")
            lines[-1:] = [kept, rest] if space else [line[:-1], character]
    return lines
