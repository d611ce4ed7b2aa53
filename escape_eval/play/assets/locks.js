// The panel in which a lock is opened: a keypad, choices, free text, or an item.
import { button, chip, count, el } from "./dom.js";
import { use } from "./stage.js";
import { act, change, draft, game, room, scene, setDraft, title, ui } from "./store.js";

const MAX_TEXT = 10000;
const KEYED = ["prop_collection", "prop_usage", "password_clue"];
// This tells a model how to write its choice. A person has buttons.
const FOR_MODELS = / Give the letter of your option between <ans> and <\/ans>\.$/;
const LIST_ITEM = / (?=\(\d\) |Page \d: )/g;

export function lockPanel() {
  const { whole, goal, locks, waiting, opened } = room();
  const lock = locks.find((each) => each.name === ui.lock);
  const heading = el("h2", { id: "panel-title" }, whole ? "Locks" : "Question");
  if (!whole) return [heading, lock && opener(lock)];
  const tab = ({ name }) => {
    const attributes = { "aria-pressed": String(name === ui.lock) };
    return button(`lock ${name}`, () => change({ lock: name }), attributes, name);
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
  const text = question?.text.replace(FOR_MODELS, "").replace(LIST_ITEM, "\n");
  const entries = room().journal.filter((entry) => !room().whole || entry.lock === lock.name);
  const tried = entries.filter((entry) => entry.kind === "wrong").map((entry) => entry.reply);
  const hints = entries.filter((entry) => entry.kind === "hint");
  const hint = () => act("hint", room().whole ? lock.name : "");
  const offered = game.state.hints && lock.hints_left !== 0;
  const elsewhere = room().whole && lock.view !== ui.looking && scene(lock.view);
  return [
    el("p", { id: "asked", class: "asked" }, text ?? `The ${lock.name} takes an item.`),
    question ? answerForm(lock) : itemChoices(lock),
    elsewhere && el("p", { class: "note" }, `This lock is in another scene: ${title(elsewhere)}.`),
    el(
      "div",
      { class: "aside" },
      question && chip(lock.attempts_left > 1 ? "" : "hint", `${count(lock.attempts_left, "attempt")} left`),
      offered && button("hint", hint, { class: "quiet" }, "Hint (1 step)"),
    ),
    tried.length > 0 && el("p", { class: "note" }, `Tried: ${tried.join(", ")}`),
    hints.map((entry) => el("p", { class: "hint" }, entry.text)),
  ];
}

function itemChoices(lock) {
  const choice = ({ name }) =>
    button(`use ${name}`, () => use(name, lock.name), { "data-answer": "" }, `Use ${name}`);
  const items = room().inventory;
  if (!items.length) return el("p", { class: "note" }, "You carry nothing.");
  return el("div", { class: "uses" }, items.map(choice));
}

function answerForm(lock) {
  const { task, options, alphabet, length } = lock.question;
  const labels = task === "true_false" ? ["true", "false"] : options;
  const coded = !labels.length && !KEYED.includes(task);
  const warning = el("p", { class: "warning", role: "alert" });
  let warned = null;

  const onsubmit = (event) => {
    event.preventDefault();
    const reply = draft(lock.name).trim();
    const symbols = [...reply.replace(/[\s,.-]/g, "")].length;
    if (!reply) warning.textContent = labels.length ? "Choose an answer first." : "Type an answer first.";
    else if (coded && length && symbols !== length && warned !== reply) {
      // A slip of the finger should not cost an attempt, but the player has the last word.
      warning.textContent = `This takes ${count(length, "symbol")}. Submit again to try it anyway.`;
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
  const { alphabet, length } = lock.question;
  const field = el(coded ? "input" : "textarea", {
    class: coded && alphabet ? "display" : null,
    rows: !coded && 4,
    maxlength: MAX_TEXT,
    spellcheck: "false",
    placeholder: coded && alphabet ? "·".repeat(Math.min(length ?? 0, 20)) : "Your answer",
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
  const { alphabet, length } = lock.question;
  const edit = (symbols) => {
    field.value = symbols.join("");
    typed(field.value);
  };
  const press = (symbol) => edit([...field.value, symbol].slice(0, length ?? MAX_TEXT));
  // Keyboard users type into the display, so Tab passes over the keys.
  const key = (name, face, click) =>
    button(`key ${name}`, click, { class: "key", tabindex: -1, "aria-label": name }, face);
  const keys = [...alphabet].map((symbol) => key(symbol, symbol, () => press(symbol)));
  const erase = key("Erase", "←", () => edit([...field.value].slice(0, -1)));
  const digits = alphabet === "0123456789";
  const attributes = { class: digits ? "keypad digits" : "keypad", role: "group", "aria-label": "Keypad" };
  // The caret stays in the display, so that clicking and typing mix and Enter submits.
  attributes.onmousedown = (event) => {
    event.preventDefault();
    if (matchMedia("(pointer: fine)").matches) field.focus({ preventScroll: true });
  };
  if (digits) return el("div", attributes, keys.slice(1), erase, keys[0], submit);
  return [el("div", attributes, keys, erase), submit];
}
