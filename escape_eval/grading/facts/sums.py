"""Claims of arithmetic: "3 + 2 = 5"."""

import re

from escape_eval.grading.facts.sentence import Claim, Sentence
from escape_eval.grading.facts.terms import TermAt
from escape_eval.grading.facts.world import symbols

_SUM = re.compile(
    r"(?<![\w+-])(\d{1,4})((?: ?(?:\+|-|plus|minus) ?\(?[+-]?\d{1,4}\)?){1,6})"
    r" ?(?:=|→|is|gives|makes|equals|becomes) ?(-?\d{1,8})\b"
)


def sum_claims(sentence: Sentence) -> tuple[list[Claim], list[TermAt]]:
    """The sums, and the mentions outside them."""
    claims, free = [], sentence.mentions
    for found in _SUM.finditer(sentence.text):
        signs = found[2].replace("plus", "+").replace("minus", "-")
        amounts = re.findall(r"([+-]) ?\(?([+-]?\d+)", signs)
        total = int(found[1]) + sum(int(n) * (-1 if sign == "-" else 1) for sign, n in amounts)
        joined = found[1] + "".join(n for _, n in amounts)
        true = found[3] in (str(total), joined)
        if not sentence.reported(found.start()):
            said = (found[1], signs.replace(" ", ""))
            result = symbols(found[3]) if true else ()
            claims.append(
                Claim(true, False, (said,), frozenset([said]), True, "calculation", result)
            )
        free = [each for each in free if not found.start() <= each.start < found.end()]
    return claims, free
