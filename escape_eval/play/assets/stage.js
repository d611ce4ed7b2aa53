// The picture, its hotspots, the list of scenes and the inventory.
import { button, byId, chip, el, icon, picture, put, speak } from "./dom.js";
import { act, change, closeUp, playing, room, scene, title, ui, worded } from "./store.js";
import { pickups, thingsIn, wholeTarget } from "./things.js";
import { atWall, back, canStepBack, clickOn, costs, main, neighbour, turn, visit } from "./walk.js";
import { inset, mustReturn } from "./zoom.js";

const SLOTS = 5;
const status = (place) => (!place.picture ? "not seen" : place.unseen ? "changed" : "seen");
const spoken = (place) => `${title(place)}, ${status(place)}${costs(place) ? ", costs a step" : ""}`;

export function drawStage() {
  const place = scene(ui.looking);
  drawScenes();
  put(
    byId("stage-bar"),
    canStepBack() && button("back", back, { "aria-label": "Step back" }, "← Step back"),
    el("h2", { id: "caption" }, title(place), closeUp() && ", zoomed"),
    lookAgain(place),
    zoomAdvice(),
  );
  const image = byId("picture");
  const source = `/pictures/${(closeUp() ?? place).picture}`;
  if (image.getAttribute("src") !== source) image.src = source;
  image.alt = `Picture of ${title(place)}`;
  put(byId("spots"), hotspots(place), itemTarget(place));
  put(byId("turns"), atWall() && !closeUp() && [-1, 1].map(turning));
  const last = ui.recalled ? { text: "As you last saw it." } : room().journal.at(-1);
  const revealed = playing() && last?.reveals?.length && ` Now you can look at: ${last.reveals.map(scene).map(title).join(", ")}.`;
  put(byId("message"), worded(last?.text ?? "You enter the room."), revealed || null).dataset.kind = last?.kind ?? "";
  put(byId("pickups"), playing() && pickups(place));
  drawInventory();
}

function drawScenes() {
  const list = byId("scenes");
  const moved = list.dataset.looking !== ui.looking;
  put(list, room().scenes.map(tile)).dataset.looking = ui.looking;
  if (!moved) return;
  const [all, one] = [list, list.querySelector("[aria-current]")].map((node) => node.getBoundingClientRect());
  const beyond = (start, end) => Math.min(0, one[start] - all[start]) + Math.max(0, one[end] - all[end]);
  list.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

function turning(by) {
  const wall = neighbour(by);
  const side = by < 0 ? "left" : "right";
  const attributes = { class: side, title: title(wall), "aria-label": `Turn ${side}: ${spoken(wall)}`, "data-status": status(wall) };
  return (playing() || wall.picture !== null) && button(`turn ${side}`, () => turn(by), attributes, by < 0 ? "‹" : "›");
}

function tile(place) {
  const attributes = {
    "aria-label": spoken(place),
    "aria-current": place.name === ui.looking && "true",
    "data-status": status(place),
    disabled: !playing() && !place.picture && "",
  };
  const face = place.picture ? picture(place.picture) : el("i", {}, "?");
  const words = el("span", {}, title(place));
  return el("li", {}, button(`scene ${place.name}`, () => visit(place), attributes, face, words));
}

function lookAgain(place) {
  if (!playing() || (place.name === room().view && (closeUp() || !place.unseen))) return null;
  if (!place.unseen && !room().whole) return chip("", "from memory");
  const words = place.unseen ? "It has changed. Look again" : "From memory. Go there";
  const attributes = { class: "quiet", "data-kind": place.unseen && "hint" };
  return button("again", () => act("inspect", place.name), attributes, `${words} (1 step)`);
}

function zoomAdvice() {
  if (!playing() || !room().extent) return null;
  const words = `${matchMedia("(pointer: coarse)").matches ? "Pinch" : "Drag"} to zoom (${mustReturn() ? "2 steps" : "1 step"})`;
  return chip("", closeUp() && !room().zooms_left ? "No closer zoom" : words);
}

function spotsOf(shown) {
  const told = (closeUp() ?? shown).spots;
  if (told) return told.map(([name, box]) => [scene(name), box]).filter(([place]) => place !== shown);
  const marked = shown === main() ? room().scenes.filter((place) => place.hotspot) : [];
  return marked.map((place) => [place, place.hotspot]);
}

function hotspots(shown) {
  const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);
  const places = spotsOf(shown).filter(([place]) => playing() || place.picture).map(([place, box]) => ({
    key: `spot ${place.name}`, box, words: title(place), click: (event) => clickOn(place, box, event),
    attributes: { "aria-label": spoken(place), "data-status": status(place) },
  }));
  const things = thingsIn(shown).map((thing) => ({ ...thing, key: `thing ${thing.name}`, attributes: { "data-thing": "" } }));
  // Tab goes from left to right, and a small object stays clickable in front of a large one.
  const spots = [...places, ...things].sort(({ box: a }, { box: b }) => a[0] - b[0] || a[1] - b[1]);
  return spots.map(({ key, box, words, click, attributes }) => {
    const spot = button(key, click, { class: box[3] < 0.9 ? "spot high" : "spot", ...attributes }, el("span", {}, words));
    spot.style.inset = inset(box);
    spot.style.zIndex = spots.filter((other) => area(other.box) >= area(box)).length;
    return spot;
  });
}

function itemTarget(place) {
  const target = wholeTarget(place);
  return target && button("target", target.run, { class: "target" }, el("span", {}, target.words));
}

function drawInventory() {
  byId("bag").hidden = !room().whole;
  const items = room().inventory;
  const free = Math.max(0, SLOTS - items.length);
  const empty = Array.from({ length: free }, () => el("li", { "aria-hidden": "true" }));
  put(byId("inventory"), items.map(slot), empty);
  const advice = ui.held ? "Now pick another item, or a lock." : "Pick an item to use or combine.";
  put(byId("bag-advice"), items.length ? advice : "Empty.");
  put(byId("reading"), items.filter((item) => item.opens.length).map(pages));
}

// Scenes that an item opens, such as a booklet's pages, are nowhere in the room.
function pages(item) {
  const page = (place) => {
    const attributes = { "aria-label": `Open ${spoken(place)}`, "aria-current": place.name === ui.looking && "true" };
    attributes.disabled = !playing() && !place.picture && "";
    return button(`page ${place.name}`, () => visit(place), attributes, title(place).replace(`${item.name} `, ""));
  };
  return el("p", {}, el("span", {}, `Look in the ${item.name}:`), item.opens.map(scene).map(page));
}

function slot(item) {
  const partner = ui.held !== item.name && ui.held;
  const click = () => {
    if (partner) return act("combine", partner, item.name, () => (ui.held = null));
    change({ held: ui.held ? null : item.name });
    speak(ui.held ? `Holding the ${ui.held}. Pick another item to combine them.` : "Put back.");
  };
  const attributes = {
    title: item.name,
    "aria-label": partner ? `Combine ${partner} with ${item.name}` : item.name,
    "aria-pressed": String(ui.held === item.name),
    disabled: !playing() && "",
  };
  const name = el("span", {}, item.name);
  return el("li", {}, button(`item ${item.name}`, click, attributes, icon(item), name));
}
