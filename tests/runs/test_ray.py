"""Runs on a real Ray instance, which `start_ray` keeps on loopback."""

import ipaddress
import socket

import pytest

from agents.backends import ModelSpec
from escape_eval.batch.cluster import share_out
from escape_eval.batch.ray_start import start_ray
from escape_eval.cli import main
from levels.errors import UserError
from tests.runs.helpers import READER, complaint, logged, read, results, run

pytest.importorskip("ray")


@pytest.fixture(scope="module")
def instance(tmp_path_factory):
    """One for all tests: it takes seconds to start. Its workers inherit the folder of faults."""
    faults = tmp_path_factory.mktemp("faults")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ESCAPE_TEST_FAULTS", str(faults))
        ray, started = start_ray("local")
    assert started
    yield ray, faults
    ray.shutdown()


@pytest.fixture
def faults(instance):
    _, folder = instance
    yield folder
    for path in folder.iterdir():
        path.unlink()


def test_an_address_where_nothing_listens_is_one_line(out, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{closed.getsockname()[1]}", "no-port"):
            assert run(out, "--ray", address) == 2
            assert f"cannot use Ray at {address}" in complaint(capsys) and not out.exists()


def test_the_instance_is_on_loopback_and_has_no_api_server(instance):
    ray, _ = instance
    (node,) = ray.nodes()
    assert ipaddress.ip_address(node["NodeManagerAddress"]).is_loopback
    assert "dashboard" not in ray._private.worker._global_node.all_processes


def test_results_equal_a_serial_run_although_a_worker_is_killed(out, faults, uninterrupted, capsys):
    (faults / "5.kill.once").touch()
    assert run(out, "--ray", "--workers", 2) == 0
    assert "a Ray worker died" in capsys.readouterr().err
    assert results(out) == uninterrupted


def test_an_episode_that_kills_every_worker_is_an_error(out, faults, monkeypatch, uninterrupted):
    monkeypatch.setattr("escape_eval.batch.cluster._TRIES", 2)
    (faults / "1.kill").touch()
    assert run(out, "--ray", "--workers", 1, "--episodes", 3) == 1
    first, failed, last = logged(out)
    assert "2 Ray workers died" in failed["error"]
    assert [first, last] == [uninterrupted[0][0], uninterrupted[0][2]]
    assert run(out) == 0
    assert results(out) == uninterrupted


def test_workers_share_a_budget_and_play_by_a_calibrated_rule(out, tmp_path, instance, capsys):
    def conformal(folder, *more):
        flags = ["--model", READER, "--no-cache", "--calibration-rooms", 9, *more]
        return run(folder, *flags, agent="conformal")

    assert conformal(tmp_path / "serial") == 0
    calibrating = read(tmp_path / "serial/calibration", "run.json")["launches"][0]["usage"]["calls"]
    assert conformal(out, "--ray", "--workers", 2, "--max-calls", calibrating + 100) == 3
    assert "budget" in complaint(capsys)
    assert read(out, "run.json")["launches"][0]["usage"]["calls"] == 100
    assert 0 < len(logged(out)) < 12
    assert conformal(out) == 0
    assert results(out) == results(tmp_path / "serial")


def test_gpus_that_are_not_there_are_refused_and_not_waited_for(out, instance, capsys):
    assert run(out, "--ray", "--gpus", 1000) == 2
    assert "GPUs" in complaint(capsys) and not out.exists()


@pytest.mark.parametrize(
    ("model", "cards", "workers", "gpus", "expected"),
    [
        ({"name": "hf:m"}, 4, None, None, (4, 1, 1)),
        ({"name": "hf:m"}, 4, None, 0.5, (8, 1, 0.5)),
        ({"name": "hf:m"}, 4, None, 2, (2, 1, 2)),
        ({"name": "hf:m"}, 0, None, None, (8, 1, 0)),
        ({"name": "hf:m", "device": "cpu"}, 4, 2, None, (2, 1, 0)),
        ({"name": "openai:m"}, 4, 32, None, (32, 0.25, 0)),
    ],
)
def test_what_each_worker_asks_for(model, cards, workers, gpus, expected):
    count, request = share_out({"CPU": 8, "GPU": cards}, [ModelSpec(**model)], workers, gpus)
    assert (count, request["num_cpus"], request["num_gpus"]) == expected


def test_more_workers_than_gpus_are_refused():
    with pytest.raises(UserError, match="lower --workers"):
        share_out({"CPU": 8, "GPU": 2}, [ModelSpec(name="hf:m")], 3, None)


def test_an_export_is_the_same_on_ray(instance, tmp_path):
    flags = ["export", "--suite", "starter", "--episodes", "3", "--image-size", "32", "--out"]
    assert main([*flags, str(tmp_path / "here")]) == 0
    assert main([*flags, str(tmp_path / "ray"), "--ray", "--workers", "2"]) == 0
    here, there = (
        (tmp_path / each / "train-00000.parquet").read_bytes() for each in ("here", "ray")
    )
    assert here == there
