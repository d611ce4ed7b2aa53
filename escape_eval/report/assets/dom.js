"use strict";

const byId = (id) => document.getElementById(id);
const spaced = (name) => name.replaceAll("_", " ");
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const present = (value) => value !== null && value !== undefined && value !== false;

// Escape codes would be invisible, and direction marks would reorder the text around them.
const UNSEEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const visible = (text) =>
  String(text).replace(UNSEEN, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);

// All text reaches the page through here, as text nodes and never as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.addEventListener("click", value);
    else if (present(value)) node.setAttribute(name, value);
  }
  const kept = children.flat(Infinity).filter((child) => present(child) && child !== "");
  node.append(...kept.map((child) => (child instanceof Node ? child : visible(child))));
  return node;
}
const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const chip = (kind, text = spaced(kind), title = null) =>
  el("span", { class: "chip", "data-kind": kind, title }, text);
const section = (heading, ...children) => el("section", {}, el("h4", {}, heading), children);

const pageRead = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

// A block of the file is whole once the browser has read something after it.
async function block(id) {
  if (!byId(id)?.nextSibling) await pageRead;
  return byId(id).textContent;
}

async function unpack(id) {
  const bytes = Uint8Array.from(atob(await block(id)), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function picture(number, alt) {
  if (!present(number)) return null;
  const image = el("img", { alt });
  block(`picture-${number}`).then((data) => (image.src = `data:image/webp;base64,${data}`));
  return image;
}

let toastTimer;
function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 2000);
}
