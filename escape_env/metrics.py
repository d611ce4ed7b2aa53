"""The benchmark's aggregates, over scores of single questions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from levels.frozen import Frozen


def overall_score(scores: Mapping[str, float], questions: Mapping[str, int]) -> float:
    """The paper's "all" column: each task's mean score, weighted by its number of questions."""
    return fmean([scores[task] for task in questions], weights=list(questions.values()))


class VariantResult(NamedTuple):
    family: str
    variant: str
    """ "original", "keep" (same answer) or "change" (another answer)."""
    score: float
    strict: int


class Consistency(Frozen):
    """How results hold up across the variants of a room."""

    families: int
    """Rooms of which two or more members were played."""
    all_correct: float
    """The share of those with every member right."""
    pairs: dict[str, int]
    """For each kind of variant, how many were played beside their original."""
    differing: dict[str, int]
    """How many of those scored other than their original (Figure 4)."""


def variant_consistency(results: Iterable[VariantResult]) -> Consistency | None:
    """None if no room was played in more than one version."""
    families: dict[str, list[VariantResult]] = defaultdict(list)
    for result in results:
        families[result.family].append(result)
    played = [members for members in families.values() if len(members) > 1]
    if not played:
        return None
    pairs: dict[str, int] = defaultdict(int)
    differing: dict[str, int] = defaultdict(int)
    for members in played:
        original = next((member for member in members if member.variant == "original"), None)
        for member in members:
            if original and member.variant != "original":
                pairs[member.variant] += 1
                differing[member.variant] += member.score != original.score
    return Consistency(
        families=len(played),
        all_correct=fmean(all(member.strict for member in members) for members in played),
        pairs=pairs,
        differing=differing,
    )
