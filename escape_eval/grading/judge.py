"""What a judge must do."""

from abc import ABC, abstractmethod

from pydantic import JsonValue

from escape_eval.grading.cases import Case
from escape_eval.grading.schema import Judgment


class Judge(ABC):
    """Gives verdicts on replies. It must be safe to call from threads."""

    name: str

    @abstractmethod
    def judge(self, case: Case) -> Judgment: ...

    def settings(self) -> dict[str, JsonValue]:
        """Whatever else decides its verdicts, for the record."""
        return {}

    def misreads(self, case: Case) -> bool:
        """Whether it is known to call true steps wrong in this room."""
        return False

    def sampled(self, seed: int) -> "Judge | None":
        """The same judge with random draws of its own, or None if it always says the same."""
        return None
