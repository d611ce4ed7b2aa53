// The parts of one step: what was seen, what the model said, and what the rule made of it.

// The box of a zoom, or the point of a click.
function aimMark(aim) {
  const [left, top, right = left, bottom = top] = aim;
  const inset = [top, 1 - right, 1 - bottom, left].map((at) => `${100 * at}%`).join(" ");
  return el("i", { class: aim.length === 2 ? "aim point" : "aim", style: `inset:${inset}` });
}

function viewFigure(number, caption, missing, aim) {
  const blank = () => el("div", { class: "blank" }, missing ? `No picture: ${missing}.` : "No picture.");
  const image = picture(number, `The view ${caption[0]}`) ?? blank();
  return el("figure", { class: "view" }, el("div", { class: "framed" }, image, aim && aimMark(aim)), el("figcaption", {}, caption));
}

function belongings(step, replay) {
  if (!step.inventory) return null;
  const items = step.inventory.map(([name, icon]) => el("span", { class: "item" }, picture(icon, ""), name));
  const locks = replay.locks.map(({ name }) =>
    step.opened.includes(name) ? chip("correct", `${name}: open`) : chip("shut", `${name}: shut`));
  return [
    section("Inventory", el("div", { class: "items inventory" }, items.length ? items : el("small", {}, "empty"))),
    section("Locks", el("div", { class: "items locks" }, locks)),
  ];
}

// The scale is logarithmic, since p-values matter most where they are small.
function pChart(steps, now) {
  const points = steps.map((step, at) => ({ ...step, at })).filter((step) => present(step.p));
  if (!points.length) return null;
  const alpha = points.find((point) => present(point.alpha))?.alpha;
  const lowest = Math.max(1e-6, Math.min(alpha ?? 1, ...points.map((point) => point.p)) / 2);
  const [left, right, top, bottom] = [40, 510, 10, 92];
  const x = (at) => left + ((at + 0.5) * (right - left)) / steps.length;
  const y = (p) => top + ((bottom - top) * Math.log(Math.max(p, lowest))) / Math.log(lowest);
  const across = (p, kind) => svg("line", { class: kind, x1: left, x2: right, y1: y(p), y2: y(p) });
  const line = (shown, kind) =>
    svg("polyline", { class: kind, points: shown.map((point) => `${x(point.at)},${y(point.p)}`).join(" ") });
  const values = points.map((point) => `step ${point.at + 1}: ${point.p.toPrecision(2)}`).join(", ");
  const every = Math.ceil(steps.length / 20);
  return svg("svg", { class: "p-chart", viewBox: "0 0 520 110", role: "img", "aria-label": `p-values. ${values}` },
    [1, 0.1, 0.01, 0.001, 0.0001].filter((p) => p >= lowest).map((p) => [
      across(p, "rule"), svg("text", { x: left - 6, y: y(p) + 4, "text-anchor": "end" }, p)]),
    alpha && [
      svg("rect", { class: "zone", x: left, y: y(alpha), width: right - left, height: bottom - y(alpha) }),
      across(alpha, "alpha"),
      svg("text", { class: "alpha", x: left + 5, y: Math.min(y(alpha) + 13, bottom - 3) }, `alpha = ${alpha}`),
    ],
    line(points, "later"),
    line(points.filter((point) => point.at <= now), null),
    points.map((point) => svg("circle", {
      cx: x(point.at), cy: y(point.p), r: point.at === now ? 7 : 4.5,
      class: point.at > now && "later", "data-kind": point.reason,
    }, svg("title", {}, `p = ${point.p.toPrecision(3)}`))),
    steps.map((_, at) => at % every === 0 && svg("text", { x: x(at), y: 107, "text-anchor": "middle" }, at + 1)),
  );
}

function replyRow(reply, candidate) {
  const folded = (summary, text) => el("details", {}, el("summary", {}, summary), el("pre", {}, text));
  const finish = { length: "cut off", refusal: "refused" }[reply.finish];
  const reading = "reading" in reply && (reply.reading === null
    ? chip("unparsed")
    : chip(reply.reading === candidate ? "agrees" : "differs", reply.reading, "The answer that was read"));
  const support = present(reply.support) && [
    el("span", { class: "support", style: `--share:${100 * reply.support}%`, title: "Support for the candidate" }),
    el("small", {}, reply.support.toFixed(2)),
  ];
  return el("div", { class: "reply" },
    folded(reply.prompt.slice(0, 200) || "(no prompt)", reply.prompt),
    reply.thinking && folded("Thinking", reply.thinking),
    el("pre", {}, reply.text || "(empty)"),
    el("div", { class: "reading" }, finish && chip("caution", finish), reading, support));
}

function callSection(call, step) {
  const rows = el("div", { class: "replies" }, call.replies.map((reply) => replyRow(reply, step.candidate?.[0])));
  const context = el("details", { class: "context" },
    el("summary", {}, `Context sent to ${call.model}`), el("pre", {}, call.context || "(none)"));
  const count = call.replies.length;
  return section(`${spaced(call.purpose)}${count > 1 ? `: ${count} replies` : ""}`, rows, context);
}

function turnRow(turn) {
  const finish = { length: "cut off", refusal: "refused" }[turn.finish];
  return el("div", { class: "turn", "data-role": turn.role },
    el("small", {}, turn.role, " ", finish && chip("caution", finish)),
    turn.thinking && el("details", {}, el("summary", {}, "Thinking"), el("pre", {}, turn.thinking)),
    (turn.text || !turn.calls?.length) && el("pre", {}, turn.text || "(empty)"),
    turn.calls?.map((call) => el("pre", { class: "tool-call" }, call)));
}

// The exchange that led to this step's action, under those before it.
function conversation(replay, at) {
  const exchanges = replay.steps.slice(0, at + 1).map((step) => step.turns).filter((turns) => turns.length);
  if (!exchanges.length) return null;
  const earlier = exchanges.slice(0, -1).flat();
  return section("Conversation", el("div", { class: "turns" },
    earlier.length > 0 && el("details", {}, el("summary", {}, `${earlier.length} earlier turns`),
      el("div", { class: "turns" }, earlier.map(turnRow))),
    exchanges.at(-1).map(turnRow)));
}

function ruleSection(replay, at) {
  const step = replay.steps[at];
  const decision = step.decision && el("p", { class: "call-out decision", "data-kind": step.reason ?? "waiting" }, step.decision);
  const chart = pChart(replay.steps, at);
  return (chart || decision) && section(chart ? "p-value by step" : "Stop rule", chart, decision);
}

function stepStage(replay, at) {
  const step = replay.steps[at];
  const [candidate, measure, confidence] = step.candidate ?? [];
  const result = step.invalid ? "caution" : { true: "correct", false: "wrong" }[step.right] ?? "action";
  const talk = conversation(replay, at);
  const asked = step.calls.length > 0 || Boolean(talk);
  const deeds = [
    section("Action", el("div", { class: "call-out action", "data-kind": result },
      el("pre", {}, step.action), el("small", {}, step.message))),
    belongings(step, replay),
  ];
  return [
    el("div", { class: "column" },
      viewFigure(step.picture, [step.view, step.label && ` (${step.label})`, step.zoom], replay.missing, step.aim),
      asked && [deeds, floorPlan(replay, at)]),
    el("div", { class: "column" },
      !asked && [deeds, floorPlan(replay, at)],
      ruleSection(replay, at),
      step.candidate && section("Candidate",
        el("span", { class: "candidate" }, candidate ?? "none could be read"), " ",
        measure && el("small", {}, `${measure} ${confidence.toFixed(3)}`)),
      step.notes.map((note) => el("p", { class: "call-out", "data-kind": "caution" }, note)),
      talk,
      step.calls.map((call) => callSection(call, step))),
  ];
}
