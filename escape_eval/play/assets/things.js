// What can be handled in a picture: items, buttons and locks.
import { button, byId, icon, speak, toast } from "./dom.js";
import { act, change, closeUp, inFront, playing, room, ui } from "./store.js";
import { aimedAt, main } from "./walk.js";

export const use = (item, lock) => act("use", item, lock, () => (ui.held = null));
export const choose = (lock) => change({ lock, pinned: true });

// What the place offers, by name.
function deeds(place) {
  const away = place.name !== room().view;
  const deed = (verb, words, name, face) => {
    const run = async () => {
      if (away && !(await act("inspect", place.name))) return;
      if (playing()) await act(verb, name);
    };
    return [name, { verb, face, run, words: `${words} ${name}${away ? " (2 steps)" : ""}` }];
  };
  return new Map([
    ...place.items.map((item) => deed("take", "Take", item.name, icon(item))),
    ...place.buttons.map((name) => deed("press", "Press", name, null)),
  ]);
}

export const pickups = (place) =>
  [...deeds(place)].map(([name, { verb, face, words, run }]) =>
    button(`${verb} ${name}`, run, { class: "pickup", "data-verb": verb }, face, words));

// Nothing is logged unless an item is used: an agent, too, names a lock without clicking it.
function atLock(name) {
  const lock = room().locks.find((each) => each.name === name);
  if (!lock) return room().waiting.includes(name) && { words: name, run: () => toast(`The ${name} does not respond yet.`) };
  if (ui.held && !lock.question) return { words: `Use the ${ui.held} on the ${name}`, run: () => use(ui.held, name) };
  const run = () => {
    choose(name);
    speak(byId("asked").textContent);
    byId("panel").scrollIntoView({ block: "nearest" });
    if (matchMedia("(pointer: fine)").matches) document.querySelector("[data-answer]")?.focus();
  };
  return { words: `Try the ${name}`, run };
}

// A picture from memory can show what has since been taken or opened.
export function thingsIn(place) {
  const offered = deeds(place);
  return (playing() ? (closeUp() ?? place).things : []).flatMap(([name, box]) => {
    const deed = offered.get(name) ?? atLock(name);
    const click = (event) => (deed.verb && inFront() ? act("click", aimedAt(box, event), name) : deed.run());
    return deed ? { name, box, words: deed.words, click } : [];
  });
}

// Where a level does not say where things lie, the whole picture stands for its lock or its one item.
export function wholeTarget(place) {
  const locks = room().locks.filter((lock) => lock.view === place.name && !lock.question);
  const lock = locks.find((each) => each.name === ui.lock) ?? locks[0];
  return playing() && ui.held && lock && !place.things.some(([name]) => name === lock.name) ? atLock(lock.name) : null;
}

export function reachForItem(event, place) {
  const buttons = byId("pickups").querySelectorAll('[data-verb="take"]');
  if (event.target.id !== "spots" || place === main() || place.things.length) return;
  if (buttons.length === 1) buttons[0].click();
  else buttons[0]?.focus({ focusVisible: true });
}
