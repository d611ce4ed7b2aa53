"""The rule verifier. It is given a sheet's marks, and never its task type, facts or answer.

An option is defensible if it obeys a rule of the panels, and no other option obeys the same rules
and more. If two are defensible by accident, the generator builds another question for the same
options.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from levels.figures.sheet import Ask, Sheet
from levels.figures.verify import folding, motion, patterns, space

__all__: list[str] = []

# For one rule that the panels obey: whether each option obeys it too.
Verdict = list[bool]


def _induced(sheet: Sheet) -> Iterator[Verdict]:
    return chain(patterns.measured(sheet), patterns.overlaid(sheet), motion.moved(sheet))


_RULES: dict[Ask, Callable[[Sheet], Iterable[Verdict]]] = {
    "sequence": _induced,
    "matrix": _induced,
    "set": patterns.measured,
    "cube": folding.cube,
    "net": folding.net,
    "piece": space.piece,
    "views": space.views,
    "section": space.section,
    "composition": space.composition,
}


def defensible(sheet: Sheet) -> tuple[str, ...]:
    """The letters that can be argued for. A fair puzzle has exactly one.

    Every known rule is tried on the panels. An option is out if it obeys none of those that hold,
    or if another option obeys all that it does and more.
    """
    verdicts = list(_RULES[sheet.ask](sheet))
    obeyed = [
        {rule for rule, verdict in enumerate(verdicts) if verdict[place]}
        for place in range(len(sheet.options))
    ]
    return tuple(
        letter
        for letter, rules in zip(sheet.letters, obeyed, strict=True)
        if rules and not any(rules < others for others in obeyed)
    )
