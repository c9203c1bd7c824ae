// Builds the page's parts. A document's words only ever become text nodes or attribute values.

const KINDS = {
  entity: { name: "entity" },
  comparison: { name: "comparison" },
  set: { name: "set" },
  other: { name: "other" },
  right: { name: "right", sign: "✓" },
  wrong: { name: "wrong antecedent", sign: "≠" },
  spurious: { name: "spurious", sign: "✕" },
  missed: { name: "missed", sign: "?" },
};

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("arrows").namespaceURI, tag), attributes, children);

/** Like replaceChildren, for lists too long to pass as arguments. */
function refill(node, children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const sign = (kind) => KINDS[kind].sign && html("span", { class: "sign" }, `${KINDS[kind].sign} `);

function rectangles(boxes, role) {
  return boxes.map(({ left, right, top, bottom }) =>
    svg("rect", { class: role, x: left, y: top, width: right - left, height: bottom - top, rx: 4 }));
}

function arrowElement(link, points, mentions) {
  const [[tailX, tailY], [, approachY], [x, y]] = [points[0], points.at(-2), points.at(-1)];
  const back = Math.sign(approachY - y) * 6;
  const path = roundedPath(points);
  const mark = KINDS[link.kind].sign;
  const lift = mark ? Math.sign(points[1][1] - tailY) * 3 : 0;
  const label = `${mentions[link.anaphor].text}, linked to ${mentions[link.antecedent].text}`;
  return svg("g",
    { "data-kind": link.kind, tabindex: 0, role: "button", "aria-label": label, "aria-describedby": "card" },
    svg("path", { class: "reach", d: path }),
    svg("path", { class: "line", d: path }),
    svg("path", { class: "tip", d: `M${x},${y} l-4,${back} h8 z` }),
    svg("circle", { class: "tail", cx: tailX, cy: tailY + lift, r: mark ? 6.5 : 2.5 }),
    mark && svg("text", { class: "badge", x: tailX, y: tailY + lift }, mark));
}

function pairElement(link, mentions) {
  return html("span", {},
    html("b", {}, mentions[link.anaphor].text),
    html("span", { class: "quiet" }, " → "),
    mentions[link.antecedent].text);
}

function rowElement(link, mentions) {
  const what = KINDS[link.kind].sign ? KINDS[link.kind].name : link.types.join(", ");
  const score = link.source === "gold" ? "gold" : link.score.toFixed(2);
  return html("button", { "data-kind": link.kind },
    pairElement(link, mentions),
    html("span", { class: "detail" }, html("span", {}, sign(link.kind), what), html("span", {}, score)));
}

function cardContents(link, mentions) {
  const scored = ({ antecedent, score }) =>
    [mentions[antecedent].text, html("span", { class: "quiet" }, ` ${score.toFixed(2)}`)];
  const rule = link.source.startsWith("rule:") && link.source.slice("rule:".length);
  const facts = [
    ["Verdict", KINDS[link.kind].sign ? [[sign(link.kind), KINDS[link.kind].name]] : []],
    ["Gold", link.expected.map((at) => [mentions[at].text])],
    ["Subtype", link.types.map((type) => [type])],
    ["Score", link.source === "gold" ? [] : [[link.score.toFixed(2)]]],
    [rule ? "Rule" : "Source", [[rule || link.source]]],
    ["Alternatives", link.alternatives.map(scored)],
  ];
  const rows = facts.filter(([, values]) => values.length).flatMap(([name, values]) =>
    [html("dt", {}, name), ...values.map((value) => html("dd", {}, ...value))]);
  return [pairElement(link, mentions), html("dl", {}, ...rows)];
}

function legendElement(kind) {
  return html("button", { "data-kind": kind, "aria-pressed": true, title: "Show or hide these links" },
    svg("svg", { "aria-hidden": true }, svg("path", { class: "line", d: "M1,4 H21" })),
    sign(kind), KINDS[kind].name, html("b"));
}
