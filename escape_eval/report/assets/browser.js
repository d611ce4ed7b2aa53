// The episode browser. The address holds its whole state, so any step can be linked to.

const FILTERS = ["run", "task", "outcome", "flag", "q"];
const LIST_PAGE = 100;

function startBrowser(index) {
  const form = byId("filters");
  const list = byId("list");
  const severalSets = new Set(index.runs.map((run) => run.levels)).size > 1;
  const runName = (run) => (severalSets ? `${run.name} on ${run.levels}` : run.name);
  const keyOf = (episode) => `${episode.run}.${episode.index}`;
  const chunks = new Map();
  let [matches, chosen, step, player] = [[], null, 0, null];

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

  function remember() {
    const state = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    if (chosen) state.set("episode", keyOf(chosen));
    if (chosen) state.set("step", step + 1);
    byId("to-episodes").hash = `episodes?${state}`;
    // Safari refuses more than a few of these a second.
    try { history.replaceState(null, "", `#episodes?${state}`); } catch {}
  }

  function listMore(until = list.children.length + LIST_PAGE) {
    for (const episode of matches.slice(list.children.length, until)) {
      const about = [index.runs.length > 1 && runName(index.runs[episode.run]), plural(episode.looks, "look"), episode.answer];
      list.append(el("div", { role: "option", id: `episode-${episode.place}`, "aria-selected": "false", onclick: () => choose(episode) },
        el("b", {}, `#${episode.index} ${spaced(episode.tags.mechanism ?? episode.task)}`),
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
    if (!episode) {
      list.removeAttribute("aria-activedescendant");
      return byId("replay").replaceChildren(el("p", {}, "No episode matches these filters."));
    }
    highlight(episode);
    const number = Math.floor(episode.place / index.perChunk);
    if (!chunks.has(number)) chunks.set(number, unpack(`chunk-${number}`));
    const replays = await chunks.get(number);
    if (chosen !== episode || byId("episodes-page").hidden) return;
    player = showReplay(replays[episode.place % index.perChunk], episode, index, {
      linkTo: (other) => `#episodes?episode=${keyOf(other)}`,
      onStep: (now) => {
        step = now;
        remember();
      },
    });
    player.go(at);
  }

  function filter(wanted = chosen, at = step) {
    const { run, task, outcome, flag, q } = Object.fromEntries(new FormData(form));
    const words = spaced(q.toLowerCase()).split(/\s+/);
    matches = ordered.filter((episode) =>
      (!run || episode.run === +run) && (!task || episode.task === task) &&
      (!outcome || episode.outcome === outcome) && (!flag || episode.flags.includes(flag)) &&
      words.every((word) => episode.words.includes(word)));
    byId("count").textContent = `${matches.length.toLocaleString("en")} of ${plural(ordered.length, "episode")}`;
    list.replaceChildren();
    if (matches.includes(wanted)) choose(wanted, at);
    else choose(matches[0] ?? null);
  }

  function route() {
    const [page, query] = location.hash.slice(1).split("?");
    const browsing = page === "episodes";
    for (const [name, shown] of [["episodes", browsing], ["overview", !browsing]]) {
      byId(`${name}-page`).hidden = !shown;
      if (shown) byId(`to-${name}`).setAttribute("aria-current", "page");
      else byId(`to-${name}`).removeAttribute("aria-current");
    }
    if (!browsing) return player?.stop();
    const state = new URLSearchParams(query);
    for (const name of FILTERS) {
      form.elements[name].value = state.get(name) ?? "";
      if (form.elements[name].selectedIndex < 0) form.elements[name].value = "";
    }
    filter(ordered.find((episode) => keyOf(episode) === state.get("episode")) ?? null, (parseInt(state.get("step")) || 1) - 1);
    scrollTo(0, 0);
  }

  function pressed(event) {
    if (byId("episodes-page").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input, select")) {
      if (event.key === "Enter" && event.target.matches("input")) list.focus();
      return;
    }
    const turn = (by) => {
      const episode = matches[matches.indexOf(chosen) + by];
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

  form.addEventListener("input", () => filter());
  form.addEventListener("submit", (event) => event.preventDefault());
  list.addEventListener("scroll", () => {
    if (list.scrollTop + 3 * list.clientHeight > list.scrollHeight) listMore();
  });
  addEventListener("keydown", pressed);
  addEventListener("hashchange", route);
  route();
  document.body.dataset.ready = "";
}

unpack("index").then(startBrowser);
