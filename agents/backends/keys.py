"""Keep keys out of what is stored: settings that hold them, and text that echoes them."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from pydantic import JsonValue

HIDDEN = "[hidden]"
# Shorter keys are placeholders such as "EMPTY", which a model may well say.
_SHORTEST_KEY = 8
# So many characters of a key in a row are an echo of it. In a reply they could be a word.
_PIECE_IN_ERROR, _PIECE_IN_REPLY = 8, 14

# Not every "key" or "token": prompt_cache_key and eos_token are plain settings.
_KEY_NAME = re.compile(
    r"(api|access|account|admin|app|auth|client|functions?|gateway|license|master|private|proxy"
    r"|secret|service|subscription|virtual|openai|azure|anthropic|gemini|google|openrouter)key$"
    r"|(access|ad|aig|api|auth|bearer|gateway|hf|hub|id|private|refresh|security|session)token$"
    r"|(authorization|bearer|cookies?|credentials?|passphrase|passwd|password|secret)$"
    r"|^(x?key|x?token|sig|pwd)$|(?<!o)auth$"
)
_KEY_SHAPE = re.compile(
    r"(?<![\w-])(?:(?:sk-|sk_|gsk_|xai-|nvapi-|pplx-|AIza|eyJ)(?=[\w.-]{0,100}[^\W_]{16})"
    r"|hf_(?=[^\W_]{30}))[\w.-]+"
    r"|(?<=\b[Bb]earer )(?=[^\s\"']{0,200}\d)[^\s\"']{8,}"
    r"|(?<=://)[^\s/@]{1,500}(?=@)"
    r"|(?:(?<=[?&_-]key=)|(?<=[?&]apikey=)|(?<=[?&_-]token=)|(?<=[?&]sig=))[^\s&\"']+"
)
_WORD = re.compile(r"[\w%+/\\=.~&#;-]+")


def hide_keys(
    settings: Mapping[str, JsonValue], known: Iterable[str] = (), found: list[str] | None = None
) -> dict[str, JsonValue]:
    """Settings without credentials at any depth. Those that were taken out are added to `found`.

    Any header can be one, so the others leave only a short digest, enough to notice a change.
    """
    keys = [key for key in known if len(key) >= _SHORTEST_KEY]
    taken = [] if found is None else found

    def hide(value: JsonValue, name: str, secret: bool, header: bool) -> JsonValue:
        name = re.sub(r"[^a-z]", "", name.lower())
        secret = secret or bool(_KEY_NAME.search(name))
        header = header or name.endswith("headers")
        if isinstance(value, dict):
            return {key: hide(inner, key, secret, header) for key, inner in value.items()}
        if isinstance(value, list):
            return [hide(inner, name, secret, header) for inner in value]
        if secret and type(value) is int:  # The command line reads a key of digits as a number.
            value = str(value)
        if not isinstance(value, str) or not value or value.startswith(HIDDEN[:-1]):
            return value
        if secret or any(key in value for key in keys):
            taken.append(value.split()[-1] if value.strip() else value)
            return HIDDEN
        shaped = [key for key in _KEY_SHAPE.findall(value) if key != HIDDEN]
        taken.extend(shaped)
        if header and not shaped:
            taken.extend([value] * (len(value) >= 2 * _SHORTEST_KEY))
            return (
                f"{HIDDEN[:-1]} {hashlib.sha256(value.encode(errors='replace')).hexdigest()[:4]}]"
            )
        return hide_key_shapes(value)

    return {name: hide(value, name, False, False) for name, value in settings.items()}


def hide_key_shapes(text: str) -> str:
    """Hide what looks like a key, whoever's it is."""
    return _KEY_SHAPE.sub(HIDDEN, text)


class Keys:
    """Known keys. Servers echo them whole, cut short, starred, escaped or encoded."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = sorted({form for key in keys if key for form in (key, unquote(key))}, key=len)
        self._keys.reverse()
        long = [form for key in self._keys if len(key) >= _SHORTEST_KEY for form in _forms(key)]
        self._pieces = {
            size: {piece for form in long for piece in _pieces(form, size)}
            for size in (_PIECE_IN_ERROR, _PIECE_IN_REPLY)
        }

    @classmethod
    def among(cls, settings: Mapping[str, JsonValue], *more: str) -> "Keys":
        found = list(more)
        hide_keys(settings, found=found)
        return cls(found)

    def __bool__(self) -> bool:
        return bool(self._keys)

    def hide_in_reply(self, text: str) -> str:
        return self._hide(text, _PIECE_IN_REPLY)

    def hide_in_error(self, text: str) -> str:
        """One short printable line."""
        text = hide_key_shapes(self._hide(text[:4000], _PIECE_IN_ERROR))
        for key in self._keys:
            text = re.sub(rf"(?<![\w\[]){re.escape(key)}(?!\w)", HIDDEN, text)
        words = (HIDDEN if "****" in word else word for word in text.split())
        return "".join(filter(str.isprintable, " ".join(words)))[:400]

    def _hide(self, text: str, size: int) -> str:
        for key in self._keys:
            if len(key) >= _SHORTEST_KEY:
                text = text.replace(key, HIDDEN)
        if not (pieces := self._pieces[size]):
            return text
        return _WORD.sub(lambda w: w[0] if pieces.isdisjoint(_pieces(w[0], size)) else HIDDEN, text)


def _pieces(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(len(text) - size + 1))


def _forms(key: str) -> list[str]:
    """Base 64 spells a key in three ways, by where in the encoded text it starts."""
    data = key.encode(errors="replace")
    return [key, *(base64.b64encode(data[start:]).decode() for start in range(3))]
