"""The easy tier: one close-up shows the door code in plain digits."""

from functools import partial

from PIL import Image

from levels.art import Content, Exhibit, blank, distractors, draw_text, stage, theme_names
from levels.findings import Finding
from levels.frozen import Frozen
from levels.puzzles import reading
from levels.question import DIGITS, Fact, KeyStep, Question, Solution
from levels.schema import Level, Lock
from levels.suite import Draw, Suite, SuiteLevels
from levels.validity import chance, legibility, logic
from levels.validity.groups import Check, check_group

_LENGTH = 4


class DoorCode(Content):
    code: str

    def paint(self, width: int, height: int) -> Image.Image:
        image = blank(width, height)
        draw_text(image, (width / 2, height * 0.24), "CODE", height * 0.2, "#a8402f")
        draw_text(image, (width / 2, height * 0.62), self.code, height * 0.38)
        return image


def build(draw: Draw, _: Frozen) -> Level:
    rng = draw.rng()
    code = "".join(rng.choices(DIGITS, k=_LENGTH))
    facts = (Fact(subject="door", attribute="code", value=code),)
    close_ups = rng.randint(4, 6)
    position = rng.randrange(close_ups)
    exhibits = distractors(rng, close_ups - 1)
    exhibits.insert(position, Exhibit(content=DoorCode(code=code), facts=facts))

    art = draw.rng("art")
    theme = art.choice(theme_names())
    views = stage(art, theme, exhibits)
    clue = views[position + 1]
    seen = f"The {clue.label} in {clue.name} shows the code {code}."
    steps = (
        KeyStep(kind="see", text=seen, view=clue.name, facts=facts),
        KeyStep(kind="conclude", text=f"The code is {code}.", facts=facts),
    )
    question = Question(
        task="password", text="What is the 4-digit code?", alphabet=DIGITS, length=_LENGTH
    )
    solution = Solution(answer=code, evidence=((clue.name,),), paths=(steps,), captions=(seen,))
    return Level(
        id=draw.id,
        family=draw.family,
        views=views,
        locks=(Lock(question=question, solution=solution),),
        tags=(("theme", theme), ("mechanism", "plain_code")),
    )


def check(levels: SuiteLevels, drawn: int) -> list[Finding]:
    def solving(level: Level) -> list[str]:
        return logic.solving_problems(
            level,
            logic.contents(level, DoorCode),
            lambda seen: [note.code for note in seen] or reading.codes([None] * _LENGTH),
        )

    def guesses(level: Level) -> chance.Guesses:
        return chance.code_guesses(logic.solution_of(level).answer, 1e-4, 0.1)

    pixels: Check = partial(legibility.pixel_problems, DoorCode)
    return check_group("plain_code", levels, drawn, {"solving": solving, "pixels": pixels}, guesses)


SUITE = Suite("starter", 1, build, Frozen, checks=check)
