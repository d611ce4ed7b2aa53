"""Text from users and models as it is shown: it stays text, alone and in columns."""

from collections.abc import Iterable


def plain(text: object) -> str:
    """Spell out escape codes and other control characters. Line breaks stay."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(text))


def one_line(text: object) -> str:
    return plain(" ".join(str(text).split()))


def aligned(rows: Iterable[Iterable[object]]) -> str:
    """A table with its first column to the left, and the others to the right."""
    texts = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in texts
    )
