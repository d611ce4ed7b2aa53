"""Reports and GIFs are for sharing, so the errors in them say nothing of where a server is."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from agents.backends.keys import hide_key_shapes
from escape_eval.log import Episode
from escape_eval.runs import Run

_STAND_IN = "[server]"
_LONGEST_ERROR = 20_000
_FILE_TYPES = "py|png|jpe?g|webp|gif|bmp|tiff?|jsonl?|toml|ya?ml|[ct]sv|txt|xlsx|parquet|gguf|cpp"
_ADDRESS = re.compile(
    r"\b[a-z][a-z+]{1,15}(?::(?:\\?/){2}|%3A%2F%2F)\S*[^\s.,:;)'\"]"  # A URL, perhaps escaped.
    r"|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b"
    r"|\[?(?<![\w:])(?!\d\d?:\d\d:\d\d(?!:?\w))(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}(?!:?\w)(?:%\w+)?\]?(?::\d+)?"
    r"|(?<=host=)['\"]?[\w.-]+['\"]?(?:, port=\d+)?"
    r"|(?<![\w.-])[a-z][\w.-]{0,250}:\d{2,5}\b"
    # A name with dots, unless it is a file's or, by its capitals, a class's.
    rf"|(?<![\w./\\-])(?:[a-z\d-]{{1,63}}\.){{1,8}}(?!(?:{_FILE_TYPES})\b)(?-i:[a-z]{{2,20}})(?![\w(-])",
    re.IGNORECASE,
)


def shareable_episodes(run: Run) -> Iterator[Episode]:
    """The run's episodes, as stored by any release, with their errors made fit to share."""
    models = (run.record.model, run.record.captioner)
    servers = [info.server for info in models if info and info.server]
    for episode in run.episodes():
        if episode.error:
            episode = episode.model_copy(update={"error": hide_addresses(episode.error, servers)})
        yield episode


def hide_addresses(text: str, servers: list[str]) -> str:
    """`servers` are those that the run names: a bare host such as `gpu7` has no shape to go by."""
    text = _ADDRESS.sub(_STAND_IN, hide_key_shapes(text[:_LONGEST_ERROR]))
    for server in servers:
        try:
            host = urlsplit(server).hostname or server
        except ValueError:
            host = server
        text = re.sub(rf"(?<![\w\[]){re.escape(host)}(?!\w)", _STAND_IN, text, flags=re.IGNORECASE)
    return text
