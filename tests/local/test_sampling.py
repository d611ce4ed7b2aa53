import numpy as np
import pytest
import torch

from agents.backends.base import Decoding, FatalModelError
from agents.backends.local import replies, sampling
from tests.local.tiny import image

UNSURE = np.log([0.2, 0.5, 0.3])


def shares(decoding):
    rng = np.random.default_rng(0)
    draws = [sampling.choose(UNSURE, decoding, rng) for _ in range(3000)]
    return np.bincount(draws, minlength=3) / len(draws)


def test_equation_3_is_the_gap_between_the_two_best_probabilities():
    assert sampling.margin(sampling.log_probabilities(UNSURE + 7)) == pytest.approx(0.2)
    assert sampling.margin(sampling.log_probabilities([3.0, 3.0, -np.inf])) == 0


def test_equation_4_picks_the_mean_not_the_sum_or_the_peak():
    assert sampling.most_confident([[], [0.9, 0.1], [0.6], [0.5, 0.5, 0.5]]) == 2


def test_equation_5_raises_probabilities_to_one_over_the_temperature():
    found = np.exp(sampling.log_probabilities(UNSURE, temperature=0.5))
    assert found == pytest.approx(np.array([4, 25, 9]) / 38)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [0, 1, 0]),
        ({"temperature": 1e-320}, [0, 1, 0]),
        ({"temperature": 0.5}, np.array([4, 25, 9]) / 38),
        ({"temperature": 0.5, "margin_threshold": 0.19}, [0, 1, 0]),
        ({"temperature": 0.5, "margin_threshold": 0.21}, np.array([4, 25, 9]) / 38),
        ({"margin_threshold": 0.21}, [0.2, 0.5, 0.3]),
    ],
)
def test_tokens_are_drawn_as_the_settings_say(settings, expected):
    assert shares(Decoding(**settings)) == pytest.approx(expected, abs=0.025)


def test_every_part_of_a_request_has_its_own_stream():
    base = (0, ["a", image(0)], "p", 0, 0)
    others = (1, ["a", image(1)], "q", 1, 1)
    changed = [(*base[:n], other, *base[n + 1 :]) for n, other in enumerate(others)]
    assert len({sampling.generator(*key).random() for key in [base, base, *changed]}) == 6


class Table:
    """Token 0 stops. The likelier start, 1, leads to doubt; 2 leads to certainty."""

    def logits(self, wanted):
        rows = {(): [0.1, 0.5, 0.4], (1,): [0.2, 0.35, 0.45], (2,): [0.02, 0.97, 0.01]}
        return torch.tensor([rows.get(ids, [0.8, 0.1, 0.1]) for _, ids in wanted]).log()


def test_the_most_confident_path_need_not_be_the_greedy_one():
    drafts = [replies.Draft(0, np.random.default_rng(0), first_rank=rank) for rank in (0, 1)]
    replies.write(Table(), drafts, Decoding(), stop_ids={0})
    assert [(draft.ids, draft.stopped) for draft in drafts] == [((1, 2), True), ((2, 1), True)]
    assert drafts[1].margins == pytest.approx([0.1, 0.95], abs=1e-6)
    assert np.exp(drafts[1].logprobs) == pytest.approx([0.4, 0.97])
    assert sampling.most_confident([draft.margins for draft in drafts]) == 1


def test_a_score_is_the_product_over_the_whole_continuation():
    found = replies.score(Table(), 1, [(1,), (1, 2), (2, 1, 0), ()])
    assert np.exp(found[0]) == pytest.approx([0.5, 0.5 * 0.45, 0.4 * 0.97 * 0.8, 1])


def test_logits_that_are_not_numbers_are_never_an_answer():
    class Broken:
        def logits(self, wanted):
            return torch.tensor([[0.0, torch.nan]])

    with pytest.raises(FatalModelError, match="not numbers"):
        replies.score(Broken(), 1, [(1,)])
