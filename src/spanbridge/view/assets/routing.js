// Geometry. Arrows keep off the words: they run between lines, and in a margin to pass lines.
// A box is {left, right, top, bottom, middle, port}: the part of a mention on one line.

const CORNER = 6;
const CLEARANCE = 10;

/** Merge the rectangles of a mention's pieces where they touch on a line. */
function lineBoxes(rectangles, origin) {
  const boxes = [];
  for (const { left, right, top, bottom } of rectangles) {
    if (right - left < 0.5) continue;
    const box = {
      left: left - origin.x, right: right - origin.x,
      top: top - origin.y, bottom: bottom - origin.y, middle: (top + bottom) / 2 - origin.y,
    };
    const last = boxes.at(-1);
    if (last && box.middle < last.bottom && box.left < last.right + 1 && last.left < box.right + 1) {
      last.left = Math.min(last.left, box.left);
      last.right = Math.max(last.right, box.right);
    } else boxes.push(box);
  }
  return boxes;
}

const centre = (box) => (box.left + box.right) / 2;

function nearestBoxes(sources, targets) {
  let best = null;
  for (const source of sources) {
    for (const target of targets) {
      const distance = Math.abs(source.middle - target.middle);
      if (!best || distance < best.distance - 1) best = { source, target, distance };
    }
  }
  return best;
}

/** Where arrows meet a box: amid the widest of the `free` boxes in it, else at its centre. */
function portOf(box, free) {
  const inside = free.filter((part) =>
    box.top < part.middle && part.middle < box.bottom && box.left < centre(part) && centre(part) < box.right);
  inside.sort((a, b) => (b.right - b.left) - (a.right - a.left));
  return centre(inside[0] ?? box);
}

/** Give overlapping runs {from, to} different tracks, short ones innermost; return how many. */
function assignTracks(runs) {
  const tracks = [];
  const length = (run) => Math.abs(run.to - run.from);
  for (const run of [...runs].sort((a, b) => length(a) - length(b))) {
    const low = Math.min(run.from, run.to) - CLEARANCE;
    const high = Math.max(run.from, run.to);
    const free = (track) => track.every(([start, end]) => high <= start || end <= low);
    run.track = tracks.findIndex(free);
    if (run.track < 0) run.track = tracks.push([]) - 1;
    tracks[run.track].push([low, high]);
  }
  return tracks.length;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups.values();
}

/** Decide an arrow's ends, and the gaps and margin that it uses. A side is -1 above, 1 below. */
function planRoute(sources, targets, sheet) {
  const nearest = nearestBoxes(sources, targets);
  if (!nearest) return null;
  const { source, target, distance } = nearest;
  const level = distance < sheet.lineHeight / 2;
  const side = level || target.middle < source.middle ? -1 : 1;
  const end = (box, side) => ({
    box, side, x: box.port,
    y: side < 0 ? box.top : box.bottom, gap: box.middle + (side * sheet.lineHeight) / 2,
  });
  const tail = end(source, side);
  const head = end(target, level ? side : -side);
  if (distance < 1.9 * sheet.lineHeight) {
    [tail.towards, head.towards] = [head.x, tail.x];
    return { tail, head, runs: [{ gap: tail.gap, from: tail.x, to: head.x }] };
  }
  const edge = tail.x + head.x < sheet.width ? sheet.margin : sheet.width - sheet.margin;
  tail.towards = head.towards = edge;
  return {
    tail, head,
    runs: [tail, head].map(({ gap, x }) => ({ gap, from: x, to: edge })),
    lane: { edge, from: tail.gap, to: head.gap },
  };
}

/** Ends that meet one side of a box stand apart, in the order that spares them crossings. */
function spreadEnds(ends) {
  const place = ({ box, side, x }) => [Math.round(box.middle), side, Math.round(x)].join();
  for (const group of groupBy(ends, place)) {
    const { left, right } = group[0].box;
    const step = Math.min(13, (right - left) / group.length);
    const heading = (end) => Math.sign(end.towards - end.x);
    group.sort((a, b) => heading(a) - heading(b) || a.side * (a.towards - b.towards));
    group.forEach((end, at) => { end.x += (at - (group.length - 1) / 2) * step; });
  }
}

/** The corner points of each arrow in `pairs` ([anaphor's boxes, antecedent's boxes]), or null. */
function routeArrows(pairs, sheet) {
  const plans = pairs.map(([sources, targets]) => planRoute(sources, targets, sheet));
  const routes = plans.filter(Boolean);
  spreadEnds(routes.flatMap(({ tail, head }) => [tail, head]));

  const runs = routes.flatMap((route) => route.runs).sort((a, b) => a.gap - b.gap);
  // A fallback font can move a line by a pixel or two, so gaps are matched with some slack.
  runs.forEach((run, at) => { if (at && run.gap - runs[at - 1].gap < 5) run.gap = runs[at - 1].gap; });
  for (const group of groupBy(runs, (run) => run.gap)) {
    const count = assignTracks(group);
    const step = Math.min(6, (0.27 * sheet.lineHeight) / Math.max(1, count - 1));
    for (const run of group) run.y = run.gap + ((count - 1) / 2 - run.track) * step;
  }
  const lanes = routes.map((route) => route.lane).filter(Boolean);
  for (const group of groupBy(lanes, (lane) => lane.edge)) {
    const step = Math.min(7, (sheet.margin - 16) / Math.max(1, assignTracks(group) - 1));
    const outwards = group[0].edge < sheet.width / 2 ? -1 : 1;
    for (const lane of group) lane.x = lane.edge + outwards * (12 + lane.track * step);
  }
  return plans.map((plan) => {
    if (!plan) return null;
    const { tail, head, runs, lane } = plan;
    const [first, last] = [runs[0].y, runs.at(-1).y];
    const detour = lane ? [[lane.x, first], [lane.x, last]] : [];
    return [[tail.x, tail.y], [tail.x, first], ...detour, [head.x, last], [head.x, head.y]];
  });
}

/** SVG path data through `points`, with rounded corners. */
function roundedPath(points) {
  const short = ([x, y], [towardsX, towardsY]) => {
    const share = Math.min(0.5, CORNER / (Math.hypot(towardsX - x, towardsY - y) || 1));
    return [x + (towardsX - x) * share, y + (towardsY - y) * share];
  };
  const corners = points.slice(1, -1).map((point, at) =>
    `L${short(point, points[at])} Q${point} ${short(point, points[at + 2])}`);
  return `M${points[0]} ${corners.join(" ")} L${points.at(-1)}`;
}
