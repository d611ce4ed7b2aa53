"""A run's grades on disk: one file for each judge, so that none overwrites another."""

import hashlib
import os
import re
from pathlib import Path

from escape_eval.grading.schema import Grades
from escape_eval.store.files import LOG_FILE, load, save

FOLDER = "grades"


def log_digest(run: Path) -> str:
    if not (run / LOG_FILE).is_file():
        return ""
    with (run / LOG_FILE).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def grades_path(run: Path, judge: str) -> Path:
    name = re.sub(r"[^\w.-]+", "-", judge, flags=re.A).strip(".-")[-100:]
    return run / FOLDER / f"{name}.json"


def write_grades(run: Path, grades: Grades) -> Path:
    path = grades_path(run, grades.judge)
    path.parent.mkdir(exist_ok=True)
    save(path, grades)
    return path


def read_grades(run: str | os.PathLike[str], judge: str | None = None) -> Grades | None:
    """One judge's grades of a run, by default the latest. None if there are none."""
    folder = Path(run).expanduser()
    paths = [grades_path(folder, judge)] if judge else sorted((folder / FOLDER).glob("[!.]*.json"))
    found = [load(Grades, path) for path in paths if path.is_file()]
    grades = max(found, key=lambda grades: grades.made, default=None)
    if grades:
        grades._stale = grades.log != log_digest(folder)
    return grades
