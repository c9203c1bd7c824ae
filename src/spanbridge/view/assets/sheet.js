// One document on the page: its text, the boxes under it, the arrows over it and the card.

const isBlankLine = (piece) => !piece.trim() && piece.split("\n").length > 2;
const textSize = () => `${byId("text").offsetWidth} ${byId("text").offsetHeight}`;

class Sheet {
  constructor(shown) {
    this.mentions = shown.mentions;
    this.spans = shown.pieces.map((piece) =>
      html("span", isBlankLine(piece) ? { class: "break" } : {}, piece));
    // For each piece's element, the mentions that cover it, innermost first.
    this.covering = new Map(this.spans.map((span) => [span, []]));
    const sizes = this.mentions.map((_, at) => this.spansOf(at).length);
    for (const at of [...this.mentions.keys()].sort((a, b) => sizes[a] - sizes[b])) {
      for (const span of this.spansOf(at)) {
        this.covering.get(span).push(at);
        span.classList.add("mention");
      }
    }
    refill(byId("text"), this.spans);
    this.drawn = new Map();
  }

  spansOf(mention) {
    return this.mentions[mention].parts.flatMap(([first, stop]) => this.spans.slice(first, stop));
  }

  /** A mention's boxes. One that encloses a linked mention is drawn larger, so that both show. */
  boxesOf(mention) {
    const spans = this.spansOf(mention).filter((span) => !span.classList.contains("break"));
    const inner = (span) => {
      const covering = this.covering.get(span);
      return covering.slice(0, covering.indexOf(mention)).filter((at) => this.linked.has(at)).length;
    };
    const depth = spans.reduce((deepest, span) => Math.min(2, Math.max(deepest, inner(span))), 0);
    const [across, down] = [2 + 1.5 * depth, 1 + 2.5 * depth];
    const origin = byId("boxes").getBoundingClientRect();
    const measure = (some) => lineBoxes(some.flatMap((span) => [...span.getClientRects()]), origin);
    // An arrow that ended over an inner mention would seem to be that mention's.
    const free = measure(spans.filter((span) => !inner(span)));
    return measure(spans).map((box) => ({
      left: box.left - across, right: box.right + across,
      top: box.top - down, bottom: box.bottom + down, middle: box.middle, port: portOf(box, free),
    }));
  }

  /** Whether the text has been laid out anew since the last drawing. */
  isStale() {
    return this.size !== textSize();
  }

  /** Draw these links and no others. `drawn` then has each one's elements. */
  draw(links) {
    this.size = textSize();
    this.linked = new Set(links.flatMap((link) => [link.anaphor, link.antecedent]));
    const boxes = new Map([...this.linked].map((at) => [at, this.boxesOf(at)]));
    const pairs = links.map((link) => [boxes.get(link.anaphor), boxes.get(link.antecedent)]);
    const routes = routeArrows(pairs, {
      width: byId("sheet").clientWidth,
      margin: byId("text").offsetLeft,
      lineHeight: parseFloat(getComputedStyle(byId("text")).lineHeight),
    });
    this.drawn = new Map(links.map((link, at) => [link, {
      arrow: routes[at] ? arrowElement(link, routes[at], this.mentions) : svg("g"),
      marks: svg("g", { "data-kind": link.kind },
        ...rectangles(pairs[at][0], "anaphor"), ...rectangles(pairs[at][1], "antecedent")),
    }]));
    this.chain = svg("g");
    this.hints = svg("g");
    const parts = [...this.drawn.values()];
    refill(byId("boxes"), [this.chain, ...parts.map((part) => part.marks), this.hints]);
    refill(byId("arrows"), parts.map((part) => part.arrow));
  }

  /** The drawn links of the innermost linked mention at a piece of text: from it, else to it. */
  linksAt(span) {
    const mention = this.covering.get(span)?.find((at) => this.linked.has(at));
    const links = [...this.drawn.keys()];
    const from = links.filter((link) => link.anaphor === mention);
    return from.length ? from : links.filter((link) => link.antecedent === mention);
  }

  /** Bring these links forward, and describe the first on the card. */
  singleOut(links) {
    const card = byId("card");
    const [link] = links;
    const outlines = (mentions, role) => mentions.flatMap((at) => rectangles(this.boxesOf(at), role));
    refill(this.hints, link ? [
      ...outlines(link.alternatives.map((other) => other.antecedent), "runner-up"),
      ...outlines(link.expected, "expected"),
    ] : []);
    byId("sheet").classList.toggle("singled-out", Boolean(link));
    for (const [each, parts] of this.drawn) {
      for (const part of Object.values(parts)) part.classList.toggle("active", links.includes(each));
    }
    card.hidden = !link;
    if (!link) return;
    card.dataset.kind = link.kind;
    refill(card, cardContents(link, this.mentions));
    this.placeCard(this.boxesOf(link.anaphor));
  }

  /** Below the anaphor, since its antecedent is nearly always above; above if there is no room. */
  placeCard(boxes) {
    if (!boxes.length) return;
    const card = byId("card");
    const offset = byId("sheet").getBoundingClientRect().top;
    const below = boxes.at(-1).bottom + 10;
    const above = boxes[0].top - card.offsetHeight - 26;
    const flip = offset + below + card.offsetHeight > innerHeight && offset + above > 0;
    const room = byId("sheet").clientWidth - card.offsetWidth;
    card.style.top = `${flip ? above : below}px`;
    card.style.left = `${Math.max(0, Math.min(boxes.at(-1).left, room - 8))}px`;
  }

  /** Highlight all mentions of one mention's entity, or of none; return them. */
  markEntity(mention) {
    const entity = this.mentions[mention]?.entity ?? NaN;
    const chain = [...this.mentions.keys()].filter((at) => this.mentions[at].entity === entity);
    refill(this.chain, chain.flatMap((at) => rectangles(this.boxesOf(at), "chain")));
    return chain.map((at) => this.mentions[at]);
  }
}
