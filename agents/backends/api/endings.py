"""What a `finish_reason` means. One that is not known to be good is a reply that broke off."""

import re
from typing import Literal

Finish = Literal["stop", "length", "refusal"]

_KINDS: dict[Finish, re.Pattern[str]] = {
    "refusal": re.compile(
        r"content_filter(ed)?(: .*)?|refusal|sensitive|(image_)?(safety|recitation)|blocklist|spii"
        r"|(image_)?prohibited_content|guardrail_intervened|error_toxic|blacklist|moderation"
    ),
    "length": re.compile(
        r"(model_|max_|context_)?length|max_?(output_|new_|completion_)?tokens?|token_limit|limit"
        r"|(model_)?context_(window|length)_exceeded"
    ),
    "stop": re.compile(
        r"stop(ped|_sequence|_word)?|eos(_token)?|eot|end(_turn|_of_text|oftext)?|completed?|normal"
        r"|finish(ed)?|done|success|(tool|function)_(calls?|use)"
        # The model did end its turn, with a call that the server could not read.
        r"|(function_call_filter: )?malformed_function_call"
    ),
}


def read_finish(reason: str, also_normal: str = "") -> Finish | None:
    name = reason.strip().lower()
    if name == also_normal.lower():
        return "stop"
    return next((kind for kind, names in _KINDS.items() if names.fullmatch(name)), None)
