"""How close a run comes to keeping every request slot of an API busy.

    python -m benchmarks.api_overlap

The server, in a process of its own on loopback, answers after a fixed latency. The ideal time is
requests x latency / concurrency. The measured time is all of `execute`: the probe, drawing new
rooms, encoding images, scoring, and writing the log. There is no reply cache.
"""

import argparse
import multiprocessing
import tempfile
import time

from agents.backends import ModelSpec
from escape_eval.runs import Resources, RunConfig, execute
from levels.source import Source
from tests.api.server import ScriptedServer


def serve(pipe, latency):
    with ScriptedServer(latency=latency, record=False) as server:
        pipe.send(server.url)
        pipe.recv()


def measure(agent, url, settings):
    config = RunConfig(
        agent=agent,
        model=ModelSpec(name="openai:scripted", base_url=url, concurrency=settings.concurrency),
        source=Source(suite=settings.suite),
        episodes=settings.episodes,
        calibration=None,
    )
    with tempfile.TemporaryDirectory() as folder, Resources() as resources:
        started, cpu_before = time.perf_counter(), time.process_time()
        summary = execute(config, folder, resources)
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_before
        requests = resources.budget.usage.calls
    if summary.errors:
        raise SystemExit(f"{summary.errors} episodes of {agent} failed")
    ideal = requests * settings.latency / settings.concurrency
    print(
        f"{agent}: {summary.episodes} episodes, {requests} requests, {seconds:.1f} s "
        f"(ideal {ideal:.1f} s): {ideal / seconds:.0%} of ideal; "
        f"{1000 * cpu / summary.episodes:.0f} ms of CPU an episode"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agents", nargs="*", default=["conformal", "multi-image"])
    parser.add_argument("--suite", default="starter")
    parser.add_argument("--episodes", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=16)
    parser.add_argument("--latency", type=float, default=0.2, help="seconds")
    settings = parser.parse_args()
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.Process(target=serve, args=(theirs, settings.latency), daemon=True)
    server.start()
    url = ours.recv()
    for agent in settings.agents:
        measure(agent, url, settings)
    ours.send("stop")
    server.join()


if __name__ == "__main__":
    main()
