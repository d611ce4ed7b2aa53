// The game is on the server. This tab owns only what it looks at, holds and has typed.
import { byId, speak, toast } from "./dom.js";

export const game = { state: null, redraw: () => {} };
export const ui = { key: null, looking: null, close: false, lock: null, held: null, drafts: [] };

export const room = () => game.state.room;
export const playing = () => Boolean(game.state?.room) && !game.state.ending;
export const scene = (name) => room().scenes.find((each) => each.name === name);
// The zoomed picture, if this tab shows that and not a whole scene.
export const closeUp = () => (ui.close && ui.looking === room().view && room().zoomed) || null;
export const title = (place) => (place.label ? `${place.label} (${place.name})` : place.name);
export const draft = (lock) => new Map(ui.drafts).get(lock) ?? "";

export function setDraft(lock, text) {
  ui.drafts = [...new Map(ui.drafts).set(lock, text)];
}

export function change(fields) {
  Object.assign(ui, fields);
  game.redraw();
}

// Free: it shows a picture that the player was already given.
export function recall(name) {
  change(facing(name));
  speak(`Looking at ${title(scene(name))}.`);
}

function facing(name) {
  const here = room().locks.find((lock) => lock.view === name);
  const atMain = name === room().scenes[0].name;
  return { looking: name, close: false, lock: here && !(atMain && ui.lock) ? here.name : ui.lock };
}

function adopt(state) {
  const before = game.state?.room;
  game.state = state;
  if (state.room) {
    const { key, view, locks, inventory, journal } = state.room;
    if (ui.key !== key) Object.assign(ui, { key, looking: view, lock: null, held: null, drafts: [] });
    const last = before?.key === key && journal.length > before.journal.length && journal.at(-1);
    if (last?.kind === "inspect") Object.assign(ui, facing(view));
    if (last?.kind === "zoom") Object.assign(ui, { looking: view, close: true });
    if (!scene(ui.looking)?.picture) ui.looking = view;
    if (!locks.some((lock) => lock.name === ui.lock)) ui.lock = locks[0]?.name ?? null;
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
    if (response.ok) return content;
    toast(content.detail);
  } catch {
    toast("The game does not answer. See its terminal: the same command resumes this room.");
  }
  return null;
}

export async function refresh() {
  const asked = changes;
  const state = await ask("/api/state");
  // A move made in the meantime has a newer state than this one.
  if (state && asked === changes && !busy && state.turn !== game.state?.turn) adopt(state);
}

async function send(path, body, accepted = () => {}) {
  if (busy) return false;
  busy = true;
  changes += 1;
  document.body.setAttribute("data-busy", "");
  const state = await ask(path, { turn: game.state.turn, ...body });
  busy = false;
  if (state) {
    accepted();
    adopt(state);
    tabs.postMessage(null);
  } else await refresh();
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
  const found = [...items, ...locks.map((lock) => `Lock here: ${lock.name}.`)];
  const last = room().journal.at(-1);
  const news = room().whole && ["inspect", "opened"].includes(last.kind) ? found : [];
  return [last.text, ...news, `${byId("steps").textContent}.`].join(" ");
}

export async function next() {
  if ((await send("/api/next", {})) && playing()) {
    byId("stage").focus();
    speak(room().goal);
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
