"""Reading users' levels to the last pixel, and listing what would spoil a run."""

from collections.abc import Iterator, Sequence

from escape_env.answers.names import is_scene, split_words
from escape_env.planner import dead_end
from escape_env.scoring import score_reply
from levels.errors import LevelError
from levels.picture import DEFAULT_SIZE
from levels.question import Question, Solution
from levels.schema import Level


def level_problems(levels: Sequence[Level]) -> Iterator[str]:
    """One line for each problem. A broken level does not hide the ones after it."""
    ids: set[str] = set()
    contents: dict[str, str] = {}
    for place in range(len(levels)):
        try:
            level = levels[place]
        except LevelError as error:
            yield str(error)
            continue
        if level.id in ids:
            yield f"{level.id}: id: level {place + 1} has the id of an earlier level"
        elif (twin := contents.setdefault(level.fingerprint(), level.id)) != level.id:
            yield f"{level.id}: a copy of {twin}, so that room would count twice"
        ids.add(level.id)
        yield from _picture_problems(level)
        if level.task == "escape" and (cause := dead_end(level)):
            yield f"{level.id}: dead end: {cause}"
        for lock in level.locks:
            where = level.id if level.is_single_question else f"{level.id}: locks.{lock.name}"
            if lock.question and lock.solution:
                for problem in _truth_problems(level, lock.question, lock.solution):
                    yield f"{where}: {problem}"


def _picture_problems(level: Level) -> Iterator[str]:
    pictures = [shown.picture for view in level.views for shown in view.forms()]
    for picture in dict.fromkeys([*pictures, *(item.icon for item in level.items if item.icon)]):
        try:
            picture.draw(DEFAULT_SIZE)
        except LevelError as error:
            yield str(error)


def _truth_problems(level: Level, question: Question, solution: Solution) -> Iterator[str]:
    key_sets = [keys for keys in (solution.keys, *solution.other_keys) if keys]
    rights = [("answer", answer) for answer in (solution.answer, *solution.other_answers) if answer]
    rights += [("keys", Solution(keys=keys).model_reply()) for keys in key_sets]
    for field, reply in rights:
        if not score_reply(reply, question, solution).strict:
            yield f"{field}: the reply {reply!r} would not be marked correct"
    names = " , ".join(name for keys in key_sets for synonyms in keys for name in synonyms)
    scenes = {word.text for word in split_words(names) if is_scene(word.text)}
    for scene in sorted(scenes - {view.name for view in level.views}):
        yield f"keys: {scene} is named, but the level has no such view"
    if score_reply(question.text, question, solution).strict:
        yield "question: repeating it would be marked correct"
    for shortcut in solution.shortcuts:
        if score_reply(shortcut.answer, question, solution).strict:
            yield f"shortcuts: {shortcut.answer!r} is a right answer"
