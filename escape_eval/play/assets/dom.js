export const byId = (id) => document.getElementById(id);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// Control codes would be invisible, and direction marks would reorder the words around them.
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const shown = (text) => String(text).replace(CONTROLS, "\ufffd");
const absent = (value) => value === null || value === undefined || value === false;

// Text reaches the page only through here, as text nodes and never as markup.
export function put(node, ...children) {
  const kept = children.flat(Infinity).filter((child) => !absent(child) && child !== "");
  node.replaceChildren(...kept.map((child) => (child instanceof Node ? child : shown(child))));
  return node;
}

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (!absent(value)) node.setAttribute(name, value);
  }
  return put(node, children);
}

// The key finds the button again once the page is redrawn.
export const button = (key, onclick, attributes, ...children) =>
  el("button", { type: "button", "data-key": key, onclick, ...attributes }, children);
export const chip = (kind, text) => el("span", { class: "chip", "data-kind": kind }, text);
export const picture = (key) => el("img", { src: `/pictures/${key}`, alt: "" });
export const icon = (item) => (item.icon ? picture(item.icon) : el("i", { "aria-hidden": "true" }, [...item.name][0]));

export function focusKey(key, options) {
  const node = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  node?.focus(options);
  return Boolean(node);
}

export const speak = (text) => put(byId("spoken"), el("span", {}, text));

let toastTimer;
export function toast(text) {
  put(byId("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(byId("toast")), 6000);
}
