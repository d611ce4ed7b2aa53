"""Pack the episodes of all runs, so that a browser unpacks only those that are looked at."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from escape_eval.compare.sheets import RunSheet
from escape_eval.report.addresses import shareable_episodes
from escape_eval.report.album import Album
from escape_eval.report.calls import Json
from escape_eval.report.charts import Reliability
from escape_eval.report.replay import listing, replay
from escape_eval.report.scenes import LevelFinder

PER_CHUNK = 20
# With more pictures than this, they are stored smaller, so that more of them fit.
_MANY_PICTURES, _SMALL, _LARGE = 2000, 384, 768


@dataclass
class Packed:
    album: Album
    reliability: list[Reliability]
    listings: list[Json] = field(default_factory=list)
    chunks: list[str] = field(default_factory=list)
    """Each holds `PER_CHUNK` replays, in the order of the listings."""
    warnings: list[str] = field(default_factory=list)


def pack(value: object) -> str:
    """JSON, gzipped, in base 64: no text in it can end the element that holds it."""
    data = json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def pack_episodes(
    sheets: Sequence[RunSheet], elsewhere: Sequence[Path], megabytes: float
) -> Packed:
    finders = [LevelFinder(sheet.run, elsewhere) for sheet in sheets]
    views = max((sheet.summary.mean_images or 1) * len(sheet.played) for sheet in sheets)
    album = Album(megabytes, _SMALL if views > _MANY_PICTURES else _LARGE)
    packed = Packed(album, [Reliability() for _ in sheets])
    missing: Counter[tuple[str, str]] = Counter()
    waiting: list[Json] = []
    # The runs take turns, so that a full album costs each of them its last episodes.
    for turn in zip_longest(*(shareable_episodes(sheet.run) for sheet in sheets)):
        for number, (sheet, episode) in enumerate(zip(sheets, turn, strict=True)):
            if episode is None:
                continue
            shown = replay(
                episode, finders[number], album, sheet.run.config.image_size, sheet.grades
            )
            if shown["missing"] and episode.steps:
                missing[sheet.title, shown["missing"]] += 1
            packed.listings.append(listing(episode, sheet) | {"run": number})
            packed.reliability[number].add(episode)
            waiting.append(shown)
            if len(waiting) == PER_CHUNK:
                packed.chunks.append(pack(waiting))
                waiting = []
    packed.chunks.append(pack(waiting))
    packed.warnings = [
        f"{title}: pictures are missing from {count} replay{'s' * (count > 1)}, as {cause}"
        for (title, cause), count in missing.items()
    ]
    return packed
