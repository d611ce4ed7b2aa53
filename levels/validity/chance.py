"""Whether a guesser with no images can beat chance, on the answer or on where the clues are."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from levels.puzzles import Mechanism
from levels.schema import Box, Level
from levels.validity.logic import solution_of

# The most that a fair generator risks being flagged, for each check of each group.
FALSE_ALARM = 1e-4

# A guess, and the share of levels in which it is right by chance.
Guesses = Mapping[str, float]


def code_guesses(answer: str, whole: float, part: float) -> Guesses:
    """The guesses that this answer makes right: all of it, and each of its symbols."""
    parts = {f"{symbol} at position {place}": part for place, symbol in enumerate(answer, 1)}
    return {f"the answer {answer}": whole, **parts}


def puzzle_guesses(mechanism: Mechanism, level: Level) -> Guesses:
    orders = math.perm(len(mechanism.symbols), mechanism.length)
    answers = orders - (mechanism.task == "sequence")
    part = orders / len(mechanism.symbols) / answers
    return code_guesses(solution_of(level).answer, 1 / answers, part)


class BlindGuessers:
    """Counts how each blind strategy fares over many levels."""

    def __init__(self) -> None:
        self._levels = 0
        self._right: Counter[tuple[str, float]] = Counter()
        # For each cue: the close-ups that had it, those needed, and those needed by chance.
        self._cues: defaultdict[tuple[str, Hashable], list[float]] = defaultdict(lambda: [0, 0, 0])

    def add(self, level: Level, guesses: Guesses) -> None:
        self._levels += 1
        self._right.update(guesses.items())
        # The lock's own view comes after those of the room, and everyone knows to look at it.
        close_ups = level.views[level.views.index(level.view(level.exit.view)) + 1 :]
        needed = {view for views in solution_of(level).evidence for view in views}
        needed -= {level.exit.view}
        for view in close_ups:
            for cue in (
                ("name", view.name),
                ("label", view.label),
                ("hotspot", _zone(view.hotspot)),
            ):
                counts = self._cues[cue]
                counts[0] += 1
                counts[1] += view.name in needed
                counts[2] += len(needed) / len(close_ups)

    def answer_problems(self) -> list[str]:
        # Guesses that were never right count as tests too: 1 / chance is their number.
        kinds = Counter(chance for _, chance in self._right)
        tests = sum(max(seen, 1 / chance) for chance, seen in kinds.items())
        return [
            f"guessing {guess} is right in {right} of {self._levels} levels; "
            f"chance gives {chance * self._levels:.1f}"
            for (guess, chance), right in self._right.most_common()
            if _at_least(right, self._levels, chance) < FALSE_ALARM / tests
        ]

    def place_problems(self) -> list[str]:
        problems = []
        for (kind, value), (seen, needed, expected) in self._cues.items():
            chance = min(1, expected / seen)
            tails = _at_least(needed, seen, chance), _at_least(seen - needed, seen, 1 - chance)
            if min(tails) < FALSE_ALARM / (2 * len(self._cues)):
                problems.append(
                    f"the {kind} {value!r} holds a clue in {needed} of {seen} levels; "
                    f"chance gives {expected:.1f}"
                )
        return problems


def _zone(hotspot: Box | None) -> tuple[int, int] | None:
    """The cell of a 4 by 4 grid over the main scene."""
    if hotspot is None:
        return None
    left, top, right, bottom = hotspot
    return int(2 * (left + right)), int(2 * (top + bottom))


def _at_least(count: float, trials: float, chance: float) -> float:
    """The binomial upper tail."""
    from scipy.special import bdtrc

    return float(bdtrc(int(count) - 1, int(trials), chance))
