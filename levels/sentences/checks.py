"""Whether sentence levels are fair, for `escape levels check`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from levels.findings import Finding
from levels.schema import Level
from levels.sentences.reading import read_truth
from levels.sentences.scenes import BLOCK, CLEARANCE, SIDE, Scene, Strip, apart

# Two-sided, and small because a check tries many guessers.
_SIGNIFICANCE = 1e-4


def check_sentences(levels: Sequence[Level], drawn: int) -> list[Finding]:
    """Truth is read back from the words and pixels of the first `drawn` levels."""
    failures: dict[str, list[str]] = {"layout": [], "pixels": [], "balance": []}
    groups: defaultdict[str, list[tuple[str, bool]]] = defaultdict(list)
    scenes = []
    for index, level in enumerate(levels):
        picture, question = level.views[0].picture, level.exit.question
        assert isinstance(picture, Strip) and question and level.exit.solution
        truth = level.exit.solution.answer == "true"
        if not _is_clear(picture.boxes):
            failures["layout"].append(f"{level.id}: a thing nearly touches a wall or another")
        if index < drawn and read_truth(question.text, picture) != truth:
            failures["pixels"].append(f"{level.id}: the picture gives the other answer")
        groups[level.family].append((question.text, truth))
        if len(members := groups[level.family]) == 1:
            scenes.append((picture.boxes, truth))
        if len(members) == int(dict(level.tags)["group_size"]) and not _is_balanced(members):
            failures["balance"].append(f"{level.family}: the statement alone favours an answer")
    failures["picture alone"] = list(_picture_hints(scenes))
    tested = {"pixels": min(drawn, len(levels)), "picture alone": len(scenes)}
    return [
        Finding.of("sentences", check, tested.get(check, len(levels)), failed)
        for check, failed in failures.items()
        if check != "pixels" or drawn
    ]


def _is_balanced(members: list[tuple[str, bool]]) -> bool:
    counts = Counter(members)
    return all(count == counts[text, not truth] for (text, truth), count in counts.items())


def _is_clear(boxes: Scene) -> bool:
    things = [thing for box in boxes for thing in box]
    gaps = [gap for t in things for at in (t.x, t.y) for gap in (at, SIDE - at - t.side)]
    # A tower's blocks are meant to stand close.
    pairs = [
        (a, b) for box in boxes for a, b in combinations(box, 2) if a.x != b.x or a.side != BLOCK
    ]
    return all(gap == 0 or gap >= CLEARANCE for gap in gaps) and all(apart(*p) for p in pairs)


def _picture_hints(scenes: list[tuple[Scene, bool]]) -> Iterator[str]:
    """Guessers that never read the statement. One scene a group, so that trials are independent."""
    from scipy.stats import binomtest

    right: Counter[str] = Counter()
    for boxes, truth in scenes:
        things = [thing for box in boxes for thing in box]
        guesses = {
            "always true": True,
            "true if crowded": len(things) > 8,
            "true if boxes are equally full": len({len(box) for box in boxes}) < 3,
            "true if a box has one colour": any(len({t.colour for t in b}) == 1 for b in boxes),
        }
        right.update({name: guess == truth for name, guess in guesses.items()})
    for name, count in right.items():
        if binomtest(int(count), len(scenes)).pvalue < _SIGNIFICANCE:
            yield f"{name!r} is right for {count} of {len(scenes)}"
