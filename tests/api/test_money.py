import csv
import json
import re

import pytest

from agents.backends import Budget, BudgetSpent, FatalModelError, ModelSpec, Price, Reply
from agents.backends.price import money
from escape_eval.batch import ray_worker
from escape_eval.cli import main
from escape_eval.runs import read_run
from tests.api.fakes import ask
from tests.runs.helpers import SUITE

PRICE = "input=2.5,cached=0.25,output=10"
USAGE = {
    "prompt_tokens": 1000,
    "completion_tokens": 100,
    "prompt_tokens_details": {"cached_tokens": 400},
    "completion_tokens_details": {"reasoning_tokens": 60},
}
EACH = (600 * 2.5 + 400 * 0.25 + 100 * 10) / 1e6
PROBES = 8  # With so long a reply, both fields for the token limit are tried.


def escape(*args):
    return main([*map(str, args)])


def run(server, out, *more, agent="conformal"):
    model = ["--model", "openai:m", "--base-url", server.url, "--no-cache", "--workers", 1]
    rooms = ["--calibration-rooms", 3, "--alpha", 0.5] * (agent == "conformal")
    levels = ["--suite", SUITE, "--episodes", 2, "--image-size", 32]
    return escape("run", "--agent", agent, *model, *rooms, *levels, "--out", out, *more)


def played(server):
    """The requests that are not the probe's."""
    return [request for request in server.requests if "scene1" in request.text]


def test_each_kind_of_token_has_its_rate():
    reply = Reply(text="", prompt_tokens=1000, cached_tokens=400, cache_write_tokens=100)
    for text, total in [
        (PRICE, 600 * 2.5 + 400 * 0.25),
        ("input=$2, output=0", 2000),
        (f"{PRICE},cache_write=3", 500 * 2.5 + 400 * 0.25 + 100 * 3),
    ]:
        assert Price.model_validate(text).of(reply) == pytest.approx(total / 1e6)
    assert [*map(money, (0, 0.0026, 0.09996, 1234.5))] == ["0.00", "0.00260", "0.100", "1,234.50"]


@pytest.mark.parametrize(
    ("price", "cause"),
    [
        ("input=2,5,output=10", "decimal point"),
        ("input=1", "output"),
        ("input=-1,output=1", "input"),
        ("input=nan,output=1", "input"),
        ("input=1,output=1,cashed=1", "cashed"),
        ("model=openai:other,input=1,output=1", "the models are openai:m"),
    ],
)
def test_a_bad_price_is_refused_before_any_call(serve, tmp_path, capsys, price, cause):
    server = serve()
    assert run(server, tmp_path, "--price", price) == 2
    assert cause in capsys.readouterr().err
    assert server.count == 0


def test_figures_are_what_the_server_received_with_calibration_apart(serve, tmp_path, capsys):
    server = serve(usage=USAGE | {"cost": 0.002})
    assert run(server, tmp_path / "a", "--price", PRICE) == 0
    assert "Calibration: " in capsys.readouterr().out
    summary = json.loads((tmp_path / "a/summary.json").read_text())
    first = summary["calibration_spending"]["requests"]
    calibration, play = played(server)[:first], played(server)[first:]
    assert first == read_run(tmp_path / "a/calibration").summary().mean_requests * 3 > 0
    assert summary["mean_requests"] == len(play) / 2
    assert summary["mean_images_sent"] == sum(len(request.images) for request in play) / 2
    assert summary["mean_cost"] == pytest.approx(EACH * len(play) / 2)
    assert summary["spending"]["reasoning_tokens"] == 60 * len(play)

    def table(name, *more):
        out = tmp_path / "table.csv"
        assert escape("compare", tmp_path / "a", "--table", name, "--out", out, *more) == 0
        return list(csv.DictReader(out.read_text().splitlines()))

    (scores,) = table("scores")
    assert float(scores["images_sent"]) == summary["mean_images_sent"]
    rows = {row["part"]: row for row in table("costs")}
    assert float(rows["calibration"]["cost"]) == pytest.approx(EACH * len(calibration))
    assert float(rows["play"]["provider_cost"]) == pytest.approx(0.002 * len(play))
    (scores,) = table("scores", "--price", "input=1000,output=0")
    assert float(scores["cost"]) == pytest.approx(len(play) / 2)
    assert escape("report", tmp_path / "a", "--out", tmp_path / "report.html") == 0
    assert money(EACH * len(calibration)) in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("ignores", [(), ("n",)])
def test_samples_count_as_the_requests_that_they_took(serve, tmp_path, ignores):
    server = serve(ignores=ignores)
    options = ["--set", "samples=3", "--set", "temperature=1", "--max-steps", 1]
    assert run(server, tmp_path, *options) == 0
    summary = read_run(tmp_path).summary()
    assert summary.spending.requests + summary.calibration_spending.requests == len(played(server))
    assert summary.mean_cost is None


def test_a_limit_on_cost_stops_a_run_that_then_resumes_at_its_price(serve, tmp_path, capsys):
    server = serve(usage=USAGE)
    limit = ["--price", PRICE, "--max-cost", (PROBES + 0.5) * EACH]
    assert run(server, tmp_path, *limit, agent="multi-image") == 3
    assert "is spent" in capsys.readouterr().err
    assert read_run(tmp_path).summary().episodes == 1
    assert read_run(tmp_path).record.launches[0].usage.cost == pytest.approx((PROBES + 1) * EACH)
    assert run(server, tmp_path, agent="multi-image") == 0
    assert read_run(tmp_path).summary().mean_cost == pytest.approx(EACH)


def test_a_limit_on_cost_takes_the_providers_figure_or_refuses(serve, connect):
    backend = connect(serve(usage=USAGE | {"cost": 1}), budget=Budget(max_cost=PROBES + 1))
    ask(backend)
    with pytest.raises(BudgetSpent):
        ask(backend)
    for quirks, price, cause in [
        ({}, None, "give --price"),
        ({"ignores": ("usage",)}, PRICE, "token"),
    ]:
        server = serve(**quirks)
        with pytest.raises(FatalModelError, match=cause):
            connect(server, budget=Budget(max_cost=8), price=price)
        assert server.count == 1


def test_ray_workers_on_other_machines_keep_their_own_cache(tmp_path, monkeypatch):
    spec, folders = ModelSpec(name="openai:m", cache=tmp_path), []
    monkeypatch.setattr(ray_worker, "load_backend", lambda spec, budget: spec.cache)
    for machine in ("head", "node1", "node2"):
        monkeypatch.setattr(ray_worker.socket, "gethostname", lambda name=machine: name)
        worker = ray_worker.Worker(".", None, "head")
        folders.append(worker._backend(spec))
        ray_worker.logging.getLogger("agents").removeHandler(worker._collector)
    assert folders == [tmp_path, tmp_path / "nodes/node1", tmp_path / "nodes/node2"]


@pytest.mark.parametrize("agent", ["conformal", "captions"])
def test_a_dry_run_calls_nothing_and_its_ranges_hold_the_real_run(serve, tmp_path, capsys, agent):
    server, out = serve(), tmp_path / "run"
    assert run(server, out, "--price", PRICE, "--dry-run", "--image-tokens", 64, agent=agent) == 0
    assert server.count == 0 and not out.exists()
    lines = [re.split(r" {2,}", line) for line in capsys.readouterr().out.splitlines()]
    table = {name: cells for name, *cells in lines if cells}
    assert run(server, out, "--price", PRICE, agent=agent) == 0
    summary = read_run(out).summary()
    assert ("calibration" in table) == (agent == "conformal")
    for name, spent in [("play", summary.spending), ("calibration", summary.calibration_spending)]:
        if spent:
            real = (spent.episodes, spent.requests, spent.images_sent, spent.prompt_tokens)
            real += (spent.completion_tokens, spent.cost)
            for figure, cell in zip(real, table[name], strict=True):
                ends = [float(end.replace(",", "")) for end in cell.split(" to ")]
                assert 0 < ends[0] <= figure <= ends[-1] <= 200 * ends[0]


def test_a_dry_run_of_a_calibration_counts_its_rooms(tmp_path, capsys):
    args = ["--model", "hf:never/loaded", "--suite", SUITE, "--rooms", 19, "--image-size", 32]
    assert escape("calibrate", *args, "--out", tmp_path / "c", "--dry-run") == 0
    assert re.search(r"calibration +19 ", capsys.readouterr().out)
    assert not (tmp_path / "c").exists()
