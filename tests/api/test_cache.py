import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import diskcache
import pytest

from agents.backends import Budget, Decoding, ModelError, Reply, Usage
from agents.backends.cache import CachedBackend
from agents.backends.store import Store
from levels.errors import UserError
from tests.api.fakes import Counting, ask, picture

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "tests" / "samples" / "reply-cache-v1.sql"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


def test_a_repeated_run_sends_nothing_not_even_the_probe(serve, load, tmp_path):
    server, runs = serve(), []
    for _ in range(2):
        budget, before = Budget(), server.count
        backend = load("openai:fake", base_url=server.url, cache=tmp_path, budget=budget)
        replies = backend.generate([picture()], ["a", "b"], Decoding(temperature=1, samples=3))
        runs.append((backend.info, replies))
        assert budget.usage.calls == server.count - before
    assert runs[0] == runs[1]
    assert budget.usage == Usage(cache_hits=2)


def test_another_server_or_revision_misses(serve, connect, tmp_path):
    first, second = serve(), serve()
    for server, fields in [(first, {}), (second, {}), (first, {"revision": "new"})]:
        ask(connect(server, cache=tmp_path, **fields))
        assert len(server.requests) == 1


def test_editing_your_own_back_end_misses(load, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    source = "from tests.api.fakes import Counting\nclass Mine(Counting): pass\n"
    replies = []
    for edit in ("", "", "# edited"):
        (tmp_path / "edited_backend.py").write_text(source + edit)
        replies.append(ask(load("edited_backend:Mine", cache=tmp_path)))
    assert replies[0] == replies[1] != replies[2]


def test_whatever_changes_a_reply_misses(store):
    backend = CachedBackend(Counting(), store)
    requests = [
        lambda: ask(backend),
        lambda: ask(backend, "Another prompt"),
        lambda: ask(backend, context=[picture(0)]),
        lambda: ask(backend, context=[picture(1)]),
        lambda: ask(backend, context=[picture(0).digest]),
        lambda: ask(backend, context=["a", picture(0)]),
        lambda: ask(backend, context=[picture(0), "a"]),
        lambda: ask(backend, max_tokens=5),
        lambda: ask(backend, temperature=1),
        lambda: ask(backend, temperature=1, seed=1),
        lambda: ask(backend, margin_threshold=0.5),
        lambda: ask(backend, margin_threshold=0.5, seed=1),
        lambda: backend.generate([], ["a"], Decoding(temperature=1, samples=2))[0],
        lambda: backend.generate([], ["a"], Decoding(temperature=1, samples=2))[1],
        lambda: ask(CachedBackend(Counting(name="other"), store)),
        lambda: ask(CachedBackend(Counting(precision="bfloat16"), store)),
    ]
    replies = [request() for request in requests]
    assert len(set(replies)) == len(requests)
    assert [request() for request in requests] == replies


def test_a_greedy_seed_and_an_image_name_do_not_matter(store):
    backend = CachedBackend(Counting(), store)
    first = ask(backend, context=[picture(name="a")], seed=1)
    assert ask(backend, context=[picture(name="b")], seed=2) == first


@pytest.mark.parametrize(("server", "second"), [("", ["a", "c"]), ("remote", ["c"])])
def test_a_local_batch_is_cached_whole_and_a_remote_one_by_prompt(store, server, second):
    inner = Counting(server=server)
    for prompts in (["a", "b"], ["a", "c"], ["a", "b"]):
        assert len(CachedBackend(inner, store).generate([], prompts, Decoding())) == 2
    assert inner.batches == [["a", "b"], second]


def test_scores_come_back_exactly(store):
    backend = CachedBackend(Counting(), store)
    for _ in range(2):
        assert backend.score([], ["a"], ["0", "1"]) == [[-1 / 3, float("-inf")]]
    assert backend.score([], ["a"], ["1", "0"])[0][0] == -2 / 3


def test_errors_are_not_cached(store):
    inner = Counting()
    for _ in range(2):
        with pytest.raises(ModelError):
            ask(CachedBackend(inner, store), "fail")
    assert len(inner.batches) == 2


def test_racing_threads_agree_on_each_reply(store):
    backend = CachedBackend(Counting(), store)
    with ThreadPoolExecutor(8) as pool:
        replies = set(pool.map(lambda n: ask(backend, str(n // 8)), range(80)))
    assert len(replies) == 10


def test_racing_processes_agree_on_each_reply(tmp_path):
    code = (
        "import sys; from agents.backends import load_backend; from tests.api.fakes import ask;"
        "backend = load_backend('tests.api.fakes:Counting', cache=sys.argv[1]);"
        "print(*(ask(backend, str(n)).text for n in range(100)))"
    )
    command = [sys.executable, "-c", code, str(tmp_path)]
    with ThreadPoolExecutor(2) as pool:
        one, two = pool.map(lambda _: subprocess.check_output(command, cwd=ROOT), range(2))
    assert one == two
    assert len(set(one.split())) == 100


def test_the_oldest_entries_go_when_the_store_is_full(tmp_path):
    with closing(Store(tmp_path, max_bytes=300_000)) as store:
        for number in range(200):
            store.setdefault(str(number), "x" * 10_000)
        assert store.get("0") is None
        assert store.get("199")
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 400_000


def test_a_pickled_entry_is_a_miss(store, tmp_path):
    with diskcache.Cache(tmp_path) as foreign:
        foreign["key"] = ["a list is pickled"]
    assert store.get("key") is None
    assert store.setdefault("key", 1) == store.get("key") == 1


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / "cache.db").write_text("not a database" * 100)
    with pytest.raises(UserError, match="delete it"):
        Store(tmp_path)


def test_a_version_1_cache_still_hits(tmp_path):
    with closing(sqlite3.connect(tmp_path / "cache.db")) as database:
        database.executescript(SAMPLE.read_text())
    inner = Counting()
    with closing(CachedBackend(inner, Store(tmp_path))) as backend:
        assert ask(backend, context=[picture()]).completion_tokens == 3
    assert inner.batches == []


def damage(folder, *statements):
    with closing(sqlite3.connect(folder / "replies" / "cache.db")) as database, database:
        for statement in statements:
            database.execute(f"update Cache set {statement}")


@pytest.mark.parametrize(
    "statements",
    [
        ["value = replace(replace(value, '2536', '2537'), 'true', 'false')"],
        ["value = cast(x'ff00fe' as text)"],
        ["value = x'00'"],
        *(
            ["tag = null", f"value = '{value}'"]  # As in a cache from before checksums.
            for value in ("{}", "[]", "7", "null", '[{"finisj": 1}]', '[{"text": "', "[" * 50_000)
        ),
    ],
    ids=lambda statements: statements[-1][:30],
)
def test_a_damaged_entry_is_named_and_replaced(serve, connect, tmp_path, caplog, statements):
    server = serve()
    first = connect(server, cache=tmp_path)
    reply = ask(first)
    damage(tmp_path, *statements)
    for requests in (1, 0):
        backend = connect(server, cache=tmp_path)
        assert (backend.info, ask(backend)) == (first.info, reply)
        assert len(server.requests) == requests
    assert f"the cache in {tmp_path}" in caplog.text


def test_damaged_scores_and_batches_are_misses(load, tmp_path):
    backend = load("tests.api.fakes:Counting", cache=tmp_path)
    backend.score([], ["a"], ["0", "1"])
    for calls, value in enumerate(["[[NaN, 0.0]]", "[[0.0]]", '[["0", "1"]]', "[]"], 2):
        damage(tmp_path, "tag = null", f"value = '{value}'")
        assert backend.score([], ["a"], ["0", "1"])[0][0] == -calls / 3


def test_a_failure_that_an_older_cache_kept_as_an_empty_reply_is_asked_again(
    serve, connect, tmp_path
):
    server = serve()
    ask(connect(server, cache=tmp_path))
    empty = f"value = '[{Reply(text='').model_dump_json()}]' where value like '%2536%'"
    damage(tmp_path, "tag = null", empty)
    assert ask(connect(server, cache=tmp_path)).text == "The code is 2536."
