"""The NLVR corpus (Suhr et al., 2017) in its published layout, as true-or-false levels."""

import hashlib
import math
import os
import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from levels.errors import LevelError
from levels.files.build import FileLevels, blame
from levels.files.images import stored_picture
from levels.files.text import composed, natural, parse_json, read_text
from levels.question import Question, Solution
from levels.schema import MAIN_SCENE, Level, Lock, View

ID_PREFIX = "nlvr/"
PERMUTATIONS = 6
APART_SHARE = 0.1
MAX_BYTES = 64 * 2**20
_IMAGE_NAME = re.compile(r"[^\W_]+-(\d+-\d+-[0-5])\.png", re.I)
_TOWER_HEIGHTS = (80, 59, 38, 17)


class _Record(NamedTuple):
    identifier: str
    sentence: str
    label: str
    image_type: str

    @property
    def group(self) -> str:
        return self.identifier.partition("-")[0]


def records_file(path: Path) -> Path | None:
    """The `dev.json` of a split, given its folder or that file. None if it is not a split."""
    folder = path if path.is_dir() else path.parent
    if not (folder / "images").is_dir():
        return None
    files = sorted(folder.glob("[!.]*.json")) if path.is_dir() else [path]
    found = [file for file in files if file.suffix == ".json" and _has_records(file)]
    if len(found) > 1:
        found = [file for file in found if file.stem == folder.resolve().name] or found
    if len(found) > 1:
        raise LevelError(f"{path}: both {found[0].name} and {found[1].name} hold NLVR records")
    return found[0] if found else None


def require_split(path: str | os.PathLike[str]) -> Path:
    where = Path(path).expanduser().absolute()
    if not where.exists():
        raise LevelError(f"{path}: no such file or folder")
    if found := records_file(where):
        return found
    inner = (images.parent for depth in ("*", "*/*") for images in where.glob(f"{depth}/images"))
    near = sorted(str(folder) for folder in inner if records_file(folder))
    hint = f"; did you mean {' or '.join(near[:4])}?" if near else ""
    raise LevelError(
        f"{path}: not a split of NLVR, which is an unpacked folder with dev.json (or train.json, "
        f"test.json, hidden.json) and images/{hint}"
    )


def _has_records(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        # Dropping zero bytes makes UTF-16 searchable too.
        return b'"structured_rep"' in opened.read(2**14).replace(b"\0", b"").lower()


class NlvrLevels(FileLevels):
    """A level for each image, group by group.

    Groups come in a fixed shuffled order with Tower and Scatter in proportion, so that the first
    few are a fair sample. `groups` holds the indices of each. `apart` is the last tenth of them,
    from which examples and the sample for choosing a prompt are taken.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = require_split(path)
        with blame(self._file):
            ordered = _in_fair_order(_read_records(self._file))
            self._images = _find_images(self._file.parent)
        self._records = [record for group in ordered for record in group]
        self._sizes = {group[0].group: PERMUTATIONS * len(group) for group in ordered}
        ends = accumulate(self._sizes.values(), initial=0)
        self.groups = [range(start, end) for start, end in pairwise(ends)]
        names = (f"{ID_PREFIX}{name}" for name in self._sizes)
        self.families = dict(zip(self.groups, names, strict=True))
        self.apart = self.groups[-math.ceil(APART_SHARE * len(self.groups)) :]

    def __len__(self) -> int:
        return PERMUTATIONS * len(self._records)

    def _read(self, place: int) -> Level:
        number, permutation = divmod(place, PERMUTATIONS)
        record = self._records[number]
        key = f"{record.identifier}-{permutation}"
        if key not in self._images:
            raise LevelError(f"{self._file}: there is no images/*/{self._file.stem}-{key}.png")
        picture = stored_picture(self._file.parent, self._images[key])
        name = self._images[key].rpartition("/")[2][: -len(".png")]
        return Level(
            id=ID_PREFIX + name,
            family=ID_PREFIX + record.group,
            views=(View(name=MAIN_SCENE, picture=picture),),
            locks=(
                Lock(
                    question=Question(task="true_false", text=record.sentence),
                    solution=Solution(answer=record.label, evidence=((MAIN_SCENE,),)),
                ),
            ),
            tags=(
                ("image_type", record.image_type),
                ("label", record.label),
                ("group_size", str(self._sizes[record.group])),
            ),
        )


def _read_records(file: Path) -> list[_Record]:
    records: dict[str, _Record] = {}
    for number, line in enumerate(read_text(file, MAX_BYTES).split("\n"), 1):
        if line.strip(" \t\x1a\xa0\ufeff") and not line.startswith(("```", "//")):
            with blame(f"line {number}"):
                if line.lstrip().startswith("["):
                    raise ValueError("this is one JSON list; expected one record a line")
                record = _record(parse_json(line))
                if records.setdefault(record.identifier, record) != record:
                    raise ValueError(f"identifier: {record.identifier} is given twice")
    return list(records.values())


def _record(fields: Any) -> _Record:
    if not isinstance(fields, dict):
        raise ValueError("expected one record a line, as published")
    identifier, sentence = fields.get("identifier"), fields.get("sentence")
    label = str(fields.get("label")).strip().lower()
    if not isinstance(identifier, str) or not re.fullmatch(r"[0-9]+-[0-9]+", identifier.strip()):
        raise ValueError(f'identifier: expected the form "1572-0", not {identifier!r}')
    if not isinstance(sentence, str) or not sentence.strip():
        raise ValueError("sentence: missing or empty")
    if label not in ("true", "false"):
        raise ValueError(f"label: expected true or false, not {fields.get('label')!r}")
    # Many lack a full stop, and would run into whatever a prompt puts after them.
    sentence = " ".join(composed(sentence).split())
    sentence += "" if sentence.endswith((".", "?", "!")) else "."
    return _Record(identifier.strip(), sentence, label, _image_type(fields.get("structured_rep")))


def _image_type(boxes: Any) -> str:
    """The corpus has no field for it, but towers are built of one kind of block in fixed places."""
    try:
        things = [
            (thing["type"].strip().lower(), *(float(thing[n]) for n in ("size", "x_loc", "y_loc")))
            for box in boxes
            for thing in box
        ]
    except (TypeError, KeyError, ValueError, AttributeError):
        things = []
    if not things:
        raise ValueError("structured_rep: expected boxes of objects: type, size, x_loc and y_loc")
    blocks = {("square", 20, 40, height) for height in _TOWER_HEIGHTS}
    return "tower" if blocks.issuperset(things) else "scatter"


def _in_fair_order(records: list[_Record]) -> list[list[_Record]]:
    groups: dict[str, list[_Record]] = {}
    for record in sorted(records, key=lambda record: natural(record.identifier)):
        groups.setdefault(record.group, []).append(record)
    by_type: dict[str, list[str]] = {}
    for name in sorted(groups, key=lambda name: hashlib.sha256(name.encode()).digest()):
        by_type.setdefault(groups[name][0].image_type, []).append(name)
    places = [
        ((rank + 0.5) / len(names), name)
        for names in by_type.values()
        for rank, name in enumerate(names)
    ]
    return [groups[name] for _, name in sorted(places)]


def _find_images(folder: Path) -> dict[str, str]:
    """By file name, because the hidden split's records do not say which directory is theirs."""
    images = {
        found[1]: f"{Path(directory).relative_to(folder).as_posix()}/{name}"
        for directory, _, names in sorted(os.walk(folder / "images"))
        for name in names
        if (found := _IMAGE_NAME.fullmatch(name))
    }
    if not images:
        raise ValueError("images/ holds no pictures with names such as dev-1572-0-0.png")
    return images
