// The panel in which a lock is opened: a keypad, choices, free text, or an item.
import { button, chip, count, el } from "./dom.js";
import { doubtAbout, symbolsOf, wasTried } from "./slips.js";
import { act, draft, game, room, scene, setDraft, title, ui, worded } from "./store.js";
import { choose, use } from "./things.js";

const MAX_TEXT = 10000;
const KEYED = ["prop_collection", "prop_usage", "password_clue"];
const FULL_MARKS =
  "For full marks, name three things: the scene, what you found there, and what it is for. " +
  "Repeat those that the question gives, and add no other guesses.";
const LIST_ITEM = / (?=\(\d\) |Page \d: )/g;

export function lockPanel() {
  const { whole, goal, locks, waiting, opened } = room();
  const lock = locks.find((each) => each.name === ui.lock);
  const heading = el("h2", { id: "panel-title" }, whole ? "Locks" : "Question");
  if (!whole) return [heading, lock && opener(lock)];
  const tab = ({ name }) => {
    const attributes = { "aria-pressed": String(name === ui.lock) };
    return button(`lock ${name}`, () => choose(name), attributes, name);
  };
  return [
    heading,
    el(
      "div",
      { class: "locks", role: "group", "aria-label": "Locks found" },
      locks.map(tab),
      waiting.map((name) => chip("", `${name}: does not respond yet`)),
      opened.map((name) => chip("opened", `${name}: open`)),
    ),
    lock ? opener(lock) : el("p", { class: "asked" }, goal, " ", el("small", {}, "Look around for a lock to try.")),
  ];
}

function opener(lock) {
  const { question } = lock;
  const text = question && worded(question.text).replace(LIST_ITEM, "\n");
  const entries = room().journal.filter((entry) => !room().whole || entry.lock === lock.name);
  const tried = entries.filter((entry) => entry.kind === "wrong").map((entry) => entry.reply);
  const hints = entries.filter((entry) => entry.kind === "hint");
  const hint = () => act("hint", room().whole ? lock.name : "");
  const offered = game.state.hints && lock.hints_left !== 0;
  const elsewhere = room().whole && lock.view !== ui.looking && scene(lock.view);
  const here = elsewhere && room().locks.find((other) => other.view === ui.looking && other.question);
  return [
    el("p", { id: "asked", class: "asked" }, text ?? `The ${lock.name} takes an item.`),
    KEYED.includes(question?.task) && el("p", { class: "note" }, FULL_MARKS),
    question ? answerForm(lock, tried) : itemChoices(lock),
    elsewhere && el("p", { class: "note" }, `This is for the ${lock.name}, in another scene: ${title(elsewhere)}.`),
    here && button("here", () => choose(here.name), { class: "quiet" }, `Switch to the ${here.name}, which is here`),
    el(
      "div",
      { class: "aside" },
      question && chip(lock.attempts_left > 1 ? "" : "hint", `${count(lock.attempts_left, "attempt")} left`),
      offered && button("hint", hint, { class: "quiet" }, "Hint (1 step)"),
    ),
    tried.length > 0 && el("p", { class: "note" }, `Tried: ${tried.join(", ")}`),
    hints.map((entry) => el("p", { class: "hint" }, worded(entry.text))),
  ];
}

function itemChoices(lock) {
  const choice = ({ name }) =>
    button(`use ${name}`, () => use(name, lock.name), { "data-answer": "" }, `Use ${name}`);
  const items = room().inventory;
  if (!items.length) return el("p", { class: "note" }, "You carry nothing.");
  return el("div", { class: "uses" }, items.map(choice));
}

function answerForm(lock, tried) {
  const { task, options, alphabet } = lock.question;
  const labels = task === "true_false" ? ["true", "false"] : options;
  const coded = !labels.length && !KEYED.includes(task);
  const warning = el("p", { class: "warning", role: "alert" });
  let warned = null;

  const onsubmit = (event) => {
    event.preventDefault();
    const reply = draft(lock.name).trim();
    const doubt = coded && doubtAbout(reply, lock);
    if (!reply) warning.textContent = labels.length ? "Choose an answer first." : "Type an answer first.";
    else if (wasTried(reply, tried)) warning.textContent = "You have tried that already, and it was wrong.";
    else if (doubt && warned !== reply) {
      warning.textContent = `${doubt} Submit again to try it anyway.`;
      warned = reply;
    } else {
      const [verb, target] = room().whole ? ["enter", lock.name] : ["answer", ""];
      act(verb, reply, target, () => setDraft(lock.name, ""));
    }
  };
  const submit = el("button", { class: "primary", "data-key": "submit" }, "Submit");
  const typed = (text) => {
    setDraft(lock.name, text);
    warning.textContent = "";
  };
  const field = labels.length ? choices(lock, labels, typed) : textField(lock, coded, typed);
  const keys = coded && alphabet ? keypad(lock, field, typed, submit) : submit;
  return el("form", { onsubmit, autocomplete: "off" }, field, keys, warning);
}

function choices(lock, labels, typed) {
  const choice = (label) => {
    const radio = el("input", {
      type: "radio",
      name: "choice",
      value: label,
      checked: draft(lock.name) === label && "",
      "data-key": `choice ${label}`,
      "data-answer": "",
      onchange: () => typed(label),
    });
    return el("label", {}, radio, el("span", {}, label));
  };
  const attributes = { class: "choices", role: "radiogroup", "aria-labelledby": "asked" };
  return el("div", attributes, labels.map(choice));
}

function textField(lock, coded, typed) {
  const { alphabet } = lock.question;
  const field = el(coded ? "input" : "textarea", {
    class: coded && alphabet ? "display" : null,
    rows: !coded && 4,
    maxlength: MAX_TEXT,
    spellcheck: "false",
    placeholder: coded && alphabet ? "·".repeat(Math.min(lock.keypad.places ?? 0, 20)) : "Your answer",
    "aria-label": room().whole ? `Answer for the ${lock.name}` : "Your answer",
    "aria-describedby": "asked",
    "data-key": "answer",
    "data-answer": "",
    oninput: () => typed(field.value),
    onkeydown: (event) => {
      if (coded || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      field.form.requestSubmit();
    },
  });
  field.value = draft(lock.name);
  return field;
}

function keypad(lock, field, typed, submit) {
  const { length } = lock.question;
  const edit = (symbols) => {
    field.value = symbols.join("");
    typed(field.value);
  };
  const press = (symbol) => {
    const over = length && symbolsOf(field.value + symbol).length > length;
    if (!over || !/[\p{L}\p{N}]/u.test(symbol)) edit([...field.value, symbol]);
  };
  // Keyboard users type into the display, so Tab passes over the keys.
  const key = (name, face, click) =>
    button(`key ${name}`, click, { class: "key", tabindex: -1, "aria-label": name }, face);
  const keys = [...lock.keypad.keys].map((symbol) => key(symbol, symbol, () => press(symbol)));
  const erase = key("Erase", "←", () => edit([...field.value].slice(0, -1)));
  const digits = /^[#*]*0123456789[#*]*$/.test(lock.keypad.keys);
  const attributes = { class: digits ? "keypad digits" : "keypad", role: "group", "aria-label": "Keypad" };
  // The caret stays in the display, so that clicking and typing mix and Enter submits.
  attributes.onmousedown = (event) => {
    event.preventDefault();
    if (matchMedia("(pointer: fine)").matches) field.focus({ preventScroll: true });
  };
  if (!digits) return [el("div", attributes, keys, erase), submit];
  const row = (faces) => [...faces].map((face) => keys.find((each) => each.textContent === face));
  const telephone = keys.length === 12;
  if (!telephone) return el("div", attributes, row("123456789"), erase, row("0"), submit, row("*#"));
  return el("div", attributes, row("123456789*0#"), erase, submit);
}

// A key that is pressed outside any field begins the answer, or chooses the option that it starts.
export function typeAnswer(event) {
  const fields = [...document.querySelectorAll("#panel form [data-answer]")];
  if (fields[0]?.type !== "radio") {
    fields[0]?.focus();
    return fields[0]?.setSelectionRange(MAX_TEXT, MAX_TEXT);
  }
  const fitting = fields.filter((radio) => radio.value.toLowerCase().startsWith(event.key.toLowerCase()));
  const radio = fitting[(fitting.findIndex((each) => each.checked) + 1) % fitting.length];
  event.preventDefault();
  radio?.focus();
  radio?.click();
}
