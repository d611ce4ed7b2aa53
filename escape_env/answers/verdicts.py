"""The option that prose settles on, when it names the losers too and never says "answer"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from escape_env.answers import cues
from escape_env.answers.cues import Candidate, Rank
from escape_env.answers.praise import Asked, Praise, finds_fault
from levels.question import Question

# No sentence is read further than this from an option, which keeps the time linear.
_REACH = 240
# Only a model caught in a loop names options more often. Its last words are the ones weighed.
_MOST_MENTIONS = 500
_NAME = r"""(?:the )?(?:\w{3,10} )?["(]?"""
_SAME = re.compile(r"""[ ,:.()"-]{1,5}(?:\w{3,10} )?["(]?""")
_LISTED = re.compile(rf"""[")]?(?:,? (?:and|or|nor|and/or) |/){_NAME}""", re.I)
_COMMA = re.compile(rf"""[")]?, {_NAME}""", re.I)
_SENTENCE_END = re.compile(r"[.!?](?=\s|\Z)|\n")
_CLAUSE_END = re.compile(
    r"[;:]| - |,(?! which\b)|\b(?:while|whereas|but|although|though|because|since|than|compared)\b",
    re.I,
)
_ASIDE = re.compile(r"""[")]?(?: \([^()]{1,60}\))?(?:,[^,]{1,90},(?= [a-z]))?""")
_CONCEDED = re.compile(r"\b(?:but|however|although|though|yet|except)\b", re.I)
_IF = re.compile(r"\bif (?!(?:i|we|forced|one)\b)", re.I)
_SUPPOSED = re.compile(
    rf"{_IF.pattern}|\b(?:whether|unless|suppose|assum\w+|at first|initially|toss-up|torn"
    r"|(?:might|may|could|some would) (?:think|say|seem))\b"
    r"|\A\W*(?:while|although|though)\b[^,]*\Z",
    re.I,
)
_LOSER = re.compile(
    r"\b(?:than|compared|comparison (?:to|with)|unlike|versus|vs|relative to)\b", re.I
)
_CONCLUDING = re.compile(
    r"\W*(?:so|therefore|thus|hence|overall|consequently|in (?:conclusion|summary|short)"
    r"|to (?:conclude|sum)|(?:based on|given|considering) (?:this|these|that|the above))\b",
    re.I,
)
_COPULA = re.compile(
    r"\b(?:is|are|(?:would|must|should|will|(?:seem|appear)s? to) be)"
    r"(?: (?:most )?(?:likely|probably|clearly|therefore|thus))?"
    r":?\s{1,4}(?:the )?(?:(?!not )\w{3,10}(?<!ing) )?[\"(]?\Z",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"""\b(?:near|above|below|under|behind|beside|like|from|with|inside|after|before|than|over"""
    r"""|either|unlike|label+ed|marked) ["(]?\Z""",
    re.I,
)
_TO = re.compile(rf"\b(?:similar|closest|closely) (?:to|matches|resembles) {_NAME}\Z", re.I)
_PICKED = re.compile(
    r"\b(?:i|we|me)\b(?:'d| would| will| to)? (?:select|choose|pick|go with|lean towards?|opt for"
    rf"|favou?r|prefer):?\s{{1,4}}{_NAME}\Z",
    re.I,
)
_SECOND_LOOK = re.compile(
    r"\b(?:wait\b|actually,|on (?:second thought|closer|reflection)|let me (?:re|check|look))", re.I
)
_OPENS = re.compile(r"""[ "(#>•-]{0,6}(?:(?:option|choice|figure|picture) \(?)?""", re.I)
_NEXT_ENTRY = re.compile(r"""[ ").!]{0,6}\n\W{0,8}(?:[Oo]ption )?[A-Z](?:[.):\n]|\Z)""")
_CLOSES = re.compile(r"""[ ").!]{0,6}""")
_MERE_PRAISE = re.compile(
    r"""[")]? (?:fits|completes|(?:is|would be) the best(?! (?:answer|choice|option)))"""
)
_RIVAL_BEFORE = re.compile(
    r"\b(?:(?:could|might|may)(?: also| well)? be|so (?:is|does|could)|as (?:is|does)|possibly"
    rf"|perhaps|maybe) {_NAME}\Z",
    re.I,
)
_RIVAL_AFTER = re.compile(
    r"""[")]? (?:(?:could|might|may) (?:also |well )?(?:fit|work|match"""
    r"|be (?:it|right|correct|the))|(?:\w+ ){0,3}(?:equally|just as|as well\b|too[.,])"
    r"|also (?:fits|works|matches)"
    r"|(?:is|seems|looks) (?:also )?(?:possible|plausible|a possibility)|cannot be ruled out"
    r"|is also (?:correct|right|likely))",
    re.I,
)


@dataclass(frozen=True)
class _Mention:
    """An option with its restatements, as in "(B) the third image", or a list of options."""

    option: Candidate
    end: int
    listed: bool = False


@dataclass(frozen=True)
class _Verdict:
    mention: _Mention
    praise: Praise
    opens: bool
    concludes: bool
    alone: bool = False


def choose_option(
    text: str, candidates: Iterable[Candidate], question: Question
) -> Candidate | None:
    """An explicit answer stands. Failing that a conclusion does, and then the highest praise."""
    found = cues.standing(text, candidates)
    rank, plain_choice, place = cues.strongest(text, found)
    if rank >= Rank.ANSWERED or (plain_choice and len({c.value for c in found}) == 1):
        return None if rank < Rank.STATED and _only_loses(text, found) else plain_choice
    mentions = _mentions(text, found)[-_MOST_MENTIONS:]
    verdicts = list(_verdicts(text, mentions, Asked(question)))
    if rank == Rank.STATED and plain_choice and _MERE_PRAISE.match(text, plain_choice.end):
        # "B fits" is weighed against what is said of the others.
        rank = Rank.MENTIONED
        if _is_supposed(text, plain_choice.start, plain_choice.end):
            plain_choice = None
    elif rank == Rank.STATED:
        verdicts = [v for v in verdicts if v.concludes and v.mention.option.start > place]
    best = max((verdict.praise for verdict in verdicts), default=Praise.NONE)
    top = [v for v in verdicts if v.concludes][-1:] or [v for v in verdicts if v.praise == best]
    if not any(v.praise > Praise.NAMED or v.concludes or v.opens for v in top):
        return plain_choice
    if top[0].alone:
        top = top[:1]
    if len({v.mention.option.value for v in top}) > 1 or any(v.mention.listed for v in top):
        return plain_choice if rank >= Rank.LEADING and not top[0].concludes else None
    return None if _is_doubted(text, found, mentions, top[-1]) else top[-1].mention.option


def _only_loses(text: str, found: list[Candidate]) -> bool:
    return all(_LOSER.search(_last_clause(_lead(text, c.start))) for c in found)


def _is_supposed(text: str, start: int, end: int) -> bool:
    rest = _rest(text, end)
    unreal = rest.lstrip('") ').startswith("would") and _IF.search(rest)
    return text.startswith("?", end + len(rest)) or bool(
        unreal or _SUPPOSED.search(_lead(text, start))
    )


def _is_doubted(
    text: str, found: list[Candidate], mentions: list[_Mention], verdict: _Verdict
) -> bool:
    """By a refusal, a second thought, a conclusion about others, or a rival left open."""
    option, firm = verdict.mention.option, verdict.concludes or verdict.praise == Praise.UNIQUE
    if cues.refuses(text, found, option.start if firm else 0):
        return True
    if _SECOND_LOOK.search(text, option.end):
        return True
    later = verdict.mention.end + len(_rest(text, verdict.mention.end))
    summing_up = {
        m.option.value
        for m in mentions
        if m.option.start > later and _CONCLUDING.match(_lead(text, m.option.start))
    }
    if summing_up and option.value not in summing_up and not verdict.concludes:
        return True
    for other in mentions:
        if other.option.value == option.value and not other.listed:
            if other.option.start > option.start and cues.is_dismissed(text, other.end):
                return True
        elif (other.option.start > option.start or not firm) and (
            _RIVAL_AFTER.match(text, other.end)
            or _RIVAL_BEFORE.search(cues.before(text, other.option.start))
        ):
            return True
    return False


def _mentions(text: str, found: list[Candidate]) -> list[_Mention]:
    mentions: list[_Mention] = []
    for new in found:
        if new.weak and not cues.ends_clause(text, new.end):
            continue
        last = mentions[-1] if mentions else None
        if last and new.value == last.option.value and _restates(text, last, new):
            mentions[-1] = replace(last, end=new.end)
        elif last and _extends_list(text, last, new):
            mentions[-1] = replace(last, end=new.end, listed=True)
        else:
            mentions.append(_Mention(new, new.end))
    return mentions


def _restates(text: str, last: _Mention, new: Candidate) -> bool:
    gap = _SAME.fullmatch(text, last.end, new.start)
    if not gap or last.listed:
        return False
    # The full stop of "C. 12" ends a label, and any other a sentence.
    return "." not in gap[0] or bool(_OPENS.fullmatch(_line_before(text, last.option.start)))


def _extends_list(text: str, last: _Mention, new: Candidate) -> bool:
    # "The second image (B)", where that image is option A, names two options.
    if cues.joined_by_or(text, last.end, new.start) or text[last.end : new.start] in (" (", ") "):
        return True
    if gap := _LISTED.fullmatch(text, last.end, new.start):
        # In "It is C, and B has too few dots" the second letter starts a clause of its own.
        return last.listed or ", and" not in gap[0] or cues.ends_clause(text, new.end)
    more = text.startswith((",", "),", " and ", " or ", ") and ", ") or "), new.end)
    return more and bool(_COMMA.fullmatch(text, last.end, new.start))


def _verdicts(text: str, mentions: list[_Mention], asked: Asked) -> Iterator[_Verdict]:
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    for place, mention in enumerate(mentions):
        start = mention.option.start
        previous = mentions[place - 1] if place else None
        following = mentions[place + 1] if place + 1 < len(mentions) else None
        lead, rest = _lead(text, start), _rest(text, mention.end)
        opens = start - len(lead) <= first
        if _stands_alone(text, mention, previous, following):
            ends = mention.end + len(rest) + 2 >= last
            if ends or opens:
                yield _Verdict(mention, Praise.UNIQUE, opens, ends, alone=True)
                continue
        if (
            _is_supposed(text, start, mention.end)
            or _LOSER.search(_last_clause(lead))
            or cues.is_negated(text, start)
            or cues.is_dismissed(text, mention.end)
        ):
            continue
        concludes = bool(_CONCLUDING.match(lead))
        # Words on the far side of another option are about that one.
        own_lead = lead[-(start - previous.end) :] if previous and start > previous.end else lead
        own_rest = rest[: following.option.start - mention.end] if following else rest
        praise = max(
            _as_subject(text[start : mention.end], lead, own_rest, asked, concludes or opens),
            _as_complement(own_lead, rest, asked, (concludes or opens) and own_lead == lead),
        )
        # "The smallest is A" only describes, unless it echoes the question or singles A out.
        bare = mention.end - start == 1 and not lead.lower().endswith(("(", "option ", "choice "))
        if praise == Praise.NAMED and bare and not asked.is_echoed(lead):
            opens = False
        if praise <= Praise.MILD and _CONCEDED.search(rest):
            continue
        if praise:
            # A mild conclusion may be one step among many, unless it has the last word.
            is_last = mentions[-1].option.start <= mention.end + len(rest)
            final = concludes and (praise > Praise.MILD or is_last)
            yield _Verdict(mention, praise, opens, final)


def _as_subject(name: str, lead: str, rest: str, asked: Asked, prominent: bool) -> Praise:
    """As in "figure C is the most likely"."""
    if finds_fault(_last_clause(lead)):
        return Praise.NONE
    # In "(A), the first image, is best" the aside has begun within the name.
    aside = _ASIDE.match(rest) if "," not in name else re.match(r"[^,]{0,90},(?= [a-z])", rest)
    said = _CLAUSE_END.split(rest[aside.end() if aside else 0 :], maxsplit=1)[0]
    # An option such as "A is closer" is a statement in itself.
    stated = Praise.COMPARED if " is " in name else Praise.NONE
    echoed = Praise.MILD if prominent and asked.is_echoed(said) else Praise.NONE
    return max(asked.praise(said), stated, echoed)


def _as_complement(lead: str, rest: str, asked: Asked, prominent: bool) -> Praise:
    """As in "the best match is figure C"."""
    if _PICKED.search(lead[-cues.WINDOW :]):
        return Praise.UNIQUE
    clause = _last_clause(lead.rstrip(':\n ("'))
    if _TO.search(lead[-cues.WINDOW :]):
        return asked.praise(clause) if prominent else Praise.NONE
    linked = _COPULA.search(lead[-cues.WINDOW :]) and not _NOT_A_NAME.search(lead[-cues.WINDOW :])
    if not (linked and cues.ends_clause(rest, 0)) or finds_fault(clause):
        return Praise.NONE
    return max(asked.praise(clause), Praise.NAMED)


def _stands_alone(
    text: str, mention: _Mention, previous: _Mention | None, following: _Mention | None
) -> bool:
    """On a line of its own, which is no line of a list of the options."""
    start = mention.option.start
    if not (
        _OPENS.fullmatch(_line_before(text, start))
        and _CLOSES.fullmatch(_line_after(text, mention.end))
    ):
        return False
    above = text[max(0, start - _REACH) : start].rstrip(' "(#>•-')
    if following and _NEXT_ENTRY.match(text, mention.end):
        return False
    if previous is None or previous.option.value == mention.option.value:
        return True
    line = above.rstrip().rpartition("\n")[2]
    if not re.match(r"\W{0,6}[A-Z][.):]", line) and start - previous.end > 6:
        return True
    # After a list, only a bare letter that is set apart is the choice.
    return above.endswith("\n\n") and mention.end - start == 1 and start - previous.end > 6


def _line_before(text: str, start: int) -> str:
    return cues.before(text, start).rpartition("\n")[2]


def _line_after(text: str, end: int) -> str:
    return text[end : end + cues.WINDOW].partition("\n")[0]


def _lead(text: str, start: int) -> str:
    """The sentence up to here. A line that ends in a colon leads into the next."""
    window = text[max(0, start - _REACH) : start]
    joined = re.search(r""":\s{1,4}["(]?\Z""", window[-8:])
    return window[cues.last_end(_SENTENCE_END, window[: -len(joined[0])] if joined else window) :]


def _rest(text: str, end: int) -> str:
    return _SENTENCE_END.split(text[end : end + _REACH], maxsplit=1)[0]


def _last_clause(lead: str) -> str:
    return re.split(r"[,;]|\b(?:but|while|whereas|because|indicating|suggesting)\b", lead)[-1]
