// The episode browser. The address holds its whole state, so any step can be linked to.

const FILTERS = ["run", "task", "outcome", "flag", "q"];
const LIST_PAGE = 100;
const SCROLL_REST_MS = 150;

// Each entry of the history keeps how far it was scrolled, since both pages are one document.
let scrollTimer;
function keepScroll() {
  clearTimeout(scrollTimer);
  try { history.replaceState({ scrolled: scrollY }, ""); } catch {}
}

// On a narrow screen the filters, the list and the heading all come before the picture.
function revealStep() {
  const view = document.querySelector(".stage .view, .stage section");
  if (view?.getBoundingClientRect().bottom > innerHeight) document.querySelector(".player").scrollIntoView();
}

function startBrowser(index) {
  const form = byId("filters");
  const list = byId("list");
  const severalSets = new Set(index.runs.map((run) => run.levels)).size > 1;
  const runName = (run) => (severalSets ? `${run.name} on ${run.levels}` : run.name);
  const keyOf = (episode) => `${episode.run}.${episode.index}`;
  const chunks = new Map();
  let [matches, chosen, step, player] = [[], null, 0, null];
  // The row from which j and k go on. It is not `chosen` when the filters leave that out.
  let listed = null;

  index.episodes.forEach((episode, place) => {
    episode.place = place;
    const words = [`#${episode.index}`, episode.level, episode.answer, ...Object.values(episode.tags)];
    episode.words = spaced(words.join(" ").toLowerCase());
  });
  const ordered = [...index.episodes].sort((a, b) => a.run - b.run || a.index - b.index);

  function offer(name, values, label) {
    const options = [...new Set(values)].map((value) => el("option", { value }, label(value)));
    form.elements[name].append(el("option", { value: "" }, "All"), ...options);
  }
  offer("run", index.runs.keys(), (run) => runName(index.runs[run]));
  offer("task", ordered.map((episode) => episode.task).sort(), spaced);
  offer("outcome", ordered.map((episode) => episode.outcome).sort(), spaced);
  offer("flag", ordered.flatMap((episode) => episode.flags).sort(), spaced);

  function linkTo(episode, at = 0) {
    const filters = [...new FormData(form)].filter(([, value]) => value);
    const which = episode ? Object.entries({ episode: keyOf(episode), id: episode.id, step: at + 1 }) : [];
    return `#episodes?${new URLSearchParams([...filters, ...which])}`;
  }

  function notice(...sentences) {
    byId("notice").textContent = visible(sentences.filter(Boolean).join(" "));
    byId("notice").hidden = !byId("notice").textContent;
  }

  function remember() {
    byId("to-episodes").hash = linkTo(chosen, step);
    // Safari refuses more than a few of these a second.
    try { history.replaceState(history.state, "", linkTo(chosen, step)); } catch {}
  }

  function listMore(until = list.children.length + LIST_PAGE) {
    for (const episode of matches.slice(list.children.length, until)) {
      const about = [index.runs.length > 1 && runName(index.runs[episode.run]), plural(episode.looks, "look"), episode.answer];
      list.append(el("div", { role: "option", id: `episode-${episode.place}`, "aria-selected": "false", onclick: () => choose(episode) },
        el("b", { title: episode.level }, episode.name, " ", el("small", {}, `#${episode.index}`)),
        chip(episode.outcome),
        el("small", {}, about.filter(Boolean).join(" · "))));
    }
  }

  function highlight(episode) {
    list.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
    listMore(matches.indexOf(episode) + LIST_PAGE);
    const row = byId(`episode-${episode.place}`);
    row.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", row.id);
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, lowest));
  }

  async function choose(episode, at = 0) {
    player?.stop();
    [chosen, step, player] = [episode, at, null];
    remember();
    const hidden = episode && !matches.includes(episode);
    notice(hidden && "The filters leave this episode out of the list.");
    listed = hidden ? matches.find((other) => other.fingerprint === episode.fingerprint) : episode;
    if (!episode) {
      list.removeAttribute("aria-activedescendant");
      return byId("replay").replaceChildren(el("p", {}, "No episode matches these filters."));
    }
    if (listed) highlight(listed);
    const number = Math.floor(episode.place / index.perChunk);
    if (!chunks.has(number)) chunks.set(number, unpack(`chunk-${number}`));
    const replays = await chunks.get(number);
    if (chosen !== episode || byId("episodes-page").hidden) return;
    player = showReplay(replays[episode.place % index.perChunk], episode, index, {
      linkTo,
      onStep: (now) => {
        step = now;
        remember();
      },
    });
    player.go(at);
  }

  function filter() {
    const { run, task, outcome, flag, q } = Object.fromEntries(new FormData(form));
    const words = spaced(q.toLowerCase()).split(/\s+/);
    matches = ordered.filter((episode) =>
      (!run || episode.run === +run) && (!task || episode.task === task) &&
      (!outcome || episode.outcome === outcome) && (!flag || episode.flags.includes(flag)) &&
      words.every((word) => episode.words.includes(word)));
    byId("count").textContent = `${matches.length.toLocaleString("en")} of ${plural(ordered.length, "episode")}`;
    list.replaceChildren();
  }

  // The address stays as it came, so that it can be read and sent on.
  function showNone() {
    player?.stop();
    [chosen, listed, player] = [null, null, null];
    listMore();
    list.removeAttribute("aria-activedescendant");
    byId("replay").replaceChildren(el("p", {}, "Choose an episode from the list."));
  }

  async function follow(link) {
    for (const name of FILTERS) form.elements[name].value = link.get(name) ?? "";
    const unknown = FILTERS.filter((name) => form.elements[name].selectedIndex < 0);
    for (const name of unknown) form.elements[name].value = "";
    filter();
    const lacking = unknown.map((name) => `${name} “${link.get(name)}”`);
    const [key, id, at] = [link.get("episode"), link.get("id"), (parseInt(link.get("step")) || 1) - 1];
    const alike = ordered.filter((episode) => !id || episode.id === id);
    const wanted = key ? alike.find((episode) => keyOf(episode) === key) ?? (id && alike[0]) : !lacking.length && matches[0];
    if (key && !wanted) lacking.push(`the episode ${key} that the link was made for`);
    await (wanted || !lacking.length ? choose(wanted || null, at) : showNone());
    if (player && at > step) lacking.push(`step ${at + 1} of this episode`);
    if (lacking.length) notice(`Not in this report: ${lacking.join("; ")}.`);
  }

  async function route() {
    clearTimeout(scrollTimer);
    const [address, scrolled] = [location.hash, history.state?.scrolled];
    const [page, query] = address.slice(1).split("?");
    const browsing = page === "episodes";
    for (const [name, shown] of [["episodes", browsing], ["overview", !browsing]]) {
      byId(`${name}-page`).hidden = !shown;
      if (shown) byId(`to-${name}`).setAttribute("aria-current", "page");
      else byId(`to-${name}`).removeAttribute("aria-current");
    }
    const link = new URLSearchParams(query);
    if (browsing) await follow(link);
    else {
      player?.stop();
      // Plots have no height until they are read.
      await Promise.allSettled([...document.querySelectorAll(".plot")].map((plot) => plot.decode()));
    }
    scrollTo(0, scrolled ?? 0);
    if (scrolled === undefined && link.has("episode") && byId("notice").hidden) revealStep();
  }

  function pressed(event) {
    if (byId("episodes-page").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input, select")) {
      if (event.key === "Enter" && event.target.matches("input")) list.focus();
      return;
    }
    const turn = (by) => {
      const episode = matches[matches.indexOf(listed) + by];
      if (episode) choose(episode);
    };
    const inList = event.target === list ? { ArrowDown: () => turn(1), ArrowUp: () => turn(-1) } : {};
    const action = {
      ArrowLeft: () => player?.move(-1),
      ArrowRight: () => player?.move(1),
      j: () => turn(1),
      k: () => turn(-1),
      s: () => player?.go(Infinity),
      p: () => player?.play(),
      "/": () => form.elements.q.focus(),
      ...inList,
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  form.addEventListener("input", () => {
    filter();
    if (matches.includes(chosen)) choose(chosen, step);
    else choose(matches[0] ?? null);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  list.addEventListener("scroll", () => {
    if (list.scrollTop + 3 * list.clientHeight > list.scrollHeight) listMore();
  });
  addEventListener("keydown", pressed);
  history.scrollRestoration = "manual";
  addEventListener("click", keepScroll, true);
  addEventListener("scroll", () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(keepScroll, SCROLL_REST_MS);
  });
  addEventListener("hashchange", route);
  route();
  document.body.dataset.ready = "";
}

unpack("index").then(startBrowser);
