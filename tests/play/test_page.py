import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from escape_env.actions import parse_action
from escape_env.planner import plan
from levels.source import Source
from tests.play.helpers import MARKUP, STUDY, logged, served, write_levels

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH"),
]
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
PATIENCE = 120_000
FOCUSED_BUTTON = """() => {
    const button = document.querySelector("button:focus");
    return button?.ariaLabel ?? button?.lastChild.textContent ?? "";
}"""


@pytest.fixture(scope="module")
def context():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        context = browser.new_context(reduced_motion="reduce")
        context.set_default_timeout(PATIENCE)
        yield context
        browser.close()


@pytest.fixture
def page(context):
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield page
    page.close()
    assert faults == []


def settle(page):
    page.wait_for_selector("body:not([data-busy])")


def click(within, name):
    button = within.get_by_role("button", name=name, exact=isinstance(name, str))
    button.click()
    settle(button.page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def tab_to(page, name):
    """By what a screen reader would call it."""
    for _ in range(40):
        if page.evaluate(FOCUSED_BUTTON).startswith(name):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {name!r}")


def test_a_generated_room_is_escaped_by_clicks_in_the_fewest_steps(page, tmp_path):
    source = Source(suite="rooms,depth=2,branches=0,lock=halves")
    actions = plan(source.open()[0]).actions
    assert {"combine", "use", "enter"} < {parse_action(action).verb for action in actions}
    labels = {view.name: view.label for view in source.open()[0].views}
    with served(source, tmp_path, episodes=1, image_size=128) as url:
        page.goto(url)
        click(page, "Start")
        for verb, thing, target in map(parse_action, actions):
            if verb == "inspect":
                if page.get_by_label("Step back").count():
                    click(page, "Step back")
                click(page.locator("#spots"), re.compile(rf"^{labels[thing]}(,| \({thing}\))"))
            elif verb == "take" and page.locator(".pickup").count() == 1:
                page.locator("#frame").click()
                settle(page)
            elif verb == "take":
                click(page, f"Take {thing}")
            elif verb == "enter":
                click(page.get_by_label("Locks found"), target)
                for key in [*thing, "Submit"]:
                    click(page, key)
            else:
                click(page.locator("#inventory"), thing)
                both = f"Combine {thing} with {target}"
                click(page, both if verb == "combine" else f"Use {thing}")
        expect(page.get_by_role("heading", name="You escaped!")).to_be_focused()
        click(page, "Finish")
        expect(page.locator("#lobby")).to_contain_text("1 of 1 room solved")
    (episode,) = logged(tmp_path)
    assert tuple(step.action for step in episode.steps) == actions
    assert (episode.outcome, episode.shortest) == ("correct", len(actions))


def test_a_room_is_escaped_by_keyboard_across_a_reload_and_a_second_tab(page, context, tmp_path):
    def choose(*names):
        for name in names:
            tab_to(page, name)
            press(page, "Enter")

    with served(write_levels(tmp_path / "levels", STUDY), tmp_path / "run", hints=True) as url:
        page.goto(url)
        page.wait_for_selector("#lobby button")
        choose("Start", "drawer, not seen, costs a step")
        expect(page.get_by_role("status")).to_contain_text("Lock here: drawer.")
        choose("Hint")
        expect(page.locator("#panel")).to_contain_text("Try the wall.")
        press(page, "/", *"907", "Enter")
        expect(page.locator(".warning")).to_contain_text("takes 6 symbols")

        page.reload()
        expect(page.get_by_label("Answer for the drawer")).to_have_value("907")
        other = context.new_page()
        other.goto(url)
        expect(other.locator("#message")).to_contain_text("Try the wall.")
        page.bring_to_front()
        press(page, "/", "End", *"153", "Enter")
        expect(other.locator("#message")).to_have_text("The drawer opens.")
        other.close()

        choose("Take nut and bolt")
        press(page, "Escape")
        expect(page.locator(".spot:focus")).to_have_accessible_name("drawer, seen")
        choose("Take bow (2 steps)")
        expect(page.locator("#inventory button")).to_have_count(2)
        choose("nut and bolt", "Combine nut and bolt with bow", "skeleton key")
        choose("Use the skeleton key on the door on the left")
        expect(page.get_by_role("heading", name="You escaped!")).to_be_focused()
    (episode,) = logged(tmp_path / "run")
    assert (episode.outcome, episode.hints, len(episode.steps)) == ("correct", 1, 8)


def test_each_kind_of_question_has_its_control_and_text_stays_text(page, tmp_path):
    keys = [["scene3"], ["computer"], ["usb"]]
    hostile = {"id": MARKUP, "question": MARKUP, "views": {"scene3": {"label": MARKUP}}}
    source = write_levels(
        tmp_path / "levels",
        {"task": "prop_usage", "keys": keys, **hostile},
        {"task": "choice", "question": "Which?", "options": ["cat", "dog"], "answer": "dog"},
        {"task": "true_false", "question": "It is red.", "answer": "false"},
        {"task": "password", "question": "Say it.", "answer": "open sesame"},
    )
    with served(source, tmp_path / "run") as url:
        page.goto(url)
        click(page, "Start")
        expect(page.locator("#asked")).to_have_text(MARKUP)
        expect(page.locator(".spot")).to_have_count(0)
        click(page.get_by_role("navigation"), re.compile("onerror"))
        page.locator("textarea").fill("The usb goes in the computer in scene3.")
        press(page, "Enter")
        expect(page.locator(".ending dd").last).to_have_text(MARKUP)
        expect(page.locator("#room b, img[onerror]")).to_have_count(0)
        for choice in ("B", "true"):
            click(page, "Next room")
            page.get_by_role("radio", name=choice, exact=True).check()
            click(page, "Submit")
        click(page, "Next room")
        expect(page.locator("#panel input")).to_have_accessible_name("Your answer")
        expect(page.locator(".keypad")).to_have_count(0)
        click(page.get_by_role("banner"), "Give up")
        click(page.get_by_role("dialog"), "Give up")
        expect(page.get_by_role("heading", name="You gave up")).to_be_focused()
    outcomes = [episode.outcome for episode in logged(tmp_path / "run")]
    assert outcomes == ["correct", "correct", "wrong", "abstained"]


def test_a_person_zooms_by_dragging_and_clicks_places_on_any_wall(page, tmp_path):
    with served(Source(suite="tests.zoomable:FAR"), tmp_path, episodes=1) as url:
        page.goto(url)
        click(page, "Start")
        frame = page.locator("#frame").bounding_box()
        for share, then in ((0.2, page.mouse.down), (0.6, page.mouse.up)):
            page.mouse.move(
                frame["x"] + share * frame["width"], frame["y"] + share * frame["height"]
            )
            then()
        expect(page.locator("#caption")).to_contain_text("zoomed")
        click(page, "Step back")
        press(page, "+", "ArrowRight", "ArrowDown", "Enter")
        expect(page.locator("#caption")).to_contain_text("zoomed")
        click(page.locator("#scenes"), re.compile("scene4"))
        page.locator(".spot").press("Enter")
        expect(page.locator("#caption")).to_have_text("scene3")
        press(page, *"2536", "Enter")
        click(page, "Finish")
    dragged, *rest = (step.action for step in logged(tmp_path)[0].steps)
    assert [float(at) for at in dragged.split()[1:]] == pytest.approx([200, 200, 600, 600], abs=3)
    assert rest[:4] == [
        "inspect scene1",
        "zoom 500 500 1000 1000",
        "inspect scene4",
        "click 750 250",
    ]
