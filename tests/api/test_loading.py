import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.backends import (
    Budget,
    BudgetSpent,
    ContextOverflow,
    ModelSpec,
    Usage,
    load_backend,
    loading,
    register_backend,
)
from levels.errors import UserError
from levels.registry import Registry
from tests.api.fakes import Counting, ask, picture

COUNTING = "tests.api.fakes:Counting"


def test_a_class_plugs_in_by_path_with_its_options():
    assert load_backend(COUNTING, options={"name": "mine"}).info.name == "mine"


def test_a_registered_prefix_gets_the_rest_of_the_name(monkeypatch):
    monkeypatch.setattr(loading, "_FACTORIES", Registry("back end", {}))
    register_backend("mine", Counting)
    assert load_backend("mine:big:q4").info.name == "big:q4"


def test_hf_models_get_their_settings_and_a_feature_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(loading, "_FACTORIES", Registry("back end", {}))
    given = {}
    register_backend("hf", lambda name, **keywords: given.update(keywords) or Counting(name))
    load_backend(ModelSpec(name="hf:a/b", dtype="float32"), cache=tmp_path).close()
    assert given == {"dtype": "float32", "feature_cache": tmp_path / "features"}


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("gpt", {}, "hf:NAME, openai:NAME or module:Class"),
        ("opnai:gpt", {}, "a model is hf:NAME, openai:NAME"),
        ("tests.api.fakes:Unfinished", {}, "must define generate and info"),
        ("tests.api.fakes:picture", {}, "not a Backend"),
        (COUNTING, {"options": {"colour": 1}}, "colour"),
        (COUNTING, {"concurrency": 0}, "concurrency"),
        (COUNTING, {"base_url": "http://127.0.0.1/v1"}, "is for openai: models"),
        ("openai:x", {"base_url": "127.0.0.1:8000"}, "write a URL"),
        ("openai:x", {"base_url": "http://127.0.0.1/v1?key=sk-secret"}, "api_key_env"),
        ("openai:x", {"api_key_env": "sk-secret"}, "not the key"),
        ("openai:x", {"options": {"temperature": 1}}, "the agent sets it"),
    ],
)
def test_bad_settings_name_the_cause(name, fields, cause):
    with pytest.raises(UserError, match=cause) as caught:
        load_backend(name, **fields)
    assert "sk-secret" not in str(caught.value)


def test_a_spec_pickles_whole_and_dumps_without_credentials():
    spec = ModelSpec(name="openai:x", base_url="http://me:hunter2@127.0.0.1/v1/", retries=1)
    assert pickle.loads(pickle.dumps(spec)) == spec
    assert "hunter2" not in repr(spec) + str(spec) + spec.model_dump_json()
    assert spec.identity() == {"name": "openai:x", "base_url": "http://127.0.0.1/v1"}


def test_too_many_images_overflow_before_any_call():
    budget = Budget()
    backend = load_backend(COUNTING, max_images=1, budget=budget)
    ask(backend, context=[picture()])
    with pytest.raises(ContextOverflow):
        ask(backend, context=[picture(), picture()])
    assert budget.usage.calls == backend.info.settings["max_images"] == 1


def test_threads_never_pass_a_budget_of_calls():
    budget = Budget(max_calls=25)
    backend = load_backend(COUNTING, budget=budget)
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(ask, backend, samples=2) for _ in range(40)]
    assert sum(isinstance(future.exception(), BudgetSpent) for future in futures) == 28
    assert budget.usage == Usage(calls=24, prompt_tokens=24 * 7, completion_tokens=24 * 3)
    assert (budget.usage + Usage(calls=1)).calls == 25


def test_a_budget_of_tokens_stops_calls_and_leaves_cache_hits_free(load, tmp_path):
    budget = Budget(max_tokens=15)
    backend = load(COUNTING, budget=budget, cache=tmp_path)
    first, _ = ask(backend, "a"), ask(backend, "b")
    with pytest.raises(BudgetSpent, match="15 tokens"):
        ask(backend, "c")
    assert ask(backend, "a") == first
    assert budget.usage == Usage(calls=2, prompt_tokens=14, completion_tokens=6, cache_hits=1)


def test_importing_loads_no_heavy_library():
    code = (
        "import sys, agents.backends.api;"
        "assert not {'torch', 'transformers', 'openai'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
