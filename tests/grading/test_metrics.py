import pytest

from escape_env.engine import Attempt
from escape_eval.grading import Judgment, Reflection, StepVerdict
from escape_eval.grading.agreement import YesOrNo, agreement
from escape_eval.grading.metrics import f1, midpoint, summarise
from escape_eval.grading.robustness import robustness
from escape_eval.grading.schema import GradedReply
from escape_eval.log import Episode
from levels.errors import UserError
from levels.question import KeyStep

GOOD = StepVerdict(kind="inference", correct=True, relevant=True)
WRONG = StepVerdict(kind="description", correct=False, relevant=False, error="calculation")
PLAN, UNKNOWN = StepVerdict(kind="background"), StepVerdict()

# From mmecot.github.io.
# F1, P, R, robustness, stability, efficacy, efficiency, relevance, reflection
LEADERBOARD = {
    "Kimi k1.5": (64.2, 92.0, 49.3, 1.4, 2.9, 0.0, 82.2, 92.2, 72.2),
    "GPT-4o": (64.0, 85.4, 51.2, 2.1, -1.0, 5.1, 96.0, 92.0, 100),
    "Qwen2-VL-72B": (56.2, 77.3, 44.2, -2.1, -6.5, 2.4, 96.5, 92.9, 100),
}
ROUNDING = 0.05 + 1e-9


def reply(key_steps=(), steps=(), reflections=(), **more):
    paths = [
        [KeyStep(kind="conclude" if n else "see", text="") for n in range(len(path))]
        for path in key_steps or ()
    ]
    judgment = Judgment(key_steps=key_steps, steps=steps, reflections=reflections, **more)
    names = dict.fromkeys(("level", "family", "lock", "digest"), "")
    return GradedReply(index=0, **names, paths=paths, steps=(), judgment=judgment)


def yes(count, among=1000):
    return [n < round(count) for n in range(among)]


@pytest.mark.parametrize("model", LEADERBOARD)
def test_verdicts_add_up_to_the_leaderboards_derived_columns(model):
    score, p, r, robust, stability, efficacy, efficiency, relevance, reflection = LEADERBOARD[model]
    relevant = yes(4000 + 10 * relevance, 5000)
    steps = [
        StepVerdict(kind="inference", correct=right, relevant=needed)
        for right, needed in zip(yes(50 * p, 5000), relevant, strict=True)
    ]
    valid = [Reflection(step=0, valid=each) for each in yes(10 * reflection)]
    summary = summarise([reply([yes(10 * r)], steps, valid if reflection < 100 else ())])
    assert (summary.precision, summary.recall) == pytest.approx((p, r))
    assert (summary.relevance, summary.reflection) == pytest.approx((relevance, reflection))
    assert summary.f1 == pytest.approx(score, abs=ROUNDING)
    assert summary.efficiency == pytest.approx(efficiency, abs=ROUNDING)
    assert midpoint(stability, efficacy) == pytest.approx(robust, abs=ROUNDING)


def test_means_are_over_replies_and_f1_is_of_the_means():
    summary = summarise([reply([[True]], [WRONG]), reply([[False] * 3], [GOOD] * 3 + [PLAN])])
    assert (summary.precision, summary.recall, summary.f1) == (50, 50, 50)
    assert (summary.raw_relevance, summary.relevance, summary.efficiency) == (50, -150, -25)
    assert summary.step_errors["calculation"] == 1
    assert f1(0, 0) is None


def test_recall_takes_the_best_path_and_the_first_of_equals():
    summary = summarise([reply([[False] * 3, [True, False], [False, True]])])
    assert (summary.recall, summary.caption_recall, summary.conclusion_recall) == (50, 100, 0)


def test_no_counted_step_is_precision_0_but_no_judged_step_is_not_available():
    silent, unread = summarise([reply(steps=[PLAN])]), summarise([reply([[None]], [UNKNOWN])])
    assert (silent.precision, silent.relevance) == (0, None)
    assert (unread.precision, unread.recall, unread.f1) == (None, None, None)
    assert unread.coverage["steps"].model_dump() == {"judged": 0, "total": 1}


def test_reflection_quality_skips_replies_that_have_none():
    bad = Reflection(step=0, valid=False, error="repetition")
    summary = summarise([reply(), reply(reflections=[bad, Reflection(step=1, valid=True)])])
    assert (summary.reflection, summary.reflection_errors["repetition"]) == (50, 1)
    assert summarise([reply()]).reflection == 100
    assert summarise([reply(reflections=[Reflection(step=0, valid=None)])]).reflection is None


def test_a_failed_judgment_leaves_the_denominator_and_is_counted():
    failed = reply(None, None, None, failures=["no"])
    summary = summarise([failed, reply([[True]], [GOOD])])
    assert (summary.failed, summary.f1) == (1, 100)
    assert summarise([failed]).reflection is None


def episodes(results, words=None):
    """Level n is a perception question if n < 2."""
    for n, strict in enumerate(results):
        text = "word " * (words or {}).get(n, 19)
        attempt = Attempt(lock="door", reply=text, parsed=None, score=0, strict=0, seen=())
        step = {"view": "", "seen": (), "action": "", "message": "", "attempt": attempt}
        names = dict.fromkeys(("level", "family", "fingerprint", "task"), str(n))
        tags = {"skill": "perception"} if n < 2 else {}
        error = "outage" if strict is None else None
        yield Episode(
            version=1,
            index=n,
            **names,
            tags=tags,
            seed=0,
            strict=strict or 0,
            error=error,
            steps=[step],
        )


def test_robustness_pairs_levels_and_is_recomputed_on_replies_under_20_words():
    steps, direct = [0, 1, 1, 1, 1, 0, 1], [1, 1, 0, 0, 0, 0, None]
    found = robustness(episodes(steps), episodes(direct, words={0: 20, 5: 20, 4: 90}))
    every, short = found.all, found.truly_direct
    assert (every.stability.difference, every.efficacy.difference) == (-50, 75)
    assert (short.stability.difference, short.efficacy.difference) == (0, 100)
    assert (every.robustness, short.robustness) == (12.5, 50)
    assert (found.direct_share, found.unpaired) == (50, 1)
    assert every.efficacy.interval[0] < 75 < every.efficacy.interval[1]
    with pytest.raises(UserError, match="no level in common"):
        robustness(episodes([1]), episodes([None]))


def test_kappa_of_a_textbook_table():
    cells = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    first, second = (
        {YesOrNo("a", "door", "recall", n): pair[side] for n, pair in enumerate(cells)}
        for side in (0, 1)
    )
    first[YesOrNo("a", "door", "recall", 99)] = first[YesOrNo("b", "door", "recall", 1)] = True
    table = agreement(first, second)
    assert table["recall"][:5] == pytest.approx((50, 1, 0, 70, 0.4))
    assert table["recall"].interval[0] < 70 < table["recall"].interval[1]
    assert table["precision"] == (0, 0, 0, None, None, None)
