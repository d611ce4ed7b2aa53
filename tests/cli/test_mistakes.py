"""Each mistake is one line and status 2, with no model loaded and no folder left behind."""

import shlex

import pytest

from escape_eval.cli import main
from tests.runs.helpers import READER, SUITE
from tests.runs.players import Reader

BLIND = f"--agent blind --model {READER} --suite {SUITE}"
CONFORMAL = f"--agent conformal --model {READER} --suite {SUITE}"
FILES = {
    "text": "not a config",
    "typo.toml": 'agent = "random"',
    "type.toml": 'episodes = "many"',
    "nested.toml": 'models = [{ name = "openai:m", baseurl = "x" }]',
    "deep.toml": "agents = " + "[" * 5000,
    "huge.toml": "#" * 2**21,
}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.fixture
def refused(tmp_path, capsys):
    def refused(line):
        before = set(tmp_path.rglob("*"))
        assert main(shlex.split(line)) == 2
        output = capsys.readouterr()
        (message,) = output.err.splitlines()
        assert message.startswith("error: ") and message.isprintable() and not output.out
        assert set(tmp_path.rglob("*")) == before
        return message

    return refused


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "name an agent"),
        ("--agent random", "name the levels"),
        ("--agent '\x1b[31mnope' --suite starter", "unknown agent"),
        ("--agent json:dumps --suite starter", "not a subclass"),
        ("--agent blind --suite starter", "needs a model"),
        ("--agent blind --suite starter --model gpt", "write hf:NAME"),
        ("--agent blind --suite starter --model missing:Model", "cannot import"),
        ("--agent blind --suite starter --model openai:m --base-url here", "write a URL"),
        ("--agent random --suite starter --revision 1", "--revision is for models"),
        ("--preset table9", "table1, table2"),
        (f"{BLIND} --suite nope", "unknown suite"),
        (f"{BLIND} --levels missing", "missing: no such"),
        (f"{BLIND} --levels empty", "no level.json"),
        (f"{BLIND} --nlvr missing", "missing"),
        (f"{BLIND} --split dev", "'calibration'"),
        (f"{BLIND} --episodes 0", "episodes"),
        (f"{BLIND} --episodes many", "--episodes"),
        (f"{BLIND} --workers 0", "workers"),
        (f"{BLIND} --gpus 1", "on Ray"),
        (f"{BLIND} --ray --gpus 1.5", "whole number"),
        (f"{BLIND} --dtype float32", "--dtype is for hf: models"),
        (f"{BLIND} --cache here --no-cache", "not both"),
        (f"{BLIND} --set style", "NAME=VALUE"),
        (f"{BLIND} --set stile=steps", "'stile' is not an option"),
        (f"{BLIND} --set style=fancy", "'diacot'"),
        (f"{BLIND} --set prompts=missing.toml", "missing.toml"),
        (f"{BLIND} --agent conformal --set samples=0", "samples"),
        (f"{BLIND} --alpha 0.2", "agents with a stop rule"),
        (f"{BLIND} --out text", "text is not a folder"),
        (f"{BLIND} --agent random --out text/run", "text is not a folder"),
        (f"{BLIND} --epsiodes 3", "--episodes"),
        (f"{CONFORMAL} --alpha 2", "alpha"),
        (f"{CONFORMAL} --rule nope", "unknown rule"),
        (f"{CONFORMAL} --calibration-rooms 3", "at least 9"),
        (f"{CONFORMAL} --calibration text", "damaged"),
        (f"{CONFORMAL} --calibration text --calibration-rooms 9", "not both"),
        ("missing.toml", "no such file"),
        ("text", "not valid TOML"),
        ("typo.toml", "did you mean agents?"),
        ("type.toml", "episodes"),
        ("nested.toml", "baseurl"),
        ("deep.toml", "not valid TOML"),
        ("huge.toml", "huge.toml"),
    ],
)
def test_a_mistake_in_a_run(refused, flags, words):
    loads = Reader.loads
    assert words in refused(f"run --out out {flags}")
    assert Reader.loads == loads


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--model-option sees_images=false", "cannot see images"),
        ("--model-option colour=red", "colour"),
        ("--score nope", "score 'nope'; choose probability"),
        ("--score vote", "--set vote=true"),
    ],
)
def test_a_mistake_that_only_the_model_can_show(refused, flags, words):
    assert words in refused(f"run --out out {CONFORMAL} {flags}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rn", "Did you mean 'run'?"),
        ("run --agent random", "--out"),
        ("score", "DIR"),
        ("score missing", "no folder missing"),
        ("score empty", "holds no run"),
    ],
)
def test_other_mistakes(refused, line, words):
    assert words in refused(line)
