"""`escape levels check --suite rooms`: every room is solvable, fair and as deep as it says."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from escape_env.planner import plan
from escape_env.requirements import DeadEnd
from levels.art import Content
from levels.art.pictures import CloseUp
from levels.figures import right_options
from levels.figures.pictures import SheetPicture
from levels.findings import Finding, Report
from levels.picture import DEFAULT_SIZE
from levels.puzzles import get_mechanism
from levels.puzzles.paint import Card
from levels.rooms.art import Badged, Page
from levels.rooms.riddles import Riddle
from levels.schema import Level, Lock
from levels.sentences.reading import read_truth
from levels.sentences.scenes import Panel, Strip
from levels.suite import SuiteLevels
from levels.suites.rooms import blueprint

# The best that blind guesses may do at any lock, and at the door.
LOCK_CHANCE, DOOR_CHANCE = 0.05, 0.001


def check_rooms(levels: SuiteLevels, drawn: int) -> Report:
    """No level is skipped or drawn again. The first `drawn` are also rendered and read."""
    failures: dict[str, list[str]] = {}
    tested: dict[str, int] = {}
    for index, level in enumerate(levels):
        riddles = blueprint(levels.draw(index), levels.dials)[1].riddles
        checks = {
            "planning": planning_problems(level),
            "solving": _solving(level, riddles),
            "guessing": _guessing(level, riddles),
        }
        if index < drawn:
            checks["pixels"] = _pixels(level, riddles)
        for name, problems in checks.items():
            tested[name] = tested.get(name, 0) + 1
            failures.setdefault(name, []).extend(f"{level.id}: {p}" for p in islice(problems, 1))
    findings = (Finding.of("rooms", name, tested[name], found) for name, found in failures.items())
    return Report(suite="rooms", findings=tuple(findings))


def planning_problems(level: Level) -> Iterator[str]:
    try:
        found = plan(level)
    except DeadEnd as error:
        yield str(error)
        return
    # Sightings can be met in more ways than the planner tries.
    if not (found.shortest or level.pointing):
        yield "the plan is not known to be the shortest"
    if sum(action.startswith(("enter ", "use ")) for action in found.actions) < len(level.locks):
        yield "a lock can be skipped"
    needs, locks = level.waits(), {lock.name for lock in level.locks}

    def depth(event: str) -> int:
        return (event in locks) + max(map(depth, needs[event]), default=0)

    if str(deepest := depth(level.exit.name)) != dict(level.tags)["depth"]:
        yield f"it is {deepest} locks deep, which is not what its tag says"


def _guessing(level: Level, riddles: dict[str, Riddle]) -> Iterator[str]:
    for lock in level.locks:
        limit = DOOR_CHANCE if lock is level.exit else LOCK_CHANCE
        if lock.question and lock.attempts / riddles[lock.name].answers > limit:
            yield f"the {lock.name} can be guessed"


def _contents(level: Level, lock: Lock) -> Iterator[tuple[str, Content]]:
    """What the views display once the lock responds, as far as it bears the lock's name."""
    needs, before = level.waits(), set(lock.needs)
    while more := {need for event in before for need in needs[event]} - before:
        before |= more
    for view in level.views:
        picture = view.picture_after(before)
        content = picture.content if isinstance(picture, CloseUp) else None
        if isinstance(content, Card | Badged) and content.badge == lock.name:
            yield view.name, content


def _solving(level: Level, riddles: dict[str, Riddle]) -> Iterator[str]:
    """Solve each code from what is on display. The recorded answer only marks the result."""
    for lock in level.locks:
        name = riddles[lock.name].mechanism
        if lock.solution is None or name == "sentences":
            continue
        if name == "figures":
            pages = {v.name: v.picture.picture for v in level.views if isinstance(v.picture, Page)}
            sheets = [sheet for sheet in pages.values() if isinstance(sheet, SheetPicture)]
            views, found = set(pages), ["".join("/".join(right_options(s)) for s in sheets)]
        else:
            shown = _contents(level, lock)
            cards = {v: card.marks for v, card in shown if isinstance(card, Card) and not card.void}
            mechanism, views = get_mechanism(name), set(cards)
            found = list(islice(filter(mechanism.allows, mechanism.solve([*cards.values()])), 2))
        if found != [lock.solution.answer]:
            yield f"the clues of the {lock.name} give {' or '.join(found) or 'nothing'}"
        if [set(evidence) for evidence in lock.solution.evidence] != [views]:
            yield f"the evidence of the {lock.name} is not the views that hold its clues"


def _pixels(level: Level, riddles: dict[str, Riddle]) -> Iterator[str]:
    for view in level.views:
        pictures = [view.picture, *(change.picture for change in view.changes)]
        frames = [picture.draw(DEFAULT_SIZE).tobytes() for picture in pictures]
        if len(set(frames)) < len(frames):
            yield f"a change of {view.name} cannot be seen"
    for lock in level.locks:
        if lock.question and lock.solution and riddles[lock.name].mechanism == "sentences":
            ((_, content),) = _contents(level, lock)
            assert isinstance(content, Badged) and isinstance(content.content, Panel)
            picture = Strip(boxes=content.content.boxes)
            truths = ("FT"[read_truth(text, picture)] for text in _statements(lock.question.text))
            if (read := "".join(truths)) != lock.solution.answer:
                yield f"the picture of the {lock.name} gives {read}"


def _statements(question: str) -> Sequence[str]:
    return re.split(r" \(\d\) ", question)[1:]
