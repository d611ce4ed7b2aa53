// Zooming: by dragging a box, by pinching, or by moving a box with the keys.
import { byId, speak } from "./dom.js";
import { act, closeUp, inFront, playing, room, ui } from "./store.js";

const LEAST_DRAG = 8;
const LEAST_PINCH = 1.2;
const SMALLEST = 1 / 16;
const WHEEL_REST_MS = 300;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
export const coordinates = (shares) => shares.map((at) => +(at * room().extent).toFixed(1)).join(" ");
export const inset = ([left, top, right, bottom]) =>
  [top, 1 - right, 1 - bottom, left].map((at) => `${at * 100}%`).join(" ");

export function pointOf({ clientX, clientY }) {
  const { x, y, width, height } = byId("frame").getBoundingClientRect();
  return [clamp((clientX - x) / width, 0, 1), clamp((clientY - y) / height, 0, 1)];
}

// A zoom is on what stands in front of the player, which a picture from memory does not.
export const mustReturn = () => !inFront();
export const canZoom = () => playing() && room().extent && !(closeUp() && !room().zooms_left);

function square([x, y], side) {
  const [left, top] = [x, y].map((at) => clamp(at - side / 2, 0, 1 - side));
  return [left, top, left + side, top + side];
}

function mark(box) {
  byId("drag").hidden = !box;
  if (box) byId("drag").style.inset = inset(box);
}

async function zoom(box) {
  mark(null);
  if (!canZoom() || (mustReturn() && !(await act("inspect", ui.looking)))) return;
  if (playing()) await act("zoom", coordinates(box));
}

// What two fingers have asked for: a box, "out", or nothing yet.
const pinched = (point, scale) =>
  scale >= LEAST_PINCH ? square(point, Math.max(SMALLEST, 1 / scale)) : scale <= 1 / LEAST_PINCH ? "out" : null;

export function watchGestures(stepBack) {
  const frame = byId("frame");
  const fingers = new Map();
  let wish = null;
  const show = (wanted) => {
    wish = wanted === "out" || canZoom() ? wanted : null;
    mark(wish !== "out" && wish);
  };
  const grant = () => {
    const wanted = wish;
    show(null);
    if (wanted === "out") stepBack();
    else if (wanted) zoom(wanted);
  };

  frame.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) fingers.clear();
    if (event.button !== 0 || !room().extent) return;
    fingers.set(event.pointerId, { from: pointOf(event), to: pointOf(event) });
    show(null);
  });
  addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    fingers.get(event.pointerId).to = pointOf(event);
    const [one, other] = fingers.values();
    if (other) {
      const apart = (when) => Math.hypot(one[when][0] - other[when][0], one[when][1] - other[when][1]);
      show(pinched(one.from.map((at, axis) => (at + other.from[axis]) / 2), apart("to") / apart("from")));
    } else {
      const [[x0, y0], [x1, y1]] = [one.from, one.to];
      const far = Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) * frame.clientWidth >= LEAST_DRAG;
      show(far ? [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)] : null);
    }
    // The click that ends a drag then goes to the frame, and not to a place under it.
    if (wish) frame.setPointerCapture(event.pointerId);
  });
  for (const [name, end] of [["pointerup", grant], ["pointercancel", () => show(null)]]) {
    addEventListener(name, (event) => {
      if (!fingers.has(event.pointerId)) return;
      fingers.clear();
      end();
    });
  }

  // A pinch on a touchpad arrives as the wheel, with Ctrl.
  let [scale, timer] = [1, null];
  const wheel = (event) => {
    if (!event.ctrlKey || !room().extent) return;
    event.preventDefault();
    scale *= Math.exp(-clamp(event.deltaY, -30, 30) / 100);
    show(pinched(pointOf(event), scale));
    clearTimeout(timer);
    timer = setTimeout(() => {
      scale = 1;
      grant();
    }, WHEEL_REST_MS);
  };
  frame.addEventListener("wheel", wheel, { passive: false });
}

let aim = null;

export function dropAim() {
  if (aim) mark(null);
  aim = null;
}

// "+" puts a box on the picture, which then has the keys. Tells whether it used this one.
export function aimByKey(key) {
  const closer = key === "+" || key === "=";
  if (!aim) {
    if (!closer || !canZoom()) return false;
    aim = square([0.5, 0.5], 0.5);
    byId("frame").scrollIntoView({ block: "nearest" });
    speak("Arrows move the box, plus and minus size it, Enter zooms.");
  } else if (closer || key === "-" || key in ARROWS) {
    const side = aim[2] - aim[0];
    const middle = (ARROWS[key] ?? [0, 0]).map((by, axis) => aim[axis] + (side * (1 + by)) / 2);
    aim = square(middle, clamp(side * (closer ? 0.5 : key === "-" ? 2 : 1), SMALLEST, 0.5));
  } else {
    const box = aim;
    if (key !== "Shift") dropAim();
    if (key === "Enter") zoom(box);
    return key === "Enter" || key === "Escape";
  }
  mark(aim);
  return true;
}
