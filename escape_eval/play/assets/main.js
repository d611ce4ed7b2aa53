import { byId, count, el, focusKey, put } from "./dom.js";
import { lockPanel, typeAnswer } from "./locks.js";
import { endPanel, lobby } from "./screens.js";
import { drawStage } from "./stage.js";
import { act, change, connect, game, playing, room, scene, ui, worded } from "./store.js";
import { reachForItem } from "./things.js";
import { back, turn } from "./walk.js";
import { aimByKey, canZoom, dropAim, watchGestures } from "./zoom.js";

const FEW_STEPS = 3;
let wasPlaying = null;

game.redraw = () => {
  const { run, ending } = game.state;
  const focused = document.activeElement;
  dropAim();
  put(byId("progress"), room() && `Room ${run.number} of ${run.planned}`);
  byId("steps").hidden = byId("give-up").hidden = !playing();
  byId("room").hidden = !room();
  byId("room").classList.toggle("over", !playing());
  byId("lobby").hidden = Boolean(room());
  put(byId("lobby"), !room() && lobby());
  put(byId("panel"), room() && (ending ? endPanel() : lockPanel()));
  if (room()) {
    const { steps_left: left, journal } = room();
    put(byId("steps"), `${count(left, "step")} left`).dataset.kind = left > FEW_STEPS ? "" : "wrong";
    const lines = journal.map((entry) => el("li", { "data-kind": entry.kind }, worded(entry.text)));
    put(byId("journal"), lines.reverse());
    byId("frame").classList.toggle("zoomable", Boolean(canZoom()));
    byId("frame").classList.toggle("pinchable", Boolean(room().extent));
    drawStage();
  }
  if (!playing() && wasPlaying !== false) {
    // The question was about a room that is over, perhaps through another tab.
    byId("confirm").close();
    focusKey("heading");
  } else if (!focused.isConnected && !focusKey(focused.dataset.key ?? "", { preventScroll: true })) {
    if (playing()) byId("stage").focus();
    else focusKey("heading");
  }
  wasPlaying = playing();
};

function shortcut(event) {
  // A key held down would run on into whatever gets the focus next.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]") || !game.state?.room) return;
  const typing = event.target.matches("textarea, input:not([type=radio])");
  const choosing = event.target.matches("[type=radio]");
  // A box is aimed with keys that would otherwise turn the player, or press a button.
  if (!typing && aimByKey(event.key)) return event.preventDefault();
  if (!typing && /^[\p{L}\p{N}#*]$/u.test(event.key)) return typeAnswer(event);
  // Each wall not yet seen costs a step.
  if (!typing && event.repeat && event.key.startsWith("Arrow") && room().extent) return;
  const keys = {
    Escape: () => (typing ? byId("stage").focus() : ui.held ? change({ held: null }) : back()),
    ArrowLeft: !typing && !choosing && (() => turn(-1)),
    ArrowRight: !typing && !choosing && (() => turn(1)),
    "/": !typing && (() => document.querySelector("[data-answer]")?.focus()),
    "?": !typing && (() => byId("guide").showModal()),
  };
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

// The first click redraws the page, so the second would land on something else.
function ignoreDoubleClick(event) {
  if (event.detail < 2 || event.target.closest(".key, .choices, #turns")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", shortcut);
addEventListener("click", ignoreDoubleClick, true);
byId("spots").onclick = (event) => reachForItem(event, scene(ui.looking));
watchGestures(back);
byId("help").onclick = () => byId("guide").showModal();
byId("close-guide").onclick = () => byId("guide").close();
let askedAbout = null;
byId("give-up").onclick = () => {
  askedAbout = room().key;
  byId("confirm").showModal();
};
byId("stay").onclick = () => byId("confirm").close();
byId("leave").onclick = () => {
  byId("confirm").close();
  if (playing() && room().key === askedAbout) act("abstain");
};
connect();
