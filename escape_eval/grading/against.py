"""The second opinion that a judge is compared with."""

from pathlib import Path

from escape_eval.grading.agreement import YesOrNo, items, verdicts
from escape_eval.grading.cases import Case
from escape_eval.grading.facts.judge import FactJudge
from escape_eval.grading.grade import collect, grade_reply
from escape_eval.grading.judge import Judge
from escape_eval.grading.labels import MAX_BYTES, read_labels
from escape_eval.grading.schema import Grades, Judgment
from escape_eval.grading.store import grades_path
from escape_eval.runs import Run
from escape_eval.store.files import load
from levels.errors import UserError
from levels.files.text import check_size


class _Silent(Judge):
    """Lists a run's items before any real judging is paid for."""

    name = ""

    def judge(self, case: Case) -> Judgment:
        return Judgment()


def other_verdicts(source: str, run: Run, episodes: int | None) -> dict[YesOrNo, bool]:
    """`source` is "facts", the name of a judge that has graded the run, or a file."""
    if source == FactJudge.name:
        return verdicts(grade_reply(entry, FactJudge()) for entry in collect(run, episodes)[0])
    path = Path(source).expanduser()
    if not path.exists() and grades_path(run.folder, source).is_file():
        path = grades_path(run.folder, source)
    replies = [grade_reply(entry, _Silent()) for entry in collect(run)[0]]
    if path.suffix.casefold() != ".json":
        return read_labels(path, {item: text for item, text, _ in items(replies)})
    check_size(path, 16 * MAX_BYTES)
    ours = {(reply.level, reply.lock, reply.digest) for reply in replies}
    theirs = load(Grades, path).replies
    if not all((reply.level, reply.lock, reply.digest) in ours for reply in theirs):
        raise UserError(f"{path} grades other replies than those of {run.folder}")
    return verdicts(theirs)
