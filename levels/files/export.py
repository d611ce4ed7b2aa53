"""Writing levels as folders that `load_levels` reads back, and as a Hugging Face imagefolder.

An imagefolder has the same folders under train, validation or test, and a metadata.jsonl with
`images`, `id`, `family`, `task`, `question`, `answer` and `level`. A level whose clues need a zoom
gets pictures of up to 4,096 px, and loses the sightings that would need more.
"""

import json
import math
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from levels.errors import LevelError
from levels.files.build import scene_name
from levels.files.folders import LEVEL_FILE
from levels.files.forms import FORMAT_VERSION
from levels.files.images import StoredPicture
from levels.picture import DEFAULT_SIZE, Picture
from levels.question import LETTERS, Fact, Question, Solution
from levels.schema import EXIT, Level, Lock, View

MAX_ZOOMABLE_SIZE = 4096


def export_folders(levels: Iterable[Level], out: Path, size: int = DEFAULT_SIZE) -> None:
    """Write a numbered folder for each level, with its pictures and all of its ground truth."""
    with _new_folder(out) as folder:
        for place, level in enumerate(levels):
            _write_level(level, folder / f"{place:05}", size)


def export_imagefolder(
    levels: Iterable[Level], out: Path, split: str = "test", size: int = DEFAULT_SIZE
) -> None:
    """Write the same folders under `out/split`, and the metadata.jsonl that `datasets` reads."""
    # `datasets` does not know a split called "calibration", and would leave it out.
    with (
        _new_folder(out / ("validation" if split == "calibration" else split)) as folder,
        (folder / "metadata.jsonl").open("w", encoding="utf-8") as table,
    ):
        for place, level in enumerate(levels):
            fields = _write_level(level, folder / f"{place:05}", size)
            files = [f"{place:05}/{view['image']}" for view in fields["views"].values()]
            question, solution = level.exit.question, level.exit.solution
            # Every row has the same types, even where a list would be empty.
            row = {
                "file_names": files,
                "id": level.id,
                "family": level.family,
                "task": level.task,
                "question": question.text if question else "",
                "answer": solution.model_reply() if solution else "",
                "level": json.dumps(fields, ensure_ascii=False),
            }
            table.write(json.dumps(row, ensure_ascii=False) + "\n")


@contextmanager
def _new_folder(out: Path) -> Iterator[Path]:
    """A folder that appears only once it is complete, and never over other files."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise LevelError(f"{out} already exists and is not an empty folder; choose another")
    home = out.resolve() if out.exists() else out.absolute().parent
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=home) as scratch:
        folder = Path(scratch) / "levels"
        folder.mkdir()
        yield folder
        if out.exists():
            # It may be the working directory or a mount point, so it is filled and not replaced.
            for path in sorted(folder.iterdir()):
                path.rename(out / path.name)
        else:
            folder.rename(out)


def _write_level(level: Level, folder: Path, size: int) -> dict[str, Any]:
    folder.mkdir()
    level, detailed = _for_zooming(level, size)

    def save(picture: Picture, stem: str, size: int = detailed) -> str:
        picture.draw(size).save(folder / f"{stem}.png", compress_level=3)
        return f"{stem}.png"

    views = {}
    for place, view in enumerate(level.views, 1):
        stem = view.name if scene_name(view.name) == view.name else f"view{place}"
        pictures = [save(view.picture, stem)]
        pictures += [save(c.picture, f"{stem}-change{n}") for n, c in enumerate(view.changes, 1)]
        views[view.name] = _view(view, pictures)
    items = [
        item.model_dump(exclude={"icon"}, exclude_defaults=True)
        | _filled(icon=item.icon and save(item.icon, f"item{place}", size))
        for place, item in enumerate(level.items, 1)
    ]
    only, tags = level.exit, dict(level.tags)
    plain = level.is_single_question and (only.name, only.view) == (EXIT, level.views[0].name)
    fields = _filled(
        version=FORMAT_VERSION,
        id=level.id,
        family=level.family,
        tags=tags if len(tags) == len(level.tags) else level.tags,
        pointing=level.pointing,
    )
    fields |= _asked(only) if plain else {"locks": [_lock(lock) for lock in level.locks]}
    buttons = [_filled(**button.model_dump()) for button in level.buttons]
    fields |= _filled(items=items, buttons=buttons, views=views)
    text = json.dumps(fields, indent=2, ensure_ascii=False)
    (folder / LEVEL_FILE).write_text(text + "\n", encoding="utf-8")
    return fields


def _for_zooming(level: Level, size: int) -> tuple[Level, int]:
    """A size of picture at which each clue can be read, and the level with the sightings left.

    A zoom on a file has only that file's pixels. All views get the same size, or their sharpness
    would tell where the clues are.
    """
    widest: dict[tuple[str, str], float] = {}
    for lock in level.locks:
        for one in lock.solution.sightings if lock.solution else ():
            widest[lock.name, one.clue] = max(one.span, widest.get((lock.name, one.clue), 0))
    if not widest or all(isinstance(view.picture, StoredPicture) for view in level.views):
        return level, size
    least = min(1.0, *widest.values())
    needed = math.ceil(min(size, DEFAULT_SIZE) / least)
    if needed > max(size, MAX_ZOOMABLE_SIZE):
        raise LevelError(
            f"{level.id} has a clue that needs pictures of {needed:,} px, and an export's limit "
            f"is {MAX_ZOOMABLE_SIZE:,}"
        )
    locks = []
    for lock in level.locks:
        kept = lock.solution and tuple(one for one in lock.solution.sightings if one.span >= least)
        solution = lock.solution and lock.solution.model_copy(update={"sightings": kept})
        locks.append(lock.model_copy(update={"solution": solution}))
    return level.model_copy(update={"locks": tuple(locks)}), max(size, needed)


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _facts(facts: tuple[Fact, ...]) -> list[tuple[str, str, str]]:
    return [(fact.subject, fact.attribute, fact.value) for fact in facts]


def _view(view: View, pictures: list[str]) -> dict[str, Any]:
    return _filled(
        image=pictures[0],
        label=view.label,
        hotspot=view.hotspot,
        places=dict(view.picture.places()),
        targets=dict(view.picture.targets()),
        facts=_facts(view.facts),
        needs=view.needs,
        via=view.via,
        changes=[
            {"after": change.after, "image": image}
            | _filled(places=dict(change.picture.places()), targets=dict(change.picture.targets()))
            | _filled(facts=_facts(change.facts))
            for change, image in zip(view.changes, pictures[1:], strict=True)
        ],
    )


def _lock(lock: Lock) -> dict[str, Any]:
    return _filled(name=lock.name, view=lock.view, needs=lock.needs, item=lock.item) | _asked(lock)


def _asked(lock: Lock) -> dict[str, Any]:
    truth = _truth(lock.question, lock.solution) if lock.question and lock.solution else {}
    return truth | _filled(attempts=lock.attempts, hints=lock.hints)


def _truth(question: Question, solution: Solution) -> dict[str, Any]:
    lettered = question.options == tuple(LETTERS[: len(question.options)])
    options = question.options if lettered else dict.fromkeys(question.options, "")
    steps = [
        [{s.kind: s.text} | _filled(view=s.view, facts=_facts(s.facts)) for s in path]
        for path in solution.paths
    ]
    return {
        **_filled(task=question.task, question=question.text, options=options),
        "alphabet": question.alphabet,
        "length": question.length,
        **solution.model_dump(exclude={"paths"}, exclude_defaults=True),
        **_filled(steps=steps),
    }
