"""What to compare by, as `escape compare` and `escape_eval.compare_runs` take it."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from escape_eval.compare.comparison import DETECT, Comparison, compare
from escape_eval.flags.declare import flag
from escape_eval.flags.models import PriceFlag
from escape_eval.runs.prices import Prices
from escape_eval.store.reader import Run, Runs, as_runs


@dataclass
class CompareFlags:
    by: Annotated[str, flag("Group by a tag, or by TAG,TAG. [default: task]", "TAG")] = "task"
    against: Annotated[
        str | None, flag("Line scores up along a dial, in a table and in --figure.", "DIAL")
    ] = None
    metric: Annotated[
        str, flag("For grid, pairs and figure: score or strict. [default: score]", "NAME")
    ] = "score"
    baseline: Annotated[
        str | None, flag("Test the others against this run, agent or folder only.", "NAME")
    ] = None
    test_groups: Annotated[bool, flag("Test each group too.", None, "--test-groups")] = False
    detect: Annotated[
        float, flag("Count the rooms needed to find this difference. [default: 5]", "POINTS")
    ] = 100 * DETECT
    price: PriceFlag = None

    def compare(self, given: Runs) -> tuple[list[Run], Comparison]:
        options: dict[str, Any] = asdict(self) | {"detect": self.detect / 100}
        runs = Prices(options.pop("price")).on_runs(as_runs(given))
        return runs, compare(runs, **options)
