"""Text to token ids and back."""

import re
import threading
from collections.abc import Sequence
from typing import Any

from escape_env.answers.thinking import MARK

Ids = tuple[int, ...]

_WINDOW = 64
_LONGEST_MARK = 160


class Tokens:
    """A tokenizer that threads can share."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._lock = threading.Lock()  # Fast tokenizers change their own settings in each call.
        added = tokenizer.added_tokens_decoder
        self.special: dict[int, str] = {n: t.content for n, t in added.items() if t.special}
        self.marks: dict[int, str] = {
            n: token.content for n, token in added.items() if MARK.match(f"{token.content}thought")
        }
        """The tokens that are, or begin, a mark around thinking."""
        self.end: int | None = tokenizer.eos_token_id
        self._control = re.compile("|".join([*map(re.escape, self.special.values()), "<image>"]))

    def encode(self, text: str) -> Ids:
        with self._lock:
            return tuple(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def decode(self, ids: Sequence[int]) -> str:
        """Without special tokens, but for the marks that show where thinking lies."""
        shown = [token for token in ids if token not in self.special or token in self.marks]
        with self._lock:
            return self._tokenizer.decode(shown, clean_up_tokenization_spaces=False)

    def as_text(self, text: str) -> str:
        """A zero-width space keeps "<image>" and the like from acting as control tokens."""
        text = text.encode(errors="replace").decode()
        return self._control.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text)


class Spelling:
    """A reply's text, token by token, as it grows.

    `opened` is the mark with which the chat template began a block of thinking, if it did.
    """

    def __init__(self, tokens: Tokens, opened: str = "") -> None:
        self._tokens = tokens
        self._text = opened
        self._pieces: list[str] = []
        self._unfinished = ""
        self._thought = self._searched = 0
        self._last_mark: re.Match[str] | None = None
        # Only the tokens from `_start` are decoded each time, and `_done` characters of them are
        # known. `_whole` is the last place at which no character was half written.
        self._start = self._done = self._whole = 0

    def thought(self, ids: Ids) -> int:
        """How many of these tokens came before the answer, if the model thought."""
        for end in range(len(self._pieces) + 1, len(ids) + 1):
            self._add(ids, end)
            for mark in MARK.finditer(self._text, max(self._searched - _LONGEST_MARK, 0)):
                self._last_mark = mark
            self._searched, last = len(self._text), self._last_mark
            if last and not (last["closing"] and self._text[last.end() :].strip()):
                self._thought = end
        return self._thought

    def pieces(self, ids: Ids) -> list[str]:
        """Each token's text. A character split over tokens goes to the one that completes it."""
        self.thought(ids)
        return [*self._pieces[:-1], self._pieces[-1] + self._unfinished] if ids else []

    def _add(self, ids: Ids, end: int) -> None:
        text = self._tokens.decode(ids[self._start : end])
        piece = text.rstrip("\ufffd")[self._done :]
        self._pieces.append(piece)
        self._text += piece
        self._done += len(piece)
        self._unfinished = text[self._done :]
        if piece and not self._unfinished:
            if end - self._start > _WINDOW:
                self._start = self._whole
                self._done = len(self._tokens.decode(ids[self._start : end]))
            self._whole = end
