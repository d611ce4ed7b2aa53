"""Take a screenshot of the report of some runs, open at one replay.

python benchmarks/screenshot.py RUN [RUN ...] --out report.png
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from escape_eval.report import write_report
from escape_eval.runs import read_runs

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--episode", type=int, help="of the first run; by default, see choose()")
    parser.add_argument("--overview", action="store_true", help="show the tables, not a replay")
    args = parser.parse_args()
    runs = read_runs(*args.runs)
    episode = choose(list(runs[0].episodes()), args.episode)
    place = f"episodes?episode=0.{episode.index}&step={len(episode.steps)}"
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = write_report(runs, Path(folder) / "report.html")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 880}, device_scale_factor=1.5)
        page.goto(f"{report.as_uri()}#{'overview' if args.overview else place}")
        page.wait_for_selector(".plot" if args.overview else ".stage .view img[src]")
        page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        print(f"Shown {page.evaluate('performance.now()') / 1000:.1f} s after opening the file.")
        page.screenshot(path=args.out)
    print(f"Wrote {args.out}")


def choose(episodes, index):
    """By default the first commit after three looks or more, which has a curve to show."""
    if index is not None:
        return next(episode for episode in episodes if episode.index == index)
    return min(episodes, key=lambda episode: (episode.reason != "committed", episode.looks < 3))


if __name__ == "__main__":
    main()
