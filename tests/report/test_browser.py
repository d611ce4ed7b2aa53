import math
import re
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.screenshot import QUIET
from escape_eval.report import write_report
from escape_eval.runs import read_run, read_runs
from tests.compare.logs import write_run
from tests.play.helpers import QUESTION, write_levels
from tests.report.pages import MARKUP, play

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
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_thousand_episodes_are_drawn_only_as_needed(page, tmp_path):
    run = write_run(tmp_path / "a", [1, 0] * 500, suite="gone")
    address = write_report([read_run(run)], tmp_path / "r.html").as_uri()
    page.goto(f"{address}#episodes")
    expect(page.locator("#count")).to_have_text("1,000 of 1,000 episodes")
    assert page.locator("#list > div").count() == 100
    page.goto(f"{address}#episodes?episode=0.999")
    expect(page.locator(".facts")).to_contain_text("level999")
    expect(page.locator(".blank")).to_contain_text("No picture: the suite cannot be opened")


def test_a_link_shows_what_it_was_made_for_or_says_that_it_cannot(page, address):
    page.goto(f"{address}#episodes?run=0&outcome=correct&episode=0.3")
    page.locator(".others a").click()
    expect(page.locator(".facts > b")).to_have_text("random")
    expect(page.get_by_label("Outcome")).to_have_value("correct")
    expect(page.locator("#notice")).to_contain_text("The filters leave this episode out")
    page.keyboard.press("j")
    expect(page).to_have_url(re.compile(r"run=0&outcome=correct&episode=0\.4&"))
    # As from a report in which this run had another number.
    page.goto(page.url.replace("episode=0.4", "episode=1.4"))
    expect(page).to_have_url(re.compile(r"episode=0\.4&"))
    for link in ("episode=0.77", "episode=0.1&id=0000", "run=9"):
        page.goto(f"{address}#episodes?{link}")
        expect(page.locator("#notice")).to_contain_text("Not in this report")
        expect(page.locator(".stage")).to_have_count(0)
        assert page.url.endswith(link)


def test_a_phone_opens_a_step_at_its_picture_and_back_returns_to_the_place(page, address):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{address}#episodes?episode=0.2&step=2")
    expect(page.locator(".view img")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Overview").click()
    link = page.get_by_role("link", name="12 wrong")
    link.scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    link.click()
    expect(page.locator("#filters")).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == scrolled > 700


def test_copies_follow_the_sort_and_plots_save_under_their_titles(page, address):
    page.goto(address)
    board = page.locator("section", has=page.get_by_role("heading", name="Leaderboard"))
    for _ in range(2):
        board.get_by_role("button", name="score %").click()
    for form in ("Markdown", "LaTeX", "CSV"):
        button = board.get_by_role("button", name=form)
        button.click()
        expect(page.locator("#toast")).to_have_text(f"Copied as {form}")
        copied = page.evaluate("navigator.clipboard.readText()")
        unsorted = button.get_attribute("data-copy")
        assert copied.index("random") < copied.index("conformal")
        assert unsorted.index("random") > unsorted.index("conformal")
        assert sorted(copied.splitlines()) == sorted(unsorted.splitlines())
    with page.expect_download() as saved:
        page.locator("figure", has_text="looks: tiny").get_by_role("button").click()
    assert saved.value.suggested_filename == "score-against-looks-tiny.svg"
    drawn = ElementTree.parse(saved.value.path()).iterfind(".//{*}text")
    assert "Score against looks: tiny" in [text.text for text in drawn]


def test_own_levels_go_by_name_and_a_long_tag_widens_no_table(page, tmp_path):
    levels = [{**QUESTION, "id": name, "tags": {"note": name * 60}} for name in ("attic", "vault")]
    source = write_levels(tmp_path / "levels", *levels)
    for agent in ("random", "oracle"):
        assert play(tmp_path / "runs" / agent, agent, "--levels", source.path) == 0
    page.goto(write_report(read_runs(tmp_path / "runs"), tmp_path / "r.html").as_uri())
    page.get_by_role("button", name="note", exact=True).first.click()
    expect(page.locator(".long-name").first).to_be_visible()
    assert page.locator("[data-grouped] table").last.bounding_box()["width"] < 1280
    page.get_by_role("link", name="Episodes").click()
    expect(page.locator("#list b")).to_have_text(["attic #0", "vault #1"] * 2)


def test_the_path_is_drawn_on_a_plan_beside_the_clues(page, tmp_path):
    suite = ["--suite", "scenes,rung=1,theme=study", "--episodes", 1]
    assert play(tmp_path / "a", "oracle", *suite) == 0
    (episode,) = read_run(tmp_path / "a").episodes()
    address = write_report(read_runs(tmp_path / "a"), tmp_path / "r.html").as_uri()
    page.goto(f"{address}#episodes")
    expect(page.locator(".floor .stop")).to_have_count(1)
    page.keyboard.press("s")
    expect(page.locator(".floor .stop")).to_have_count(len({step.view for step in episode.steps}))
    clue, last = page.locator('.floor .clue[data-kind="found"]'), page.locator(".floor .stop").last
    expect(clue.locator("title")).to_contain_text(episode.steps[-1].view)
    (clue, last), room = (one.bounding_box() for one in (clue, last)), page.locator(".walls")
    apart = math.dist((clue["x"], clue["y"]), (last["x"], last["y"]))
    assert 0 < apart < room.bounding_box()["width"] / 3
