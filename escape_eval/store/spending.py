"""What a run asked of its models, and what that cost, from its log alone.

It describes the agent: a cached reply counts as if paid for, and the probe, retries and requests
that overflowed do not count. An image is counted each time that a request carries it.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from agents.backends import ModelInfo, Price
from agents.backends.api.backend import LARGEST_N
from agents.backends.price import cost_of
from agents.trace import Call
from escape_eval.log import Episode
from escape_eval.store.files import CALIBRATION_FOLDER, LOG_FILE
from escape_eval.store.journal import read_episodes
from escape_eval.store.record import RunRecord
from levels.errors import UserError
from levels.frozen import Frozen

_IMAGE = re.compile(r"<image .*>")
_TOKENS = ("prompt_tokens", "cached_tokens", "completion_tokens", "reasoning_tokens")


class Spending(Frozen):
    """Totals over all logged calls, also those that the reply cache answered."""

    episodes: int
    requests: int
    images_sent: int
    """An image counts each time that a request carries it."""
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    reasoning_tokens: int
    cost: float | None
    """At each model's price, or else as its provider says."""
    provider_cost: float | None
    unpriced: tuple[str, ...]
    """Models behind a server for which some cost is not known, and so not in `cost`."""
    cut_prompts: int
    """Requests for which the server counted too few tokens to have read them whole."""


class Bill:
    """Running totals. Without a record there are no prices."""

    def __init__(self, record: RunRecord | None = None) -> None:
        self._models: dict[str, tuple[ModelInfo, Price | None]] = {}
        if record:
            config = record.config
            for info, spec in ((record.captioner, config.captioner), (record.model, config.model)):
                if info and spec:
                    self._models[info.name] = info, spec.price
        self._counts: Counter[str] = Counter()
        self._costs: dict[str, float] = {}
        self._unpriced: set[str] = set()

    def add(self, episode: Episode) -> None:
        self._counts["episodes"] += 1
        for call in episode.calls:
            info, price = self._models.get(call.model, (None, None))
            requests = _requests(call, batches=bool(info and info.settings.get("n") is True))
            images = call.images
            if images is None:
                images = sum(bool(_IMAGE.fullmatch(part)) for part in call.context)
            self._counts.update(requests=requests, images_sent=requests * images)
            for reply in call.replies:
                self._counts.update(
                    {name: getattr(reply, name) for name in _TOKENS}, cut_prompts=reply.prompt_cut
                )
            cost = cost_of(call.replies, price)
            for name, amount in (("cost", cost), ("provider_cost", cost_of(call.replies, None))):
                if amount is not None:
                    self._costs[name] = self._costs.get(name, 0.0) + amount
            # A request that a filter turned away has no counts, and costs nothing.
            if cost is None and info and info.server and any(r.text for r in call.replies):
                self._unpriced.add(call.model)

    def total(self) -> Spending:
        counted = ("episodes", "requests", "images_sent", "cut_prompts", *_TOKENS)
        return Spending(
            **{name: self._counts[name] for name in counted},
            cost=self._costs.get("cost"),
            provider_cost=self._costs.get("provider_cost"),
            unpriced=tuple(sorted(self._unpriced)),
        )


def _requests(call: Call, *, batches: bool) -> int:
    """`batches` says whether the server gives several samples for one request."""
    prompts = max(len(call.prompts), 1)
    samples = max(len(call.replies) // prompts, 1)
    return prompts * (math.ceil(samples / LARGEST_N) if batches else samples)


def calibration_spending(record: RunRecord, folder: Path) -> Spending | None:
    """Of the rooms behind the run's stop rule, at the run's prices, if their log can be found."""
    settings = record.config.calibration
    if settings is None or record.rule is None:
        return None
    places = [folder / CALIBRATION_FOLDER]
    if settings.file is not None:
        file = Path(settings.file)
        places = [
            file,
            file.with_suffix(".run"),
            *[file.parent] * (file.stem == CALIBRATION_FOLDER),
        ]
    for place in places:
        if (place / LOG_FILE).is_file():
            bill = Bill(record)
            # A log that lies elsewhere is no reason for this run not to open.
            with suppress(UserError, OSError):
                for episode in read_episodes(place / LOG_FILE):
                    bill.add(episode)
                return bill.total()
    return None


def spending_warnings(play: Spending | None, calibration: Spending | None) -> Iterator[str]:
    parts = [part for part in (play, calibration) if part]
    if cut := sum(part.cut_prompts for part in parts):
        yield (
            f"the server counted too few prompt tokens for {cut} requests, so the model may not "
            "have seen all of them"
        )
    unpriced = sorted({name for part in parts for name in part.unpriced})
    if unpriced and any(part.cost is not None for part in parts):
        yield f"the cost leaves out replies of {', '.join(unpriced)} with no price or token counts"
