"""Whether a run's memory stays flat as its episodes grow.

    python -m benchmarks.run_memory

Each figure is the peak resident memory of one `escape` process: playing a run, resuming it when it
is finished (which reads and checks every episode), and scoring it again. The exit status is 1 if
any of them grows by more than --tolerance from the smallest run to the largest. Linux and macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def peak_mib(*arguments):
    command = [sys.executable, "-m", "escape_eval", *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(output.read())
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(episodes, settings):
    """The three peaks, and the size of the log."""
    with tempfile.TemporaryDirectory() as folder:
        run = ["run", "--agent", settings.agent, "--suite", settings.suite, "--out", folder]
        run += ["--episodes", episodes, "--image-size", settings.image_size]
        peaks = [peak_mib(*run), peak_mib(*run), peak_mib("score", folder)]
        return peaks, Path(folder, "episodes.jsonl").stat().st_size / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--agent", default="random")
    parser.add_argument("--suite", default="starter")
    parser.add_argument("--image-size", type=int, default=64)
    parser.add_argument("--tolerance", type=float, default=0.1)
    settings = parser.parse_args()
    print("| Episodes | Log, MiB | Play, MiB | Resume, MiB | Score, MiB |\n" + "| --- " * 5 + "|")
    rows = []
    for episodes in sorted(settings.episodes):
        peaks, log = measure(episodes, settings)
        rows.append(peaks)
        cells = [f"{episodes:,}", *(f"{size:.1f}" for size in (log, *peaks))]
        print(f"| {' | '.join(cells)} |", flush=True)
    growth = max(large / small - 1 for small, large in zip(rows[0], rows[-1], strict=True))
    print(f"Largest growth: {growth:.1%}")
    return int(growth > settings.tolerance)


if __name__ == "__main__":
    sys.exit(main())
