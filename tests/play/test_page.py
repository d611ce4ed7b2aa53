import json
import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from escape_env.actions import parse_action
from escape_env.planner import plan
from escape_eval.cli import main
from escape_eval.rating import rating_of
from levels.source import Source
from tests.play.helpers import CELLAR, MARKUP, QUESTION, STUDY, logged, served, write_levels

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
PATIENCE = 40_000
FOCUSED_BUTTON = """() => {
    const button = document.querySelector("button:focus");
    return button?.ariaLabel ?? button?.lastChild.textContent ?? "";
}"""
LOSE_A_REPLY = """() => {
    const real = fetch;
    window.fetch = async (...request) => {
        window.fetch = real;
        await real(...request);
        throw new TypeError("lost");
    };
}"""


@pytest.fixture(scope="module")
def context():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        context = browser.new_context(reduced_motion="reduce", has_touch=True)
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


def tab_to(page, name, key="Tab"):
    """By what a screen reader would call it."""
    for _ in range(40):
        if page.evaluate(FOCUSED_BUTTON).startswith(name):
            return
        page.keyboard.press(key)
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


def test_items_and_buttons_are_clicked_in_the_picture(page, tmp_path):
    with served(write_levels(tmp_path / "levels", CELLAR), tmp_path / "run") as url:
        page.goto(url)
        click(page, "Start")
        for name in ("stairs", "cellar"):
            click(page.locator("#spots"), re.compile(f"^{name}"))
        page.locator("#spots").get_by_text("Take fuse").locator("..").click()
        expect(page.locator("#inventory")).to_contain_text("fuse")
        click(page, "Step back")
        click(page, re.compile("^From memory"))
        page.locator("#spots").get_by_text("Press switch").locator("..").click()
        expect(page.locator("#message")).to_contain_text("A light comes on below.")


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
        opened = "The drawer opens. Now you can look at: cellar."
        expect(other.locator("#message")).to_have_text(opened)
        other.close()

        choose("Take nut and bolt")
        press(page, "Escape")
        expect(page.locator(".spot:focus")).to_have_accessible_name("drawer, seen")
        choose("Take bow (2 steps)")
        expect(page.locator("#inventory button")).to_have_count(2)
        choose("nut and bolt", "Combine nut and bolt with bow", "skeleton key")
        tab_to(page, "Use the skeleton key on the door on the left", "Shift+Tab")
        press(page, "Enter")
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


def pinch(page, x, y, apart, to):
    frame, touch = page.locator("#frame").bounding_box(), page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", apart), ("touchMove", to), ("touchEnd", None)):
        ends = (x - gap / 2, x + gap / 2) if gap else ()
        points = [
            {"x": frame["x"] + at * frame["width"], "y": frame["y"] + y * frame["height"]}
            for at in ends
        ]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_scene_is_played_on_a_phone_with_the_actions_of_an_agent(page, tmp_path):
    source = Source(suite="scenes,rung=1,theme=study")
    page.set_viewport_size({"width": 390, "height": 800})
    with served(source, tmp_path, episodes=1, image_size=64) as url:
        page.goto(url)
        click(page, "Start")
        click(page, "Turn left: west wall, not seen, costs a step")
        press(page, "ArrowRight")
        expect(page.locator("#caption")).to_have_text("north wall")
        click(page, re.compile("Turn left: west wall, seen$"))
        place = page.locator(".spot").first.text_content()
        page.locator(".spot").first.tap()
        expect(page.locator("#caption")).to_have_text(place)
        expect(page.locator("#message")).to_have_text(f"You inspect the {place}.")
        pinch(page, 0.5, 0.25, 0.1, 0.4)
        expect(page.locator("#caption")).to_have_text(f"{place}, zoomed")
        pinch(page, 0.5, 0.5, 0.4, 0.1)
        expect(page.locator("#caption")).to_have_text(place)
        press(page, "Escape")
        expect(page.locator("#caption")).to_have_text("west wall")
        expect(page.locator("#message")).to_have_text("As you last saw it.")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        press(page, *source.open()[0].exit.solution.answer, "Enter")
        expect(page.get_by_role("heading", name="Correct")).to_be_focused()
        assert not re.search(r"scene\d", page.locator("#room").text_content())
    turned, clicked, zoomed, _ = (step.action.split() for step in logged(tmp_path)[0].steps)
    assert (turned, clicked[0], zoomed[0]) == (["inspect", "scene4"], "click", "zoom")
    assert [float(at) for at in zoomed[1:]] == pytest.approx([375, 125, 625, 375], abs=5)


def test_the_chosen_lock_stays_and_neither_slips_nor_a_restart_cost_anything(page, tmp_path):
    room = {
        "views": {"scene2": {"label": "safe"}, "scene3": {"label": "chest"}},
        "locks": [
            {**QUESTION, "name": "chest", "view": "scene3"},
            {**QUESTION, "name": "safe", "view": "scene2", "answer": "0420", "attempts": 3},
        ],
    }
    source, out = write_levels(tmp_path / "levels", room), tmp_path / "run"
    with served(source, out) as url:
        page.goto(url)
        click(page, "Start")
        for place in ("chest", "safe"):
            click(page.locator("#scenes"), re.compile(place))
        press(page, *["ArrowRight"] * 4)
        expect(page.locator("#caption")).to_have_text("chest")
        press(page, *"O420", "Enter")
        expect(page.locator(".warning")).to_contain_text("This keypad has no letter O.")
        field = page.get_by_label("Answer for the safe")
        field.fill("1111")
        page.evaluate(LOSE_A_REPLY)
        press(page, "Enter")
        expect(page.locator("#toast")).to_contain_text("The reply was lost")
        expect(field).to_have_value("")
        field.fill("11-11")
        press(page, "Enter", "Enter")
        expect(page.locator(".warning")).to_contain_text("tried that already")
        field.fill("04")
        click(page.locator("#scenes"), re.compile("chest"))
        at_last_move = json.loads((out / "playing.json").read_text())["seconds"]
    assert json.loads((out / "playing.json").read_text())["seconds"] > at_last_move
    with served(source, out, port=urlsplit(url).port):
        press(page, *"20", "Enter")
        expect(page.get_by_role("heading", name="You escaped!")).to_be_focused()
    with served(source, out, port=urlsplit(url).port):
        click(page, "Finish")
        expect(page.locator("#lobby")).to_contain_text("That was the last room")
    assert [(one.lock, one.reply) for one in logged(out)[0].attempts] == [
        ("safe", "1111"),
        ("safe", "0420"),
    ]


def test_people_get_their_own_words_and_keys(page, tmp_path):
    keyed = {
        "task": "prop_usage",
        "question": "Where is the pot used? Start in scene2. Reply between <ans> and </ans>.",
        "keys": [["scene3"], ["fire"], ["pot"]],
        "views": {"scene2": {"label": "desk"}, "scene3": {"label": "hearth"}},
    }
    source = write_levels(
        tmp_path / "levels",
        keyed,
        {**QUESTION, "answer": "#42*"},
        {"task": "sequence", "question": "In which order?", "answer": "BDAC"},
        {"task": "choice", "question": "Which?", "options": ["cat", "dog"], "answer": "dog"},
    )
    with served(source, tmp_path / "run") as url:
        page.goto(url)
        click(page, "Start")
        expect(page.locator("#asked")).to_have_text("Where is the pot used? Start in the desk.")
        expect(page.locator("#panel")).to_contain_text("For full marks, name three things")
        page.locator("textarea").fill("The fire in the hearth")
        press(page, "Enter")
        for words in ("0.67", "names the hearth, fire and pot.", "You left out pot."):
            expect(page.locator(".ending")).to_contain_text(words)
        for code, keys in (("#42*", "123456789*0#←"), ("BDAC", "ABCD←")):
            click(page, "Next room")
            expect(page.locator(".key")).to_have_text([*keys])
            for key in [*code, "Submit"]:
                click(page, key)
        click(page, "Next room")
        press(page, "a", "b", "Enter")
        click(page, "Finish")
        expect(page.locator(".result b")).to_have_text("Score 91.7%")
    replies = [episode.attempts[0].reply for episode in logged(tmp_path / "run")]
    assert replies[1:] == ["#42*", "BDAC", "B"]


def test_a_booklet_shows_how_to_read_it_on_a_phone(page, tmp_path):
    room = {
        "views": {"scene3": {"label": "booklet page 1", "needs": "booklet"}},
        "locks": [{**QUESTION, "name": "door"}],
        "items": [{"name": "booklet", "view": "scene1"}],
    }
    source = write_levels(tmp_path / "levels", room)
    for spare in ("open.png", "icon.png"):
        (tmp_path / "levels" / "level0" / spare).unlink()
    page.set_viewport_size({"width": 390, "height": 800})
    with served(source, tmp_path / "run") as url:
        page.goto(url)
        click(page, "Start")
        click(page, "Take booklet")
        expect(page.locator("#message")).to_contain_text("Now you can look at: booklet page 1.")
        expect(page.locator("#reading button")).to_be_in_viewport(ratio=1)
        click(page, re.compile("Open booklet page 1"))
        expect(page.locator("#caption")).to_have_text("booklet page 1")
        for shown in ("#stage", "#reading [aria-current]"):
            expect(page.locator(shown)).to_be_in_viewport(ratio=0.98)


def test_a_person_is_rated_as_a_model_is(page, tmp_path, capsys):
    suite = "scenes,theme=study,mechanism=written_code"
    with served(Source(suite=suite), tmp_path, episodes=2, rated=True) as url:
        page.goto(url)
        click(page, "Start")
        press(page, *Source(suite=f"{suite},rung=1").open()[0].exit.solution.answer, "Enter")
        click(page, "Next room")
        expect(page.locator("#progress")).to_have_text("Room 2 of 2")
        click(page.get_by_role("banner"), "Give up")
        click(page.get_by_role("dialog"), "Give up")
        click(page, "Finish")
        rating = rating_of(logged(tmp_path))
        expect(page.locator(".result b").first).to_have_text(f"Rating: {rating.value_text()}")
    assert [(rung.rooms, rung.solved) for rung in rating.rungs if rung.rooms] == [(1, 1), (1, 0)]
    flags = ["--suite", suite, "--episodes", "2", "--image-size", "64", "--port", "0"]
    assert main(["play", "--rate", *flags, "--out", str(tmp_path)]) == 0
    assert str(rating) in capsys.readouterr().out
    assert (tmp_path / "rating.png").is_file()


def test_clicks_take_things_work_buttons_and_choose_locks(page, tmp_path):
    left, right = [0.1, 0.3, 0.4, 0.7], [0.6, 0.3, 0.9, 0.7]
    opened = {"after": "handle", "image": "open.png", "targets": {"key": left}}
    room = {
        "pointing": True,
        "views": {
            "scene1": {"places": {"scene2": left}, "targets": {"door": right}},
            "scene2": {
                "label": "desk",
                "places": {"scene3": left},
                "targets": {"safe": right},
            },
            "scene3": {
                "label": "drawer",
                "via": "scene2",
                "targets": {"handle": right},
                "changes": [opened],
            },
        },
        "buttons": [{"name": "handle", "view": "scene3"}],
        "items": [{"name": "key", "view": "scene3", "needs": "handle", "icon": "icon.png"}],
        "locks": [
            {**QUESTION, "name": "safe", "view": "scene2"},
            {"name": "door", "item": "key", "needs": "safe"},
        ],
    }
    picture = page.locator("#spots")
    with served(write_levels(tmp_path / "levels", room), tmp_path / "run") as url:
        page.goto(url)
        click(page, "Start")
        click(picture, "door")
        expect(page.locator("#toast")).to_have_text("The door does not respond yet.")
        for name in ("desk, not seen", "drawer, not seen", "Press handle"):
            click(picture, re.compile(name))
        press(page, "+", "ArrowLeft", "Enter")
        click(picture, "Take key")
        expect(page.locator("#caption")).to_have_text("drawer, zoomed")
        expect(page.locator(".spot")).to_have_count(0)
        press(page, "Escape", "Escape")
        click(picture, "Try the safe")
        expect(page.get_by_label("Answer for the safe")).to_be_in_viewport()
        press(page, *"907153", "Enter")
        click(page, "Step back")
        click(page.locator("#inventory"), "key")
        click(picture, "Use the key on the door")
        expect(page.get_by_role("heading", name="You escaped!")).to_be_focused()
    verbs = [step.action.split()[0] for step in logged(tmp_path / "run")[0].steps]
    assert verbs == ["click", "click", "click", "zoom", "click", "enter", "use"]
