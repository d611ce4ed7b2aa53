// The game is on the server. This tab owns only what it looks at, holds and has typed.
import { byId, speak, toast } from "./dom.js";
import { forPeople, titleAmong } from "./words.js";

export const game = { state: null, redraw: () => {} };
// `pinned`: the player chose the lock. `recalled`: the picture is not that of the last move.
const FRESH = { close: false, recalled: false, wall: null, lock: null, pinned: false, held: null, drafts: [] };
export const ui = { key: null, looking: null, ...FRESH };
const SIDES = ["north", "east", "south", "west"];

export const room = () => game.state.room;
export const playing = () => Boolean(game.state?.room) && !game.state.ending;
export const scene = (name) => room().scenes.find((each) => each.name === name);
// The zoomed picture, if this tab shows that and not a whole scene.
export const closeUp = () => (ui.close && ui.looking === room().view && room().zoomed) || null;
// Whether the picture on show is the one in front of the player, at which zooms and clicks aim.
export const inFront = () => ui.looking === room().view && Boolean(closeUp()) === Boolean(room().zoomed);
export const title = (place) => titleAmong(place, room().scenes);
export const worded = (text) => forPeople(text, room().scenes);
// Clockwise.
export const walls = () => SIDES.flatMap((side) => room().scenes.find(({ label }) => label === `${side} wall`) ?? []);
export const draft = (lock) => new Map(ui.drafts).get(lock) ?? "";

export function setDraft(lock, text) {
  ui.drafts = [...new Map(ui.drafts).set(lock, text)];
  if (text) ui.pinned = true;
}

export function change(fields) {
  Object.assign(ui, fields);
  game.redraw();
}

// Free: it shows a picture that the player was already given.
export function recall(name, { passing = false } = {}) {
  change({ ...facing(name, passing), recalled: true });
  speak(`Looking at ${title(scene(name))}.`);
}

// Going to a lock chooses it, unless the player has chosen one. Passing it never does.
function facing(name, passing) {
  const here = room().locks.find((lock) => lock.view === name);
  const stays = passing || ui.pinned || name === room().scenes[0].name;
  const wall = walls().includes(scene(name)) ? name : ui.wall;
  return { looking: name, close: false, wall, lock: here && !stays ? here.name : ui.lock };
}

function follow(entry) {
  const { view } = room();
  ui.recalled = false;
  if (["inspect", "click"].includes(entry.kind)) Object.assign(ui, facing(view, walls().includes(scene(view))));
  if (entry.kind === "zoom") Object.assign(ui, { looking: view, close: true });
  // Also when the reply to it was lost, so that Enter does not send it again.
  if (entry.reply === draft(entry.lock).trim()) setDraft(entry.lock, "");
}

function adopt(state) {
  const before = game.state?.room;
  game.state = state;
  if (state.room) {
    const { key, view, zoomed, locks, inventory, journal } = state.room;
    if (ui.key !== key) Object.assign(ui, FRESH, { key, looking: view, close: Boolean(zoomed) });
    if (before?.key === key) journal.slice(before.journal.length).forEach(follow);
    else ui.recalled ||= !inFront();
    if (!scene(ui.looking)?.picture) ui.looking = view;
    if (!locks.some((lock) => lock.name === ui.lock)) Object.assign(ui, { lock: locks[0]?.name ?? null, pinned: false });
    if (!inventory.some((item) => item.name === ui.held)) ui.held = null;
  }
  game.redraw();
}

const tabs = new BroadcastChannel("escape-play");
let busy = false;
let changes = 0;

async function ask(path, body) {
  const headers = { "Content-Type": "application/json" };
  const sending = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  try {
    const response = await fetch(path, sending);
    const content = await response.json();
    if (response.ok) return { state: content };
    toast(content.detail);
    return { refused: true };
  } catch {
    toast("The game does not answer. See its terminal: the same command resumes this room.");
    return {};
  }
}

export async function refresh() {
  const asked = changes;
  const { state } = await ask("/api/state");
  // A move made in the meantime has a newer state than this one.
  if (state && asked === changes && !busy && JSON.stringify(state) !== JSON.stringify(game.state)) adopt(state);
}

async function send(path, body, accepted = () => {}) {
  if (busy) return false;
  busy = true;
  changes += 1;
  document.body.setAttribute("data-busy", "");
  const { turn } = game.state;
  const { state, refused } = await ask(path, { turn, ...body });
  busy = false;
  if (state) {
    accepted();
    adopt(state);
    tabs.postMessage(null);
  } else {
    await refresh();
    if (game.state.turn !== turn && !refused) toast("The reply was lost, but the page has caught up.");
  }
  document.body.removeAttribute("data-busy");
  return Boolean(state);
}

export async function act(verb, thing = "", target = "", accepted = undefined) {
  if (!(await send("/api/act", { move: { verb, thing, target } }, accepted))) return false;
  if (playing()) speak(report());
  return true;
}

function report() {
  const here = scene(room().view);
  const items = here.items.map((item) => `Item here: ${item.name}.`);
  const locks = room().locks.filter((lock) => lock.view === here.name);
  const found = [...items, ...here.buttons.map((name) => `Button here: ${name}.`), ...locks.map((lock) => `Lock here: ${lock.name}.`)];
  const last = room().journal.at(-1);
  const news = room().whole && ["inspect", "click", "opened", "press"].includes(last.kind) ? found : [];
  return [worded(last.text), ...news, `${byId("steps").textContent}.`].join(" ");
}

export async function next() {
  if ((await send("/api/next", {})) && playing()) {
    byId("stage").focus();
    speak(worded(room().goal));
  }
}

export function connect() {
  try {
    Object.assign(ui, JSON.parse(sessionStorage.getItem("ui")));
    addEventListener("pagehide", () => sessionStorage.setItem("ui", JSON.stringify(ui)));
  } catch {
    // With storage switched off, a reload forgets only what was half typed.
  }
  tabs.onmessage = refresh;
  addEventListener("focus", refresh);
  refresh();
}
