"""Write a conversation as a model's own chat template wants it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import Any

from agents.backends.base import Part, Reply, Tool, ToolCall, Turn, Unsupported
from agents.backends.local.calls import split_calls
from agents.backends.local.families import is_made_to_think
from agents.backends.local.files import ModelFiles, first_line
from agents.backends.local.loading import loading
from agents.backends.local.tokens import Ids, Tokens
from agents.backends.turns import images_after_tools
from escape_env.answers.thinking import MARK

# Some templates print today's date, which would change replies from one day to the next.
_DATE = date(2025, 1, 1)
_TODAY = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_TRIAL = "TRIAL0TEXT"
_ASKED = Turn.user("?")


class ChatTemplate:
    """What a template can do is found by writing trial conversations with it."""

    def __init__(self, files: ModelFiles, arguments: Mapping[str, Any]) -> None:
        self._files = files
        self._arguments = arguments
        # The source is changed because transformers turns a function among the arguments to text.
        self._source = _TODAY.sub(lambda call: repr(_DATE.strftime(call[2])), files.chat_template)
        self._gap = ""
        with loading(f"the tokenizer or chat template of {files.name!r}"):
            from transformers import AutoTokenizer

            self._tokenizer = AutoTokenizer.from_pretrained(files.folder, trust_remote_code=False)
            self.tokens = Tokens(self._tokenizer)
            opening, asked = self._write([_ASKED]), self._write([_ASKED], prompt=False)
            whole = self._write([_ASKED, Turn.assistant(_TRIAL)], prompt=False)
        before, _, after = whole.removeprefix(opening).partition(_TRIAL)
        self._gap = before if before.isspace() else ""
        marks = list(MARK.finditer(opening.removeprefix(asked)))
        self.opened = marks[-1][0] if marks and not marks[-1]["closing"] else ""
        """The mark with which the template starts each reply inside a block of thinking."""
        self.closing = ""
        """What to put after a request so that the answer comes next, with no thinking."""
        thinks = self.opened or is_made_to_think(files.chat_template)
        if thinks and whole.startswith(opening) and MARK.search(before):
            self.closing = before
        elif self.opened:
            self.closing = f"\n{self._closing_mark(self.opened)}\n\n"
        self._answering = opening + self.closing
        self.ending: Ids = self.tokens.encode(after)
        """What follows a reply."""
        self._takes_system = _TRIAL in self._try([Turn.system(_TRIAL), _ASKED])
        self.takes_tools = self._calls_read_back()

    def render(self, turns: Sequence[Turn], tools: Sequence[Tool] = ()) -> str:
        """The conversation, up to the point where the next reply starts."""
        try:
            return self._write(self._fitted(turns), tools)
        except Exception as error:  # A template is a program, and may raise anything.
            cause = first_line(error)
            raise Unsupported(f"The chat template of {self._files.name} fails: {cause}") from error

    def reply_ids(self, text: str) -> Ids:
        """The tokens with which the model itself would start an answer with this text."""
        text, encode = (
            self.tokens.as_text(self._gap + text.removeprefix(self._gap)),
            self.tokens.encode,
        )
        opening, whole = encode(self._answering), encode(self._answering + text)
        return whole[len(opening) :] if whole[: len(opening)] == opening else encode(text)

    def written(self, said: Turn) -> str:
        """An assistant turn as the model itself would write it, calls included."""
        if not said.tool_calls:
            return said.text
        plain = self._write([_ASKED, Turn.assistant(_TRIAL)], prompt=False)
        before, _, after = plain.partition(_TRIAL)
        whole = self._write([_ASKED, said], prompt=False)
        if not (whole.startswith(before) and whole.endswith(after)):
            raise Unsupported(f"The chat template of {self._files.name} writes calls in a new form")
        return whole.removeprefix(before).removesuffix(after)

    def empty_thoughts(self) -> dict[int, Ids]:
        """For each token that opens a block of thinking, such a block with nothing in it."""
        marks = {n: MARK.match(f"{text}thought") for n, text in self.tokens.marks.items()}
        return {
            token: self.tokens.encode(f"{mark[0]}\n\n{self._closing_mark(mark[0])}\n\n")
            for token, mark in marks.items()
            if mark and not mark["closing"]
        }

    def _closing_mark(self, opening: str) -> str:
        slashed = f"{opening[0]}/{opening[1:]}"
        found = map(MARK.fullmatch, [slashed, *self.tokens.marks.values()])
        return next((mark[0] for mark in found if mark and mark["closing"]), slashed)

    def _calls_read_back(self) -> bool:
        """Whether the template shows tools, and writes a call in a form that we read."""
        schema = {"type": "object", "properties": {"n": {"type": "integer", "description": "n"}}}
        function = {"name": "trial", "description": _TRIAL, "parameters": schema}
        tools = [{"type": "function", "function": function}]
        call = ToolCall(name="trial", arguments='{"n": 1}', id="trial0000")
        turns = [_ASKED, Turn("assistant", tool_calls=(call,)), Turn.tool(call, "RESULT0")]
        text = self._try(turns, tools)
        found = split_calls(Reply(text=text), tools, "").tool_calls[-1:]
        same = [(one.name, one.arguments) for one in found] == [(call.name, call.arguments)]
        return same and _TRIAL in text and "RESULT0" in text

    def _try(self, turns: Sequence[Turn], tools: Sequence[Tool] = ()) -> str:
        try:
            return self._write(turns, tools)
        except Exception:  # That is how a template refuses a role.
            return ""

    def _fitted(self, turns: Sequence[Turn]) -> list[Turn]:
        """Roles that the template lacks become the user's. Neighbours of one role are joined."""
        fitted: list[Turn] = []
        for turn in images_after_tools(turns):
            leads = self._takes_system and all(one.role == "system" for one in fitted)
            if (turn.role == "system" and not leads) or (
                turn.role == "tool" and not self.takes_tools
            ):
                turn = Turn.user(*turn.parts)
            if turn.tool_calls and not self.takes_tools:
                calls = [f"{call.name}({call.arguments})" for call in turn.tool_calls]
                turn = Turn.assistant("\n".join(filter(None, [turn.text, *calls])))
            if fitted and fitted[-1].role == turn.role != "tool":
                last = fitted.pop()
                parts = (*last.parts, "\n\n", *turn.parts)
                turn = replace(turn, parts=parts, tool_calls=last.tool_calls + turn.tool_calls)
            fitted.append(turn)
        return fitted

    def _write(self, turns: Sequence[Turn], tools: Sequence[Tool] = (), prompt: bool = True) -> str:
        return self._tokenizer.apply_chat_template(
            [self._message(turn) for turn in turns],
            tools=[self._as_text(tool) for tool in tools] or None,
            chat_template=self._source,
            add_generation_prompt=prompt,
            tokenize=False,
            **self._arguments,
        )

    def _message(self, turn: Turn) -> dict[str, Any]:
        if turn.role == "tool":
            result = {"role": "tool", "content": turn.text, "tool_call_id": turn.call_id}
            return self._as_text(result)
        parts = turn.parts
        if turn.role == "assistant" and not turn.images:  # The template writes the gap itself.
            parts = (turn.text.removeprefix(self._gap),)
        message: dict[str, Any] = {"role": turn.role, "content": self._content(parts or [""])}
        if turn.tool_calls:
            message["tool_calls"] = [self._as_text(_call(call)) for call in turn.tool_calls]
        return message

    def _content(self, parts: Sequence[Part]) -> str | list[dict[str, str]]:
        content: list[dict[str, str]] = []
        for is_text, run in groupby(parts, key=lambda part: isinstance(part, str)):
            if is_text:
                text = self.tokens.as_text("".join(map(str, run)))
                content.append({"type": "text", "text": text})
            else:
                content += [{"type": "image"} for _ in run]
        return content if self._files.sees_images else content[0]["text"]

    def _as_text(self, value: Mapping[str, Any]) -> dict[str, Any]:
        return json.loads(self.tokens.as_text(json.dumps(dict(value), ensure_ascii=False)))


def _call(call: ToolCall) -> dict[str, Any]:
    try:
        arguments = call.parsed()
    except ValueError:  # Templates take only an object. The tool's turn says what was wrong.
        arguments = {}
    return {
        "type": "function",
        "id": call.id,
        "function": {"name": call.name, "arguments": arguments},
    }
