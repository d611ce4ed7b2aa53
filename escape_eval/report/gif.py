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
from escape_eval.report.frames import ACCENT, GROUND, INK, SIDE, Block, Frame, draw_frames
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
from levels.errors import LevelError, UserError
from levels.picture import render
from levels.schema import Level

_GOOD, _BAD, _AIM = "#5fd39a", "#ff8f80", "#ffd666"
_STEP_MS, _SOLUTION_MS = 1800, 4500
MAX_FRAMES = 500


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
    views = [render(picture_shown(level, state), SIDE) for state in states]
    frames = [
        Frame(
            _marked(view, aim_of(step, episode)),
            f"Step {number} of {total}",
            _step(episode, level, step, state),
        )
        for number, (view, step, state) in enumerate(
            zip(views, episode.steps, states, strict=True), 1
        )
    ]
    clues = clues_of(level, level.exit, states) if level.is_single_question else []
    last = render(clues[-1].picture, SIDE) if clues else views[-1]
    frames.append(Frame(last, "Solution", _solution(episode)))
    model = run.config.model.name if run.config.model else None
    player = " with ".join(filter(None, [run.config.agent_label, model]))
    first, *rest = draw_frames(frames, f"{player} on {episode.level}")
    data, pauses = io.BytesIO(), [_STEP_MS] * total + [_SOLUTION_MS]
    first.save(data, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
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
    blocks = [Block("Question", question_of(episode))]
    # An answer or a candidate says which lock the step is about.
    if not level.is_single_question and (about := step.attempt or found):
        question = level.lock(about.lock).question
        blocks = [Block("Lock", f"{about.lock}: {question.text}" if question else about.lock)]
    blocks.append(Block("View", title + zoom_of(step.window)))
    if level.items:
        blocks.append(Block("Inventory", ", ".join(state.inventory) or "empty"))
    if found:
        blocks.append(Block("Candidate", found.candidate or "none could be read"))
    if decision := decision_of(step.trace):
        colour = _GOOD if step.trace.reason == "committed" else INK
        blocks.append(Block("Stop rule", decision, colour))
    blocks.append(Block("Action", step.action, ACCENT))
    if not level.is_single_question or step.invalid:
        blocks.append(Block("Response", step.message))
    return blocks


def _solution(episode: Episode) -> list[Block]:
    named = [f"{lock.name}: {answer_to(lock)}" for lock in episode.locks]
    answers = answer_to(episode.locks[0]) if len(named) == 1 else "; ".join(named)
    score = "" if episode.error is not None else f", score {episode.score:.2g}"
    blocks = [
        Block("Outcome", outcome_of(episode) + score, _GOOD if episode.strict else _BAD),
        Block("Why it stopped", why_it_stopped(episode)),
        Block("Right answer", answers, _GOOD),
    ]
    for tried in episode.attempts[-1:]:
        lock = f"{tried.lock}: " if len(named) > 1 else ""
        blocks.append(Block("Last answer given", lock + (tried.parsed or tried.reply)))
    return blocks


def _marked(view: Image.Image, aim: Sequence[float] | None) -> Image.Image:
    """With the box of a zoom, or a ring around a click."""
    if aim is None:
        return view
    marked, at = view.copy(), [fraction * SIDE for fraction in aim]
    pen = ImageDraw.Draw(marked)
    outline, reach = (pen.rectangle, 3) if len(at) == 4 else (pen.ellipse, 12)
    for colour, out, width in ((GROUND, reach + 1, 5), (_AIM, reach, 3)):
        outline((at[0] - out, at[1] - out, at[-2] + out, at[-1] + out), None, colour, width)
    return marked
