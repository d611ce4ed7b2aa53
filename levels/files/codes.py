"""Noticing a code that a spreadsheet has turned into a number, a time or a date."""

import re

from levels.files.text import Cell, Number

_SIZE_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SIZES = {str(n): n for n in range(100)} | {word: n for n, word in enumerate(_SIZE_WORDS, 2)}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_SIGN = "(?:[$€£¥₹%]|R[$]|kr[.]?|zł|CHF)"
# Nobody types a code like this.
_REFORMATTED = re.compile(
    "|".join(
        (
            r"\d{1,3}(?:[,.'’\s]\d{3})+[.,]\d\d?|\d{4,}[.,]0{3,}",
            rf"-?{_SIGN}\s?\d[\d,.\s]*|\d[\d,.\s]*{_SIGN}",
            r"\d+:\d\d(?::00|(?::\d\d)?\s?[ap]\.?m\.?)",
            r"(?:\d\d?([/.-])\d\d?\1\d{4}|\d{4}([/-])\d\d?\2\d\d?)(?:[ T][\d:]+(?:\s?[ap]m)?)?",
            rf"\d\d?[-. ]+{_MONTH}(?:[- ]\d+)?|{_MONTH}[- ]\d+",
            r"###+|#(?:N/A|NAME\?|(?:VALUE|REF|NUM|NULL|DIV/0)!)|\d(?:[.,]\d+)?e\+\d+",
        )
    ),
    re.I,
)
# These may be meant, if they have the right number of digits.
_PUNCTUATED = re.compile(r"-?\d+(?:[,.:/'’-]\d+)*|\d{1,3}(?:\s\d{3})+")
_LONGEST = 40


def check_code(answer: object, question: str) -> None:
    if not isinstance(answer, str):
        return
    question, code = question.lower(), answer.strip()
    asked = [_SIZES[w] for w in re.findall(r"\b(\w+)[-\s]digit\b", question) if w in _SIZES]
    size = asked[0] if len(asked) == 1 else None
    if isinstance(answer, Number):
        if size and len(digits := re.sub(r"\.0+\Z", "", code)) < size:
            raise ValueError(
                f"answer: {digits} is short of the {size} digits that the question asks for; "
                f'if it lost leading zeros, save it as text: "{digits.zfill(size)}"'
            )
        return
    if len(code) > _LONGEST or code.isdecimal():
        return
    if size and _PUNCTUATED.fullmatch(code):
        changed = sum(map(str.isdecimal, code)) != size
    else:
        is_code = re.search(r"\b(?:code|passcode|password|pin|combination|digits)\b", question)
        changed = bool(
            (size or (is_code and isinstance(answer, Cell))) and _REFORMATTED.fullmatch(code)
        )
    if changed:
        raise ValueError(
            f"answer: {code!r} is not the {f'{size}-digit ' if size else ''}code that the question "
            'asks for; a spreadsheet may have reformatted it, so save the code as text: ="0420"'
        )
