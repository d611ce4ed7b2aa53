// One episode: its heading, a strip of its steps, and last of all the solution.

const PLAY_MS = 1600;

function lockSection(lock, several) {
  const attempts = lock.attempts.map((tried) =>
    el("div", { class: "call-out", "data-kind": tried.right ? "correct" : tried.parsed === null ? "unparsed" : "wrong" },
      el("pre", {}, tried.reply.trim() || "(empty)"),
      el("small", {}, tried.parsed === null ? "No answer could be read." : `Read as ${tried.parsed}: ${tried.right ? "right" : "not right"}.`)));
  const steps = lock.steps.map(([text, finding]) => el("li", {}, text, finding && chip(finding)));
  return el("div", { class: "column lock" },
    several && el("h3", {}, lock.name, " ", el("small", {}, lock.question)),
    section("Solution", el("div", { class: "call-out solution", "data-kind": "correct" }, el("pre", {}, lock.answer))),
    section("Given", attempts.length ? el("div", { class: "column" }, attempts) : el("small", {}, "nothing")),
    steps.length > 0 && section(lock.judge ? `Key steps, judged by ${lock.judge}` : "Key steps", el("ol", { class: "key-steps" }, steps)));
}

function solutionStage(replay, episode, index) {
  const several = replay.locks.length > 1;
  const clues = replay.locks.flatMap((lock) => (lock.clues ?? []).map((clue) =>
    viewFigure(clue.picture, [clue.view, clue.zoom, several && ` for the ${lock.name}`, " ", chip(clue.seen ? "found" : "missed", clue.status)], replay.missing)));
  const diagnoses = episode.flags.filter((flag) => Object.hasOwn(index.diagnoses, flag));
  const promise = index.runs[episode.run].promise;
  return [
    el("div", { class: "column" },
      section("Why it stopped", el("p", { class: "call-out stopped", "data-kind": episode.outcome }, replay.stopped,
        promise && el("small", {}, promise))),
      diagnoses.length > 0 && section("Diagnosis",
        diagnoses.map((name) => el("p", {}, chip("caution", spaced(name)), ` ${index.diagnoses[name]}.`))),
      clues.length > 0 && section("Views that settle it", el("div", { class: "clues" }, clues)),
      floorPlan(replay, replay.steps.length)),
    el("div", { class: "column" }, replay.locks.map((lock) => lockSection(lock, several))),
  ];
}

function heading(replay, episode, index, linkTo) {
  const fact = (name, value) => el("span", {}, `${name} `, el("b", {}, value));
  const others = index.episodes.filter((other) =>
    other.fingerprint && other.fingerprint === episode.fingerprint && other.run !== episode.run);
  return el("header", {},
    el("h2", { class: replay.question.length > 160 && "long" }, replay.question || episode.level),
    el("p", { class: "facts" },
      chip(episode.outcome),
      el("b", {}, index.runs[episode.run].name),
      episode.outcome !== "error" && [fact("score", +episode.score.toFixed(2)), fact("strict", replay.strict)],
      fact("looks", episode.looks),
      replay.shortest && fact("steps", `${replay.steps.length} (shortest ${replay.shortest})`),
      replay.tokens > 0 && fact("tokens", replay.tokens.toLocaleString("en")),
      fact("level", episode.level),
      Object.entries(episode.tags).map(([tag, value]) => fact(spaced(tag), value))),
    others.length > 0 && el("p", { class: "facts others" }, "Same level:", others.map((other) =>
      el("a", { href: linkTo(other) }, index.runs[other.run].name, " ", chip(other.outcome)))));
}

// Draws the replay, and gives the controls that the keyboard shares with the buttons.
function showReplay(replay, episode, index, { linkTo, onStep }) {
  const last = replay.steps.length;
  let now = 0;
  let timer = null;
  const frames = [...replay.steps, null].map((step, at) =>
    el("button", { type: "button", "aria-label": step ? `Step ${at + 1}: ${step.view}` : "Solution", onclick: () => go(at) },
      step ? [picture(step.picture, ""), step.aim && aimMark(step.aim), el("span", { "data-kind": { true: "correct", false: "wrong" }[step.right] }, at + 1)] : "Solution"));
  const film = el("div", { class: "film", role: "group", "aria-label": "Steps" }, frames);
  const button = (label, text, onclick) => el("button", { type: "button", "aria-label": label, onclick }, text);
  const back = button("Previous step", "←", () => go(now - 1));
  const next = button("Next step", "→", () => go(now + 1));
  const toggle = button(null, "Play", play);
  const stage = el("div", { class: "stage" });

  function show(at) {
    now = Math.max(0, Math.min(last, at));
    const focused = film.contains(document.activeElement);
    frames.forEach((frame, place) => {
      frame.tabIndex = place === now ? 0 : -1;
      if (place === now) frame.setAttribute("aria-current", "step");
      else frame.removeAttribute("aria-current");
    });
    if (focused) frames[now].focus({ preventScroll: true });
    film.scrollLeft = frames[now].offsetLeft - film.clientWidth / 2;
    back.setAttribute("aria-disabled", now === 0);
    next.setAttribute("aria-disabled", now === last);
    stage.replaceChildren(...(now < last ? stepStage(replay, now) : solutionStage(replay, episode, index)));
    onStep(now);
  }
  function stop() {
    clearInterval(timer);
    timer = null;
    toggle.textContent = "Play";
  }
  function go(at) {
    stop();
    show(at);
  }
  function play() {
    if (timer) return stop();
    if (now === last) show(0);
    toggle.textContent = "Pause";
    timer = setInterval(() => (now + 1 >= last ? go(last) : show(now + 1)), PLAY_MS);
  }

  byId("replay").replaceChildren(
    heading(replay, episode, index, linkTo),
    el("div", { class: "player" }, film, el("div", { class: "controls" }, back, toggle, next)),
    stage);
  return { go, play, stop, move: (by) => go(now + by) };
}
