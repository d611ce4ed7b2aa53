import json
import shutil
import sys
from pathlib import Path

import pytest

from agents.tuning.learner import Learner
from escape_eval.store.tuning import read_record
from escape_eval.tuning.launch import _checkpointed
from tests.runs.helpers import complaint, write_levels
from tests.tuning.helpers import record, tune, weights
from tests.tuning.test_learner import EXAMPLES, learner_of

SAMPLE = Path(__file__).parents[1] / "samples" / "tuning-v1"
RESUMABLE = ("--checkpoint-every", 2, "--epochs", 3, "--distractor-pool", 2, "--all-prompts")


def course_of(folder):
    return [report | {"cpu_seconds": 0} for report in record(folder)["reports"]]


@pytest.fixture(scope="module")
def unbroken(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert tune(tiny(), folder, *RESUMABLE, "--no-cache") == 0
    return folder


def test_the_record_tells_how_training_went(unbroken):
    found = record(unbroken)
    assert [report["step"] for report in found["reports"]] == [0, 2, 4, 5]
    assert len({report["validation_loss"] for report in found["reports"]}) == 4
    families = [[room["family"] for room in found[share]] for share in ("validation", "training")]
    assert families == [["cpvqa/1/train/0"], [f"cpvqa/1/train/{n}" for n in (1, 2, 3)]]


def test_an_interrupted_run_resumes_to_the_same_bits(tiny, unbroken, tmp_path, monkeypatch, capsys):
    learn, calls = Learner.learn, []

    def interrupted(self, *arguments):
        calls.append(1)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return learn(self, *arguments)

    monkeypatch.setattr(Learner, "learn", interrupted)
    assert tune(tiny(), tmp_path, *RESUMABLE) == 130
    assert "resumes" in complaint(capsys)
    assert tune(tiny(), tmp_path, *RESUMABLE, "--stop-at", 4) == 0
    assert weights(tmp_path) != weights(unbroken)
    for _ in range(2):
        assert tune(tiny(), tmp_path, *RESUMABLE) == 0
    assert len(calls) == 4 + 3
    assert (weights(tmp_path), course_of(tmp_path)) == (weights(unbroken), course_of(unbroken))


def test_a_crash_after_the_checkpoint_and_before_the_adapter_loses_nothing(
    tiny, unbroken, tmp_path
):
    folder = shutil.copytree(unbroken, tmp_path / "copy")
    (folder / "tuning.json").write_text(json.dumps(record(folder) | {"reports": []}))
    (folder / "adapter_model.safetensors").unlink()
    assert tune(tiny(), folder, *RESUMABLE) == 0
    assert (weights(folder), course_of(folder)) == (weights(unbroken), course_of(unbroken))


def test_another_run_in_the_folder_is_refused_and_kept(tiny, unbroken, tmp_path, capsys):
    before = weights(unbroken)
    assert tune(tiny(), unbroken, *RESUMABLE, "--seed", 1) == 2
    assert "seed was 0, now 1" in complaint(capsys)
    assert tune(tiny(seed=1), unbroken, *RESUMABLE) == 2
    assert "model.revision" in complaint(capsys)
    assert weights(unbroken) == before
    (tmp_path / "adapter_config.json").write_text("{}")
    assert tune(tiny(), tmp_path) == 2
    assert "has adapter_config.json but no tuning.json" in complaint(capsys)


@pytest.mark.parametrize(("content", "cause"), [(b"cut", "is damaged"), (None, "has lost its")])
def test_a_bad_checkpoint_is_named(tiny, unbroken, tmp_path, capsys, content, cause):
    folder = shutil.copytree(unbroken, tmp_path / "copy")
    (folder / "tuning.json").write_text(json.dumps(record(folder) | {"reports": [{"step": 2}]}))
    file = folder / "checkpoint.safetensors"
    file.write_bytes(content) if content else file.unlink()
    assert tune(tiny(), folder, *RESUMABLE) == 2
    assert cause in complaint(capsys)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--split", "test"), "train split"),
        (("--hold-out", 0.5), "your own levels"),
        (("--epochs", 0), "epochs"),
        (("--learning-rate", "nan"), "learning_rate"),
        (("--style", "poem"), "'direct', 'steps', 'diacot', 'search' or 'glance'"),
        (("--set", "style=steps"), "--style"),
        (("--set", "shots=5"), "only the agent option prompts"),
        (("--dtype", "float16"), "float32 or bfloat16"),
        (("--qlora", "--device", "cpu"), "needs a CUDA device"),
        (("--model", "openai:gpt"), "only a local model"),
        (("--model-option", "top_k=1"), "only feature_cache"),
        (("--checkpoint-every", 0), "at least 1"),
        (("--rooms", 10**9), "100000"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(tiny, tmp_path, capsys, flags, cause):
    assert tune(tiny(), tmp_path / "out", *flags) == 2
    assert cause in complaint(capsys)
    assert not (tmp_path / "out").exists()


def test_what_cannot_be_tuned_is_refused(tiny, tmp_path, capsys, monkeypatch):
    own, out = ("--levels", write_levels(tmp_path / "levels", 4)), tmp_path / "out"
    assert tune(tiny(), out, *own, "--style", "steps") == 2
    assert "has no key steps" in complaint(capsys)
    assert tune(tiny(), out, *own, "--rooms", 3) == 2
    assert "4 families, too few" in complaint(capsys)
    assert tune(tiny("llama"), out) == 2
    assert "cannot see images" in complaint(capsys)
    monkeypatch.setitem(sys.modules, "peft", None)
    assert tune(tiny(), out) == 2
    assert "[tune]" in complaint(capsys)


def test_a_level_that_is_too_long_is_found_before_any_step(tiny, tmp_path, capsys, monkeypatch):
    levels = write_levels(tmp_path / "levels", 4)
    long = {"task": "password", "question": "Code? " * 400, "answer": "1111"}
    (levels / "room3" / "level.json").write_text(json.dumps(long))
    monkeypatch.delattr(Learner, "learn")
    flags = ("--levels", levels, "--hold-out", 0, "--validation-rooms", 0)
    assert tune(tiny(), tmp_path / "out", *flags) == 2
    assert "room3 comes to" in complaint(capsys)


def test_the_first_format_opens_and_resumes(tiny, tmp_path):
    sample = read_record(SAMPLE)
    assert (sample.step, sample.steps, len(sample.training)) == (1, 3, 3)
    assert _checkpointed(SAMPLE, sample) == sample.reports
    learner = learner_of(tiny(), rank=1)
    learner.restore(SAMPLE / "checkpoint.safetensors")
    assert learner.adapter_files()["adapter_model.safetensors"] == weights(SAMPLE)
    assert learner.learn(EXAMPLES, 0.01) > 0


def test_a_newer_format_is_refused(tiny, tmp_path, capsys):
    (tmp_path / "tuning.json").write_text(json.dumps(record(SAMPLE) | {"version": 2}))
    assert tune(tiny(), tmp_path) == 2
    assert "upgrade" in complaint(capsys)
