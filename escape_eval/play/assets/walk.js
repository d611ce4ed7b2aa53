// Getting about: to a place, round to the next wall, and back.
import { byId, focusKey } from "./dom.js";
import { act, closeUp, inFront, playing, recall, room, scene, ui, walls } from "./store.js";
import { coordinates, pointOf } from "./zoom.js";

export const main = () => room().scenes[0];
export const costs = (place) => playing() && place.unseen;
export const atWall = () => walls().length > 1 && walls().includes(scene(ui.looking));
export const canStepBack = () => Boolean(closeUp()) || !(atWall() || ui.looking === main().name);

export async function visit(place, how) {
  if (costs(place)) await act("inspect", place.name);
  else if (place.picture) recall(place.name, how);
  // On a phone, the button that led here can be a screen away from the picture.
  byId("stage").scrollIntoView({ block: "nearest" });
}

// A key has no point of its own, so it clicks the middle of the box.
export const aimedAt = ([left, top, right, bottom], event) =>
  coordinates(event.detail ? pointOf(event) : [(left + right) / 2, (top + bottom) / 2]);

export function clickOn(place, box, event) {
  if (!costs(place) || !room().extent || !inFront()) return visit(place);
  return act("click", aimedAt(box, event), place.name);
}

export function back() {
  const from = ui.looking;
  if (!canStepBack()) return;
  if (closeUp()) return recall(from, { passing: true });
  const shows = (place) => place?.spots?.some(([name]) => name === from) && place.name !== from;
  const above = walls().length ? [scene(ui.wall), ...walls()] : room().scenes;
  recall((scene(scene(from).via) ?? above.find(shows) ?? scene(ui.wall) ?? main()).name, { passing: true });
  focusKey(`spot ${from}`) || focusKey(`scene ${from}`);
}

// At a wall, the next wall. Elsewhere, the next close-up that was seen.
export function neighbour(by) {
  const ring = atWall() ? walls() : room().scenes.filter((place) => place.picture && !walls().includes(place));
  return ring.at((ring.findIndex((place) => place.name === ui.looking) + by) % ring.length);
}

export function turn(by) {
  const place = neighbour(by);
  if (!place) return;
  if (atWall()) visit(place, { passing: true });
  else recall(place.name, { passing: true });
}
