"""A puzzle of your own: one clue has the digits, and another says which way to read them.

python examples/custom_puzzle.py
escape levels check --suite cpvqa,mechanism=examples.custom_puzzle:MECHANISM
"""

from levels import load_suite
from levels.puzzles import (
    CENTRE,
    Clue,
    Design,
    Mechanism,
    codes,
    line,
    numbers,
    register_mechanism,
    text,
    title,
)
from levels.validity import check_suite


def design(answer, clues, rng):
    backwards = rng.random() < 0.5
    shown, way = (answer[::-1], "left") if backwards else (answer, "right")
    ends = [(320, 160), (64, 160)] if backwards else [(64, 160), (320, 160)]
    digits = Clue(
        (text(shown, CENTRE, 160, 100),), f"the digits {shown}", [("note", "text", shown)]
    )
    arrow = Clue(
        (title("READ THIS WAY"), line(*ends, 8, head=True)),
        f"an arrow to the {way}",
        [("arrow", "direction", way)],
    )
    return Design([digits, arrow], f"Read to the {way}, {shown} gives {answer}.", [shown])


def solve(seen):
    """Every answer that fits the marks seen so far."""
    marks = [mark for clue in seen for mark in clue]
    if not (written := numbers(marks)):
        return codes([None] * 4)
    ways = [1 if mark.width > 0 else -1 for mark in marks if mark.kind == "arrow"]
    return [written[0].name[::way] for way in ways or (1, -1)]


MECHANISM = Mechanism("reading_way", design, solve, clues=(2,), nouns=("arrow", "direction"))


def main():
    register_mechanism(MECHANISM)
    level = load_suite("cpvqa", "train", mechanism="reading_way", decoys=1)[0]
    print(*(step.text for step in level.exit.solution.paths[0]), sep="\n")
    report = check_suite("cpvqa,mechanism=reading_way", seeds=200)
    print("fair" if report.passed else report)


if __name__ == "__main__":
    main()
