"""Levels as folders: scene1.png, scene2.jpg, ... and a level.json."""

import os
from pathlib import Path

from levels.errors import LevelError
from levels.files.build import FileLevels, blame, build_level, scene_name
from levels.files.text import MAX_RECORD_BYTES, natural, parse_json, read_text
from levels.schema import Level

LEVEL_FILE = "level.json"
# The last few cannot be read. They are here so that such a scene is refused, not overlooked.
_PICTURE_SUFFIXES = frozenset(
    {"png", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "bmp", "tif", "tiff"}
    | {"heic", "heif", "avif", "jxl"}
)


class FolderLevels(FileLevels):
    """One level folder, or a folder of them in natural order."""

    def __init__(self, root: Path) -> None:
        self._root = root
        with blame(root):
            self._names = [""] if _level_files(_listing(root)) else _level_folders(root)
            if not self._names and _is_level(root):
                self._names = [""]
                self._read(0)
            if not self._names:
                raise ValueError(_why_empty(root))

    def __len__(self) -> int:
        return len(self._names)

    def _read(self, place: int) -> Level:
        folder = self._root / self._names[place]
        with blame(folder):
            files = _listing(folder)
            found, scenes = _level_files(files), _scenes(files)
            if len(found) != 1:
                raise ValueError(f"expected one {LEVEL_FILE}, found {', '.join(found) or 'none'}")
        path = folder / found[0]
        with blame(path):
            fields = parse_json(read_text(path, MAX_RECORD_BYTES))
            name = self._names[place] or folder.resolve().name
            return build_level(fields, folder, scenes, name)


def _listing(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(entry.name for entry in entries)


def _level_files(files: list[str]) -> list[str]:
    # Notepad adds ".txt", and Windows hides that it did.
    exact = [name for name in files if name.casefold() == LEVEL_FILE]
    return exact or [name for name in files if name.casefold() == f"{LEVEL_FILE}.txt"]


def _scene_of(file: str) -> str | None:
    stem, _, suffix = file.rpartition(".")
    if suffix.casefold() not in _PICTURE_SUFFIXES:
        return None
    return _scene_of(stem) or scene_name(stem)


def _scenes(files: list[str]) -> dict[str, str]:
    scenes: dict[str, str] = {}
    for file in files:
        if (name := _scene_of(file)) and scenes.setdefault(name, file) != file:
            raise LevelError(f"{scenes[name]} and {file} are both {name}; remove one")
    return {name: scenes[name] for name in sorted(scenes, key=natural)}


def _is_level(folder: Path) -> bool:
    """Scenes with no level.json count too, so that the level is reported and not skipped."""
    files = _listing(folder)
    return bool(_level_files(files)) or any(map(_scene_of, files))


def _level_folders(root: Path) -> list[str]:
    with os.scandir(root) as entries:
        names = [
            entry.name
            for entry in entries
            if not entry.name.startswith((".", "__MACOSX", "@eaDir", "lost+found"))
            and entry.is_dir()
            and _is_level(root / entry.name)
        ]
    names.sort()
    return sorted(names, key=natural)


def _why_empty(root: Path) -> str:
    patterns = (f"[!._]*/*/{LEVEL_FILE}", "*.csv", "*.jsonl")
    near = next((path for pattern in patterns for path in root.glob(pattern)), None)
    if near is not None and near.name == LEVEL_FILE:
        near = near.parent.parent
    hint = f"; did you mean {near}?" if near else ""
    return f"no {LEVEL_FILE} here or in the folders directly inside{hint}"
