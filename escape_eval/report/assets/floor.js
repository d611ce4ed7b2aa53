// A plan of the room, with the player's path up to a step. Lengths are metres.

function floorPlan({ floor, steps }, now) {
  if (!floor) return null;
  const [walls, ...furniture] = floor.outlines;
  const reach = Math.max(...walls.flat().map(Math.abs)) + 0.12;
  const unit = reach / 100;
  const points = (corners) => corners.map((corner) => corner.join(",")).join(" ");
  const path = steps.map((step) => floor.views[step.view][0]);

  const clue = ({ view, label, read }) => {
    const [x, y] = floor.views[view][1];
    const corners = [[0, -6], [6, 0], [0, 6], [-6, 0]].map(([dx, dy]) => [x + dx * unit, y + dy * unit]);
    return svg("polygon", { class: "clue", "data-kind": read ? "found" : "missed", points: points(corners) },
      svg("title", {}, `${view} (${label}): ${read ? "read" : "never read"}`));
  };
  const gaze = ([[x, y], [toX, toY]]) => {
    const [acrossX, acrossY] = [0.45 * (toY - y), 0.45 * (x - toX)];
    return svg("polygon", { class: "gaze", points: points([[x, y], [toX + acrossX, toY + acrossY], [toX - acrossX, toY - acrossY]]) });
  };
  // One mark for each view, which bears the last step taken there.
  const visits = new Map();
  steps.slice(0, now + 1).forEach(({ view }, at) => {
    const earlier = visits.get(view) ?? [];
    visits.delete(view);
    visits.set(view, [...earlier, at + 1]);
  });
  const stop = ([view, numbers]) => {
    const [x, y] = floor.views[view][0];
    return svg("g", { class: numbers.at(-1) === now + 1 ? "stop now" : "stop", transform: `translate(${x} ${y}) scale(${unit})` },
      svg("title", {}, `${view}: step ${numbers.join(", ")}`), svg("circle", { r: 6 }), svg("text", { y: 2.5 }, numbers.at(-1)));
  };

  const read = floor.clues.filter((each) => each.read).length;
  const tally = `Clues were read at ${read} of ${plural(floor.clues.length, "place")} that held them.`;
  const frame = { viewBox: [-reach, -reach, 2 * reach, 2 * reach].join(" "), role: "img", "aria-label": `A plan of the room. ${tally}` };
  return section("Path, with north at the top", el("figure", { class: "floor" },
    svg("svg", frame,
      svg("polygon", { class: "walls", points: points(walls) }),
      furniture.map((outline) => svg("polygon", { class: "piece", points: points(outline) })),
      now < steps.length && gaze(floor.views[steps[now].view]),
      svg("polyline", { class: "later", points: points(path.slice(now)) }),
      svg("polyline", { points: points(path.slice(0, now + 1)) }),
      floor.clues.map(clue),
      [...visits].map(stop)),
    el("figcaption", {}, "Numbers are steps. ", chip("found", "◆ clue read"), " ", chip("missed", "◇ never read"))));
}
