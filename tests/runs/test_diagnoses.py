import pytest

from escape_eval.runs import RunConfig, execute


@pytest.mark.parametrize("suite", ["starter", "cpvqa", "cvqa", "rooms"])
def test_nothing_is_held_against_the_oracle(suite, tmp_path):
    config = RunConfig(agent="oracle", source={"suite": suite}, episodes=4, image_size=32)
    summary = execute(config, tmp_path)
    assert (summary.score, summary.diagnoses) == (1, {})
