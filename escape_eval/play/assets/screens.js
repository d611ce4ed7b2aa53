// What is shown before a room, after it, and when the run is over.
import { button, byId, count, el } from "./dom.js";
import { game, next, room, worded } from "./store.js";

const HEADINGS = {
  correct: "Correct",
  wrong: "Not right",
  unparsed: "No answer could be read",
  abstained: "You gave up",
  timeout: "Out of steps",
};
const WHOLE_ROOM = { correct: "You escaped!", wrong: "Locked in", unparsed: "Locked in" };

const heading = (id, text) => el("h2", { id, tabindex: -1, "data-key": "heading" }, text);
const onward = (text) => button("next", next, { class: "primary" }, text);
const nextWords = () => (game.state.run.left ? "Next room" : "Finish");
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

const result = (figure, note) => el("p", { class: "result" }, el("b", {}, figure), el("small", {}, note));

function rating({ rating: [value, interval], left }) {
  const note = `The rung at which you solve half the rooms. 95% interval: ${interval}.`;
  return result(`Rating${left ? " so far" : ""}: ${value}`, note);
}

export function endPanel() {
  const { outcome, score, solution, why, way, level, steps, shortest, hints, seconds } = game.state.ending;
  const { whole } = room();
  const facts = [
    ["Steps", shortest ? `${steps} (shortest: ${shortest})` : steps],
    ["Time", clock(seconds)],
    game.state.hints && ["Hints", hints],
    !whole && ["Score", +score.toFixed(2)],
    solution && [whole ? "Exit's code" : "Solution", worded(solution)],
    ["Level", level],
  ];
  const rows = facts.filter(Boolean).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  return el(
    "div",
    { class: "ending", "data-kind": outcome === "correct" ? "opened" : "wrong" },
    heading("panel-title", (whole && WHOLE_ROOM[outcome]) || HEADINGS[outcome]),
    !whole && el("p", { class: "asked note" }, worded(room().goal)),
    el("dl", {}, rows),
    why && el("p", { class: "hint" }, worded(why)),
    way.length > 0 && el("details", {}, el("summary", {}, "How to solve it"), el("ol", {}, way.map((step) => el("li", {}, worded(step))))),
    onward(nextWords()),
  );
}

export function lobby() {
  const { run, ending } = game.state;
  const tally = `${run.correct} of ${count(run.finished, "room")} solved`;
  if (ending) {
    const cause = "The terminal names the cause. It counts in no score, and comes again when the run is resumed.";
    return [heading(null, "This room cannot be shown"), el("p", {}, cause), onward(nextWords())];
  }
  if (!run.left) {
    const advice = "Everything is saved. Close this page, and press Ctrl-C in the terminal.";
    const score = run.score !== null && result(`Score ${(100 * run.score).toFixed(1)}%`,
      run.rating ? "Rooms got harder as you solved them, so compare ratings, not scores." : "The mean of your rooms' scores, which leads the tables of escape compare.");
    return [heading(null, "That was the last room"), el("p", { class: "tally" }, tally), run.rating && rating(run), score, el("p", {}, advice)];
  }
  const rules = byId("rules").cloneNode(true);
  rules.removeAttribute("id");
  return [
    heading(null, run.finished ? "Welcome back" : "Can you get out?"),
    el("p", { class: "tally" }, run.finished > 0 && `${tally}, `, `${count(run.left, "room")} to play`),
    run.rating && rating(run),
    rules,
    onward(run.finished ? "Continue" : "Start"),
  ];
}
