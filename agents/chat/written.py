"""The action in a reply's text, as models write them.

The first kind that a reply has counts, and it must state only one action:

1. Marked: `Action: inspect scene2`, also with `Action Input:`; JSON such as `{"action": "inspect
   scene2"}` or a tool call; <action>, <answer> and <function=...> tags.
2. A line that is only an action: `inspect desk`, `zoom(box=[0, 0, 500, 500])`.
3. A last sentence such as "I will inspect the desk." or "The answer is 2536."

Plain words count only if they name something in the room. What follows an `Observation:` that the
model wrote itself is not read, nor is the last line of a reply that was cut off.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from escape_env.actions import USAGE, Action, Refused, fold, parse_action
from escape_env.answers import read_answer
from escape_env.env import Info
from escape_env.observe import lock_question
from escape_env.pointing import numbers_in
from escape_env.tools import parameters_of, read_call

# Actions come at the end of a reply, and this bounds the time that reading one takes.
_READ = 20_000
_VERBS = "|".join(USAGE)
_FLAGS = re.IGNORECASE | re.ASCII
_INVENTED = re.compile(r"^\W{0,4}(?:observation|tool result|user)\W{0,3}:", _FLAGS | re.MULTILINE)
_LABELLED = re.compile(
    r"(?:^[ \t#>-]*|[.!] +)(?:(?:my|next|final) )?action(?: \d+)? ?:\s*(\S.*)"
    r"(?:\s+action input ?:\s*(\S.*))?",
    _FLAGS | re.MULTILINE,
)
_TAGGED = re.compile(r"<(action|answer|ans)>([^<]*)</\1>", _FLAGS)
_XML_CALL = re.compile(r"<function=(\w+)>((?:(?!<function=).)*?)</function>", re.DOTALL)
_XML_ARGUMENT = re.compile(r"<parameter=(\w+)>([^<]*)</parameter>")
_CALLED = re.compile(rf"({_VERBS}) ?\((.*)\)\.?", _FLAGS)
_KEYWORD = re.compile(r"""(\w+) ?[=:] ?("[^"]*"|'[^']*'|[\[(][^\])]*[\])]|[^,\s]+)""")
_FINAL = re.compile(
    r"(?:(?:so|thus|therefore),? )?(?:the |my )?(?:final )?answer(?: is:?|:) ?(.+)", _FLAGS
)
_CODE = re.compile(
    r"(?:(?:so|thus|therefore),? )?the (?:final |correct |\w+-(?:digit|letter) )?"
    r"(?:code|password|order|sequence) is:? ((?-i:[0-9A-Z]+(?:[ ,-]+[0-9A-Z])*))[.!]?",
    _FLAGS,
)
_INTENT = re.compile(
    r"\b(?:I will|I'll|I shall|I should|I need to|I want to|I(?: am|'m) going to|let me|let's)"
    rf"(?: now| first| next)? ((?:{_VERBS})\b.*)",
    _FLAGS,
)
_FILLER = re.compile(r"(?:\s(?:to|next|now|first|again|because|for)\b|\s\(|,\s(?=\D)).*", _FLAGS)
_NAME_KEYS = ("name", "action", "tool", "function", "tool_name")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "action_input", "input")


def written_action(text: str, info: Info) -> Action:
    """The one action that a reply states, or `Refused`. Nothing is guessed.

    What is marked as an action counts first. Plain words count only where they name something in
    the room, since "Use the legend on the wall" is reasoning and no action.
    """
    text = text[-_READ:]
    # A model may go on to write the room's response itself, and act on that.
    if invented := _INVENTED.search(text):
        with suppress(Refused):
            return _only_action(text[: invented.start()], info)
    return _only_action(text, info)


def _only_action(text: str, info: Info) -> Action:
    plain = re.sub(r"```\w*|\*\*|`", "", text).replace("\u2019", "'")
    lines = [line.strip().lstrip("#>- ") for line in plain.splitlines() if line.strip()]
    for found in (_marked(plain), _bare(lines, info), _concluded(lines, info)):
        actions = {_key(action): action for action in (_tidied(one, info) for one in found)}
        if len(actions) > 1:
            raise Refused("Your reply has several actions. Give one at a time.")
        if actions:
            return actions.popitem()[1]
    raise Refused("No action could be read from your reply.")


def _key(action: Action) -> tuple[str, ...]:
    with suppress(Refused):
        if action.verb in ("zoom", "click"):
            return action.verb, *map(str, numbers_in(action))
    return action.verb, fold(action.thing), fold(action.target)


def _marked(text: str) -> Iterator[Action]:
    text, calls = _json_calls(text)
    yield from calls
    for name, body in _XML_CALL.findall(text):
        yield read_call(name, {key: value.strip() for key, value in _XML_ARGUMENT.findall(body)})
    for tag, body in _TAGGED.findall(text):
        if body.strip():
            yield (
                _stated(body.strip()) if tag.lower() == "action" else Action("answer", body.strip())
            )
    for line, given in _LABELLED.findall(text):
        if given and line.strip().lower() in USAGE:
            yield _stated(f"{line.strip()}({given.strip()})")
        elif line.strip() and not line.startswith(("<", "\0")):
            yield _stated(line.strip())


def _json_calls(text: str) -> tuple[str, list[Action]]:
    """The calls that are written as JSON, and the text with a null character in place of each."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    calls, rest, end = [], [], 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() < end or text[: opening.start()].rstrip().lower().endswith("input:"):
            continue
        try:
            value, stop = decoder.raw_decode(text, opening.start())
        except ValueError:
            continue
        except RecursionError:
            break
        if call := _json_call(value):
            calls.append(call)
            rest.append(text[end : opening.start()])
            end = stop
    return "\0".join([*rest, text[end:]]), calls


def _json_call(fields: dict[str, Any]) -> Action | None:
    key = next((key for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)
    if key is None:
        verbs = [verb for verb in fields if verb in USAGE]
        return _call(verbs[0], fields[verbs[0]]) if len(verbs) == 1 else None
    name = fields[key].strip()
    given = next((fields[one] for one in _ARGUMENT_KEYS if one in fields), None)
    if given is not None:
        return _call(name, given)
    if name.lower() in USAGE:
        aside = (key, "thought", "reason", "reasoning")
        return _call(name, {one: value for one, value in fields.items() if one not in aside})
    return _stated(name) if key == "action" else None


def _call(name: str, given: Any) -> Action:
    is_object = isinstance(given, dict) or (isinstance(given, str) and given.startswith("{"))
    return read_call(name, given if is_object else {name.lower(): given})


def _stated(line: str) -> Action:
    """ "inspect scene2", or the same written as a function call."""
    if not (called := _CALLED.fullmatch(line)):
        action = parse_action(line)
        if action == parse_action(USAGE[action.verb]) and action.thing:
            raise Refused(f"Fill in the capitals of {USAGE[action.verb]}.")
        if action.verb not in ("zoom", "click") or not _KEYWORD.search(action.thing):
            return action
    verb, inside = (called[1].lower(), called[2].strip()) if called else action[:2]
    if inside.startswith("{"):
        return read_call(verb, inside)
    names = parameters_of(verb)
    given = {key: value.strip("\"'") for key, value in _KEYWORD.findall(inside)}
    if given and (verb == "zoom" or set(given) & set(names)):
        return read_call(verb, given)
    values = [inside] if len(names) < 2 else inside.strip("[]()").split(",", 1)
    return read_call(verb, {n: v.strip().strip("\"'") for n, v in zip(names, values, strict=False)})


def _bare(lines: list[str], info: Info) -> Iterator[Action]:
    """Lines that are an action and nothing else."""
    for line in lines:
        with suppress(Refused):
            action = _stated(line)
            alone = len(lines) == 1 and line[0].islower()
            if alone or _CALLED.fullmatch(line) or _fits(_tidied(action, info), info):
                yield action


def _concluded(lines: list[str], info: Info) -> Iterator[Action]:
    """A last sentence that gives the answer, or says what the model will do."""
    for line in lines[-1:]:
        sentence = re.split(r"(?<=[.!?])\s+", line)[-1]
        if sentence.endswith("?"):
            return
        found = None
        # A whole room has several codes, so to name one is not to enter it.
        code = _CODE.fullmatch(sentence) if info["task"] != "escape" else None
        if final := code or _FINAL.fullmatch(sentence):
            found = Action("answer", final[1])
        elif intent := _INTENT.search(sentence):
            with suppress(Refused):
                found = _stated(intent[1])
        if found and _fits(_tidied(found, info), info):
            yield found


def _tidied(action: Action, info: Info) -> Action:
    """ "inspect scene2 (desk) to read the note" names scene2."""
    verb, thing, _ = action
    if verb == "inspect" and not _fits(action, info):
        short = Action(verb, _FILLER.sub("", thing))
        return short if _fits(short, info) else action
    if verb == "zoom":
        return Action(verb, re.sub(r"\A(?:in )?(?:on |to |into )?", "", thing))
    return Action(verb, re.sub(r"\A(?:at|on) ", "", thing)) if verb == "click" else action


def _fits(action: Action, info: Info) -> bool:
    verb, thing, target = action

    def among(name: str, names: tuple[str, ...]) -> bool:
        return bool(fold(name)) and fold(name) in map(fold, names)

    match verb:
        case "inspect":
            return among(thing, (*info["scenes"], *info["labels"]))
        case "zoom" | "click":
            with suppress(Refused):
                return bool(numbers_in(action))
            return False
        case "take":
            return among(thing, info["items"])
        case "press":
            return among(thing, info.get("buttons", ()))
        case "use" | "combine":
            return among(thing, info["inventory"])
        case "enter":
            return among(target, tuple(lock["name"] for lock in info["locks"]))
        case "answer":
            questions = filter(None, map(lock_question, info["locks"]))
            return any(read_answer(thing, question) for question in questions)
    return not thing
