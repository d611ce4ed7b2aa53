"""The words around a candidate answer: do they assert it, reject it, or hedge it?"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from escape_env.answers.text import Span

WINDOW = 80
OPEN = r"""[\s"'(\[{]{0,12}"""
CLOSE = r"""[ "')\]}]{0,6}"""

_FILLER = (
    r"(?:(?:most|very|likely|probably|clearly|definitely|actually|really|therefore|thus|then|also"
    r"|indeed|simply|just|now|still|as follows|the|option|choice|letter|figure|panel|word|number"
    r"|code|order|sequence|digits|letters)\b[ ,:]{0,3}){0,4}"
)
_IS = r"(?:\b(?:is|are|was|be|reads|becomes)\b|'s\b|[:=是为為は은는]|\s-\s|\n)[ :=}]{0,3}"
_ABOUT = r"(?: (?:to|for|of|from|on|in|that|shown|written|here)\b[^.,:;!?\n]{0,40}?)?"
_SURELY = r" ?(?:(?:must|should|would|will|has to|seems to|appears to|then|therefore) )?"
_NOUN = (
    r"(?:密码|正确的?选项|비밀번호|\b(?:pass ?)?(?:code|password|pin|combination|order|sequence"
    r"|arrangement|solution|result|word|choice|guess|statement|sentence|claim|verdict"
    r"|(?:correct|right|best) \w{3,8}(?: letter| label)?))"
)


def _before(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern}){OPEN}{_FILLER}{OPEN}\Z", re.I)


def _after(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{CLOSE}(?:{pattern})", re.I)


_TAGGED = _before(
    r"<ans(?:wer)?>|\\(?:boxed|fbox)\{|[\"']answer[\"'] ?:"
    rf"|\bfinal[ _](?:answer|code|order|choice)[\"']?{_ABOUT}{_SURELY}(?:{_IS})?"
)
_ANSWERED = _before(
    rf"(?:\banswer(?: option| choice| letter)?|\bans|答案|答え|正解|답){_ABOUT}{_SURELY}{_IS}"
    r"|\b(?:respuesta|resposta|risposta|reponse|antwort|ответ)(?: corre\w{2,3})?"
    r"(?: es| est| e| ist| lautet| ?:| -):?|\A\s*answer "
)
_NAMED = _before(rf"{_NOUN}[\"']?{_ABOUT}{_SURELY}{_IS}")
_STATED = _before(
    r"\b(?:opens? with|enter|type|input|choose|chose|pick|select|go with|going with|say|answer"
    r"|meant?)\b:?|(?:故|应该?|所以|因此|答案|我)选择?(?:选项)?"
)
_STATED_AFTER = _after(
    r"(?:is|must be|would be|seems to be) (?:the |my )?(?:only )?(?:final |most likely )?"
    r"(?:correct|right\b(?! of)|best|answer|code|password|choice)|fits\b|completes\b|opens\b"
    r"|(?:is|seems) (?:much |far )?more likely than|是?(?:对的|正确)"
)
_CONCLUDED = _before(
    r"\b(?:so|therefore|thus|hence|giving|gives|get|yields|yielding|becomes|makes|making"
    r"|spell(?:s|ing)?(?: out)?|forms?|forming|reveals|produces|obtain|decodes to"
    r"|leaves|leaving|actually|correction|sorry|wait)\b(?: us)?[,:]?"
    r"|\b(?:it|that|this)(?:'s| is| must be| should be| has to be)|=|[-=]>|→|\bbut"
)
_DERIVED = _before(
    r"\b(?:get|obtain|gives?|giving|yields?|yielding|spell(?:s|ing)?(?: out)?|forms?|forming"
    r"|reveals?|produces?|becomes?|makes?|decodes? to|reads?|enter|type|is|be)\b(?: us)?:?|'s|=|>|→"
)
_ENDS_CLAUSE = _after(r"[.!,;:\n<]|\Z|-\s|because\b|since\b|as\b|instead\b")
_STARTS_LINE = re.compile(rf"(?:\A|\n){OPEN}(?:(?:option|choice) ?{OPEN})?\Z", re.I)
_ENDS_LINE = _after(r"[.!]?[ ]{0,4}(?:\n|\Z)")
_NEXT_LINE = re.compile(r" {0,4}\n {0,4}(?:[-•] )?")
_NEGATED = _before(
    r"(?:\bnot|n't|\bcannot|\bnever)(?: (?:be|think|believe|use|choose|pick|enter|it's|it|is|in|on"
    r"|with|at|fit|open)\b){0,4}(?: an?\b)?"
    r"|\b(?:neither|nor|except|unlike|rather than|instead of|(?:rul(?:e|es|ed|ing)) out"
    r"|(?:eliminat|exclud|reject|discard|ignor)(?:e|es|s|ed|ing)?)\b(?: (?:in|on)\b)?:?"
    r"|不是|不选|排除"
)
_SET_ASIDE = _before(
    r"\b(?:e\.g\.|for (?:example|instance)|such as|something like|example|format|tried|whether|if)"
    r"[,:]?(?: (?:answer|it|the \w{3,10})(?: is| were|:))?"
    rf"|\b(?:decoy|wrong|incorrect|fake|old|original|initial|given)(?: \w{{3,11}})? ?(?:{_IS})?"
    r"|\bvoid(?:ed)? (?:\w{3,11} )?(?:is|says|shows|reads|gives)"
)
_DISMISSED = _after(
    r"(?:(?:is|are|was|were|looks?|seems?|would be) (?:(?:also|all|both|just|only|clearly) )?"
    r"(?:wrong|incorrect|impossible|irrelevant|unrelated|ruled out|eliminated|out\b"
    r"|(?:(?:stamped|marked|labell?ed) (?:as )?)?[\"']?void|ignored|decorat"
    r"|(?:an? |the )?(?:decoy|distract|red herring))"
    r"|(?:ha(?:s|ve)|holds?|shows?|contains?) (?:no clue|nothing)|\((?:stamped )?void\b"
    r"|(?:is|are|was|does|do|did|can|ca|wo|would)(?: ?not|n't) (?:be )?(?:the )?"
    r"(?:it\b|correct|right|answer|code|fit|work|match|open|relevant|needed|(?:a )?clue)"
    r"|fail(?:s|ed)\b|[都也是]{0,2}(?:不对|不正确|错误|错的))"
    r"|\? {0,2}no\b"
)
_OR = re.compile(
    rf"{CLOSE}[,.;?]?{OPEN}(?:/|(?:(?:or|and/or|maybe|perhaps|possibly|alternatively|otherwise|else"
    rf"|but|though|it|is|could|might|may|also|be|try|in|on|an?)\b,? ?){{1,6}}){_FILLER}{OPEN}",
    re.I,
)
_AND = re.compile(rf"{CLOSE}(?:[,;&|]|,? ?(?:and|nor)\b)?{OPEN}{_FILLER}{OPEN}", re.I)
_ALTERNATIVE = re.compile(r"/|\b(?:or|maybe|perhaps|possibly|altern|otherwise|could|m[ai])", re.I)

RETRACTION = re.compile(
    r"\b(?:scratch that|never ?mind|i was wrong|my mistake|i take (?:that|it) back|no,? wait"
    r"|wait[,.!]{0,3} no\b(?! \w)|actually,? no\b(?! \w)|correction:"
    r"|(?:wait|no|actually|sorry|hmm)[,.!]{0,3} (?:that|this)(?:'s| is| was) (?:wrong|incorrect"
    r"|not (?:right|correct|it)))",
    re.I,
)
SECOND_THOUGHT = re.compile(r"\b(?:wait|actually|on second thoughts?|i meant?|sorry)\b", re.I)
REFUSAL = re.compile(
    r"(?:\bcannot|\bcan not|n't|\bunable to|\bnot able to|\bimpossible to|\bnot possible to"
    r"|\btoo \w{3,8} to|\bno way to)(?: (?:be|yet|really))? "
    r"(?:tell|determine|know|say|answer|help|decide|identif|read|solve|provide|assist|find)"
    r"|\b(?:not enough|insufficient|need more|no idea|not sure|unsure|need to (?:see|inspect|look))"
    r"\b|\bi (?:do not|don't|cannot|can't) see\b|\bdo not know\b",
    re.I,
)


class Rank(IntEnum):
    """How firmly a reply puts a candidate forward."""

    MENTIONED = 0
    LEADING = 1
    STATED = 2
    ANSWERED = 3
    TAGGED = 4


@dataclass(frozen=True)
class Candidate:
    value: str
    start: int
    end: int
    fits: bool = True
    """Whether it has the shape that the question asks for."""
    weak: bool = False
    """An ordinary word, such as "a" or "no", that counts only when it is put forward."""


def before(text: str, start: int) -> str:
    # The dot keeps a cut from looking like the start of the reply.
    return text[:start] if start <= WINDOW else "." + text[start - WINDOW : start]


def ends_clause(text: str, end: int) -> bool:
    return bool(_ENDS_CLAUSE.match(text, end))


def is_negated(text: str, start: int) -> bool:
    return bool(_NEGATED.search(before(text, start)))


def is_dismissed(text: str, end: int) -> bool:
    return bool(_DISMISSED.match(text, end))


def is_named(text: str, start: int) -> bool:
    """Whether what follows is called the answer, the code or the like."""
    lead = before(text, start)
    return any(cue.search(lead) for cue in (_NAMED, _ANSWERED, _TAGGED))


def is_derived(text: str, start: int) -> bool:
    """Whether what follows comes out of some working, as in "we get"."""
    return bool(_DERIVED.search(before(text, start)))


def rank(text: str, span: Span) -> Rank:
    lead, closed = before(text, span[0]), ends_clause(text, span[1])
    if _TAGGED.search(lead):
        return Rank.TAGGED
    if _ANSWERED.search(lead):
        return Rank.ANSWERED
    if _NAMED.search(lead) or _STATED.search(lead) or _STATED_AFTER.match(text, span[1]):
        return Rank.STATED
    if closed and _CONCLUDED.search(lead):
        return Rank.STATED
    if _STARTS_LINE.search(lead) and (closed or text.startswith(")", span[1])):
        return Rank.LEADING
    return Rank.MENTIONED


def joined_by_or(text: str, end: int, start: int) -> bool:
    gap = text[end:start] if start - end < WINDOW else ""
    return bool(_ALTERNATIVE.search(gap) and _OR.fullmatch(gap))


def joined_by_and(text: str, end: int, start: int) -> bool:
    return (
        start - end < WINDOW
        and "\n" not in text[end:start]
        and bool(_AND.fullmatch(text, end, start))
    )


def last_end(pattern: re.Pattern[str], text: str) -> int:
    return max((found.end() for found in pattern.finditer(text)), default=0)


def standing(text: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    """In order, those that were not taken back."""
    start = last_end(RETRACTION, text)
    return sorted((c for c in candidates if c.start >= start), key=lambda c: c.start)


def refuses(text: str, found: list[Candidate], start: int = 0) -> bool:
    """An option's own words, such as "Cannot be determined", are no refusal."""
    inside = {place for c in found for place in range(c.start, c.end)}
    return any(refusal.end() - 1 not in inside for refusal in REFUSAL.finditer(text, start))


def choose(text: str, candidates: Iterable[Candidate]) -> Candidate | None:
    """The one candidate that a reply stands by, if there is one."""
    return strongest(text, standing(text, candidates))[1]


def strongest(text: str, found: list[Candidate]) -> tuple[Rank, Candidate | None, int]:
    """The firmest cue, the one candidate that has it (if it is one), and its last place."""
    ranked = [entry for group in _lists(text, found) if (entry := _weigh(text, group))]
    if any(group[0].fits for _, group in ranked):
        ranked = [(how, group) for how, group in ranked if group[0].fits or how == Rank.TAGGED]
    rethought = last_end(SECOND_THOUGHT, text)
    if any(how >= Rank.STATED and group[0].start >= rethought for how, group in ranked):
        ranked = [(how, group) for how, group in ranked if group[0].start >= rethought]
    if not ranked:
        return Rank.MENTIONED, None, 0
    best = max(how for how, _ in ranked)
    top = [group for how, group in ranked if how == best]
    if best >= Rank.STATED:
        top = top[-1:]
    agreed = len({c.value for group in top for c in group}) == 1
    stands = agreed and (best >= Rank.STATED or not refuses(text, found))
    return best, top[0][0] if stands else None, top[-1][0].start


def _lists(text: str, found: list[Candidate]) -> list[list[Candidate]]:
    """Group neighbours such as "B or C" and "(B) and (C)", which share their cue."""
    groups: list[list[Candidate]] = []
    for candidate in found:
        if groups and _continues(text, groups[-1][-1], candidate):
            groups[-1].append(candidate)
        else:
            groups.append([candidate])
    return groups


def _continues(text: str, last: Candidate, new: Candidate) -> bool:
    closed = ends_clause(text, new.end)
    if _NEXT_LINE.fullmatch(text, last.end, new.start) and _ENDS_LINE.match(text, new.end):
        return last.fits == new.fits
    if joined_by_or(text, last.end, new.start):
        return closed or not new.weak
    # In "It is C, and B has too few dots" the second letter starts a clause of its own.
    listed = closed or not re.match(rf"{CLOSE}(?!or |and )[a-z]{{2}}", text[new.end : new.end + 12])
    alike = last.fits == new.fits and (closed or not new.weak)
    plural = text[new.end : new.end + 8].lstrip(") ").startswith(("are ", "do ", "don"))
    return alike and (listed or plural) and joined_by_and(text, last.end, new.start)


def _weigh(text: str, group: list[Candidate]) -> tuple[Rank, list[Candidate]] | None:
    first, last = group[0], group[-1]
    if first.weak and len(group) == 1 and not ends_clause(text, last.end):
        return None
    how = rank(text, (first.start, last.end))
    if (first.weak or not first.fits) and how == Rank.MENTIONED:
        return None
    if not first.fits and how == Rank.LEADING and not _ENDS_LINE.match(text, last.end):
        return None
    if is_negated(text, first.start) or is_dismissed(text, last.end):
        return None
    return None if _SET_ASIDE.search(before(text, first.start)) else (how, group)
