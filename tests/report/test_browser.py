import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.screenshot import QUIET
from escape_eval.report import write_report
from escape_eval.runs import read_run, read_runs
from tests.compare.logs import write_run
from tests.report.pages import MARKUP

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium"),
]


@pytest.fixture(scope="module")
def address(runs, tmp_path_factory):
    return write_report(read_runs(runs), tmp_path_factory.mktemp("page") / "r.html").as_uri()


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        expect.set_options(timeout=30_000)
        yield browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(context):
    """Any script error, and any request beyond the file itself, fails the test."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on(
        "request",
        lambda sent: (
            sent.is_navigation_request() or sent.url.startswith("data:") or faults.append(sent.url)
        ),
    )
    yield page
    page.close()
    assert not faults


def test_the_overview_sorts_copies_and_leads_to_episodes(page, address):
    page.goto(address)
    board = page.locator("section", has=page.get_by_role("heading", name="Leaderboard"))
    expect(board.locator("tbody th a").first).to_have_text("conformal")
    board.get_by_role("button", name="score %").click()
    board.get_by_role("button", name="score %").press("Enter")
    expect(board.locator("tbody th a").first).to_have_text("random")
    board.get_by_role("button", name="LaTeX").click()
    expect(page.locator("#toast")).to_have_text("Copied as LaTeX")
    assert r"\textbf{100.0}" in page.evaluate("navigator.clipboard.readText()")
    drawn = page.locator(".plot").evaluate_all("all => all.map(i => i.naturalWidth && i.alt)")
    wanted = {"Score against looks: tiny", "Wrong commits against the bound", "Audit: errors"}
    assert all(drawn) and wanted <= set(drawn)
    page.get_by_role("link", name="12 wrong").click()
    expect(page.locator("#count")).to_have_text("12 of 25 episodes")
    expect(page.get_by_label("Outcome")).to_have_value("wrong")
    page.go_back()
    expect(board).to_be_visible()


def test_a_replay_by_keyboard(page, address, runs):
    first, second = list(read_run(runs / "a").episodes())[:2]
    page.goto(f"{address}#episodes")
    expect(page.locator(".decision")).to_have_text("Not yet: p = 1 is above alpha = 0.1.")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".decision")).to_have_text("Committed: p = 0.05 is at most alpha = 0.1.")
    expect(page.locator(".view figcaption")).to_have_text("scene3")
    expect(page.locator(".p-chart circle")).to_have_count(3)
    code = first.locks[0].solution.answer
    replies = [code] * 4 + [MARKUP.replace("\x1b", r"\u001b")]
    expect(page.locator(".reply > pre")).to_have_text(replies)
    assert page.title() == "Escape room report" and not page.locator(".replies img").count()
    assert page.locator(".view img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 32
    expect(page.locator(".solution")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".solution")).to_have_text(code)
    expect(page.locator(".stopped")).to_contain_text("Wrong: 0 of 12 commits, and 0 of 0 forced")
    page.keyboard.press("j")
    expect(page.locator("#replay h2")).to_have_text(second.locks[0].question.text)
    page.keyboard.press("s")
    page.reload()
    expect(page.locator(".solution")).to_have_text(second.locks[0].solution.answer)
    page.locator(".others a").press("Enter")
    expect(page.locator(".facts > b")).to_have_text("random")


def test_filters(page, address):
    page.goto(f"{address}#episodes")
    page.get_by_label("Agent").select_option("1")
    expect(page.locator("#count")).to_have_text("12 of 25 episodes")
    page.get_by_label("Task").select_option("escape")
    expect(page.locator("#replay")).to_have_text("No episode matches these filters.")
    page.get_by_label("Agent").select_option("")
    page.get_by_role("button", name="Step 6: desk").click()
    expect(page.locator(".inventory")).to_have_text("key")
    page.get_by_label("Task").select_option("")
    page.locator("#list").press("/")
    page.keyboard.type("test/11")
    expect(page.locator("#count")).to_have_text("2 of 25 episodes")


@pytest.mark.parametrize("place", ["overview", "episodes?step=3", "episodes?run=2&step=9"])
def test_nothing_sticks_out_of_a_narrow_screen(page, address, place):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(f"{address}#{place}")
    page.wait_for_selector("table" if place == "overview" else ".stage .column")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_thousand_episodes_are_drawn_only_as_needed(page, tmp_path):
    run = write_run(tmp_path / "a", [1, 0] * 500, suite="gone")
    address = write_report([read_run(run)], tmp_path / "r.html").as_uri()
    page.goto(f"{address}#episodes")
    expect(page.locator("#count")).to_have_text("1,000 of 1,000 episodes")
    assert page.locator("#list > div").count() == 100
    page.goto(f"{address}#episodes?episode=0.999")
    expect(page.locator(".facts")).to_contain_text("level999")
    expect(page.locator(".blank")).to_contain_text("No picture: the suite cannot be opened")
