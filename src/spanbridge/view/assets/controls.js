// The page's state, and the controls that change it.

const { documents, compared } = JSON.parse(byId("data").textContent);
const HINT = "Arrows run from anaphor to antecedent. Point at one for details; click a phrase for its coreference.";
const state = { shown: null, sheet: null, mention: null, hiddenKinds: new Set() };

/** The links at the slider's threshold. A gold link is missed once its anaphor's links are gone. */
function linksOf({ links }) {
  const threshold = Number(byId("threshold").value);
  return links.filter((link) =>
    link.kind === "missed" ? link.found === null || link.found < threshold : link.score >= threshold);
}

function selectMention(mention) {
  state.mention = mention;
  const chain = state.sheet.markEntity(mention);
  const type = state.shown.mentions[mention]?.type;
  const names = chain.slice(0, 12).map(({ text }) => text).join(" · ") + (chain.length > 12 ? " …" : "");
  byId("status").textContent = chain.length
    ? `${counted(chain.length, "mention")} of this entity${type ? ` (${type})` : ""}: ${names}`
    : HINT;
}

function listLinks(links) {
  const { sheet, shown } = state;
  refill(byId("links"), links.map((link) => {
    const parts = sheet.drawn.get(link);
    parts.row = rowElement(link, shown.mentions);
    for (const node of [parts.arrow, parts.row]) {
      for (const event of ["mouseenter", "focus"]) node.addEventListener(event, () => sheet.singleOut([link]));
      for (const event of ["mouseleave", "blur"]) node.addEventListener(event, () => sheet.singleOut([]));
    }
    parts.arrow.addEventListener("click", () => selectMention(link.antecedent));
    parts.arrow.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      selectMention(link.antecedent);
    });
    parts.row.addEventListener("click", () => {
      sheet.spansOf(link.anaphor)[0]?.scrollIntoView({ block: "center" });
      parts.arrow.focus({ preventScroll: true });
    });
    return html("li", {}, parts.row);
  }));
}

function redraw() {
  const passing = linksOf(state.shown);
  const links = passing.filter((link) => !state.hiddenKinds.has(link.kind));
  state.sheet.draw(links);
  state.sheet.singleOut([]);
  selectMention(state.mention);
  listLinks(links);
  byId("count").textContent = counted(links.length, "link");
  document.body.style.setProperty("--header", `${document.querySelector("header").offsetHeight}px`);
  byId("threshold-value").textContent = Number(byId("threshold").value).toFixed(2);
  for (const button of byId("legend").children) {
    button.lastChild.textContent = passing.filter((link) => link.kind === button.dataset.kind).length;
  }
  document.querySelectorAll("nav .quiet").forEach((count, at) => {
    count.textContent = linksOf(documents[at]).length;
  });
}

function show(index) {
  const shown = documents[index];
  Object.assign(state, { shown, sheet: new Sheet(shown), mention: null });
  byId("title").textContent = shown.id;
  document.title = `${shown.id} – spanbridge`;
  if (byId("chooser")) byId("chooser").selectedIndex = index;
  document.querySelectorAll("nav button").forEach((button, at) => {
    button.setAttribute("aria-current", at === index);
  });
  scrollTo(0, 0);
  redraw();
}

function setUpHeader() {
  const links = documents.flatMap((each) => each.links);
  const lowest = links.reduce((low, link) => Math.min(low, link.score), 1);
  const slider = byId("threshold");
  // Weaker links are not in the page, so the slider does not pretend to reach them.
  const step = Math.floor(lowest * 100);
  slider.min = Math.max(0, step / 100 > lowest ? step - 1 : step) / 100;
  slider.value = slider.min;
  slider.addEventListener("input", redraw);
  byId("slider").hidden = lowest === 1;

  const wanted = (kind) => (compared ? KINDS[kind].sign : links.some((link) => link.kind === kind));
  for (const kind of Object.keys(KINDS).filter(wanted)) {
    byId("legend").appendChild(legendElement(kind)).addEventListener("click", (event) => {
      if (!state.hiddenKinds.delete(kind)) state.hiddenKinds.add(kind);
      event.currentTarget.setAttribute("aria-pressed", !state.hiddenKinds.has(kind));
      redraw();
    });
  }
}

function setUpDocumentList() {
  documents.forEach(({ id }, at) => {
    const button = html("button", { title: id }, html("span", {}, id), html("span", { class: "quiet" }));
    button.addEventListener("click", () => show(at));
    byId("documents").append(html("li", {}, button));
    byId("chooser").append(html("option", {}, id));
  });
  byId("chooser").addEventListener("change", (event) => show(event.target.selectedIndex));
}

function setUpText() {
  const text = byId("text");
  text.addEventListener("mouseover", ({ target }) => state.sheet.singleOut(state.sheet.linksAt(target)));
  text.addEventListener("mouseleave", () => state.sheet.singleOut([]));
  text.addEventListener("click", ({ target, pointerType }) => {
    // The card would cover the entity's mentions. A finger has no other way to call it up.
    if (pointerType === "mouse") state.sheet.singleOut([]);
    // Each further click moves out to the enclosing mention, and at last to none.
    const covering = (state.sheet.covering.get(target) ?? [])
      .filter((at) => state.shown.mentions[at].entity !== null);
    selectMention(covering[covering.indexOf(state.mention) + 1] ?? null);
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    state.sheet.singleOut([]);
    selectMention(null);
  });
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (state.sheet.isStale()) redraw();
  })).observe(text);
}

setUpHeader();
if (documents.length > 1) setUpDocumentList();
show(0);
setUpText();
