// Zooming, by dragging a box over the picture or with the number keys.
import { byId } from "./dom.js";
import { act, closeUp, playing, room, ui } from "./store.js";

const LEAST_DRAG = 8;

export const inset = ([left, top, right, bottom]) =>
  [top, 1 - right, 1 - bottom, left].map((at) => `${at * 100}%`).join(" ");

// A zoom is on what stands in front of the player, which a picture from memory does not.
export const mustReturn = (name) => !closeUp() && (name !== room().view || Boolean(room().zoomed));

export const canZoom = () => playing() && room().extent && !(closeUp() && !room().zooms_left);

async function zoom(box) {
  if (mustReturn(ui.looking) && !(await act("inspect", ui.looking))) return;
  if (playing()) await act("zoom", box.map((at) => +(at * room().extent).toFixed(3)).join(" "));
}

// Nine overlapping halves of the picture, numbered as on a telephone.
export function zoomByKey(number) {
  const [left, top] = [((number - 1) % 3) / 4, Math.floor((number - 1) / 3) / 4];
  zoom([left, top, left + 0.5, top + 0.5]);
}

export function startDrag(start) {
  if (start.button !== 0 || !canZoom()) return;
  const [frame, mark] = [byId("frame").getBoundingClientRect(), byId("drag")];
  const share = (at, from, length) => Math.max(0, Math.min(1, (at - from) / length));
  const point = (event) => [share(event.clientX, frame.x, frame.width), share(event.clientY, frame.y, frame.height)];
  const listening = new AbortController();
  const on = (name, handle) => addEventListener(name, handle, { signal: listening.signal });
  let box = null;
  on("pointermove", (event) => {
    const [[x0, y0], [x1, y1]] = [point(start), point(event)];
    const far = Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) * frame.width >= LEAST_DRAG;
    box = far ? [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)] : null;
    mark.hidden = !box;
    if (!box) return;
    mark.style.inset = inset(box);
    // The click that ends a drag then goes to the frame, and not to a place under it.
    byId("frame").setPointerCapture(event.pointerId);
  });
  const end = () => {
    listening.abort();
    mark.hidden = true;
  };
  on("pointercancel", end);
  on("pointerup", () => {
    end();
    if (box) zoom(box);
  });
}
