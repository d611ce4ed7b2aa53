"""Split thinking off a reply, so that musings are never read as the answer."""

from collections.abc import Iterator, Sequence

from agents.backends.base import Reply, Token
from escape_env.answers.thinking import MARK, Span, divide


def split_thinking(reply: Reply) -> Reply:
    """Move every thinking block from `text` to `thinking`, and trim the tokens to match.

    Tokens that do not join to the text are dropped.
    """
    text = reply.text
    if not MARK.search(text):
        return reply
    said, thought = divide(text)
    said = _strip(text, said)
    thinking = [reply.thinking, *(text[start:end] for start, end in thought)]
    tokens = reply.tokens
    if tokens is not None:
        joins = "".join(token.text for token in tokens) == text
        tokens = cut_tokens(tokens, said) if joins else None
    return reply.model_copy(
        update={
            "text": "".join(text[start:end] for start, end in said),
            "thinking": "\n".join(part.strip() for part in thinking if part.strip()),
            "tokens": tokens,
        }
    )


def cut_tokens(tokens: Sequence[Token], spans: Sequence[Span]) -> tuple[Token, ...]:
    """Keep what lies within these spans of the joined text. A cut token keeps its probability."""
    kept = []
    for token, (left, right) in zip(tokens, _token_spans(tokens), strict=True):
        piece = "".join(token.text[max(a - left, 0) : max(b - left, 0)] for a, b in spans)
        # A token with no text is the first bytes of a character that the next one completes.
        if piece or (left == right and any(a <= left < b for a, b in spans)):
            kept.append(token if piece == token.text else token.model_copy(update={"text": piece}))
    return tuple(kept)


def _token_spans(tokens: Sequence[Token]) -> Iterator[Span]:
    position = 0
    for token in tokens:
        yield position, position + len(token.text)
        position += len(token.text)


def _strip(text: str, spans: list[Span]) -> list[Span]:
    """Narrow the spans so that their joined text has no white space at either end."""
    filled = [(start, end) for start, end in spans if text[start:end].strip()]
    if not filled:
        return []
    (first, first_end), (last_start, last) = filled[0], filled[-1]
    first = first_end - len(text[first:first_end].lstrip())
    last = last_start + len(text[last_start:last].rstrip())
    return [(max(a, first), min(b, last)) for a, b in spans if b > first and a < last]
