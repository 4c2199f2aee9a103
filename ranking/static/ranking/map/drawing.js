// The SVG elements of the map, and a copy of them that stands alone as a file.
import { distance, rim } from "./geometry.js";
import { CAPTION_TYPE, CONCEPT_TYPE, FAMILY } from "./labels.js";

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity", "text-anchor"];

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export function shape(tag, attributes = {}, ...children) {
  const node = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.append(...children);
  return node;
}

function plate({ lines }, type, title, classes) {
  const rows = lines.map((line, row) =>
    shape("tspan", { x: 0, y: (row - (lines.length - 1) / 2) * type.leading + type.size * 0.35 }, line),
  );
  const text = shape("text", { "font-family": FAMILY, "font-size": type.size, "font-weight": type.weight }, ...rows);
  return shape("g", { class: classes, role: "button", "aria-label": title }, shape("title", {}, title), shape("rect"), text);
}

function movePlate(node, box, radius) {
  node.setAttribute("display", box ? "inline" : "none");
  if (!box) return;
  const [, rect, text] = node.children;
  const { x, y, width, height, bare = false } = box;
  set(node, { transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` }).classList.toggle("bare", bare);
  set(rect, { x: -width / 2, y: -height / 2, width, height, rx: Math.min(radius, height / 2) });
  text.setAttribute("display", bare ? "none" : "inline");
}

function moveLine(node, from, to, captioned) {
  const [start, tip] = [rim(from, to, 2), rim(to, from, 2)];
  const length = distance(start, tip) || 1;
  const [dx, dy] = [(tip.x - start.x) / length, (tip.y - start.y) / length];
  const size = to.bare ? 3 : 8;
  const back = (side) => `${tip.x - size * (dx - side * dy)} ${tip.y - size * (dy + side * dx)}`;
  const [, reach, stroke, arrow] = node.children;
  for (const path of [reach, stroke]) path.setAttribute("d", `M${start.x} ${start.y}L${back(0)}`);
  arrow.setAttribute("d", `M${tip.x} ${tip.y}L${back(0.42)}L${back(-0.42)}Z`);
  node.classList.toggle("bare", !captioned);
}

export class Drawing {
  constructor(svg, concepts, links, bases) {
    const major = [...concepts].sort((a, b) => b.statements - a.statements).slice(0, Math.ceil(concepts.length / 4));
    const title = (link) => `${link.statement} (${bases[link.basis].name.toLowerCase()})`;
    const paths = () => ["reach", "stroke", "arrow"].map((name) => shape("path", { class: name }));
    const nodes = (things, make) => new Map(things.map((each) => [each, set(make(each), { "data-part": "" })]));
    this.lines = nodes(links, (link) => shape("g", { class: `link ${link.basis}` }, shape("title", {}, title(link)), ...paths()));
    this.captions = nodes(links, (link) => plate(link, CAPTION_TYPE, title(link), `caption ${link.basis}`));
    this.concepts = nodes(concepts, (each) => plate(each, CONCEPT_TYPE, each.name, major.includes(each) ? "concept major" : "concept"));
    this.parts = [...this.lines, ...this.captions, ...this.concepts];
    svg.replaceChildren(...this.parts.map(([, node]) => node));
  }

  thingAt(target) {
    return this.parts.find(([, node]) => node.contains(target))?.[0];
  }

  move(boxes) {
    for (const [link, node] of this.lines) moveLine(node, boxes.get(link.source), boxes.get(link.target), boxes.has(link));
    for (const [link, node] of this.captions) movePlate(node, boxes.get(link), 5);
    for (const [concept, node] of this.concepts) movePlate(node, boxes.get(concept), 15);
    // A dot must not lie on a name or a caption.
    const [firstCaption] = this.captions.values();
    for (const [concept, node] of this.concepts) {
      const below = Boolean(firstCaption?.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING);
      if (boxes.get(concept).bare && !below) firstCaption?.before(node);
      else if (!boxes.get(concept).bare && below) node.parentNode.append(node);
    }
  }

  emphasise(chosen, near) {
    for (const [thing, node] of this.parts) {
      node.classList.toggle("chosen", chosen.includes(thing));
      node.classList.toggle("aside", near.size > 0 && !near.has(thing));
    }
  }
}

/** What `svg` shows within `frame`, with the stylesheet's paint written in, and `keys` as its legend. */
export function asFile(svg, frame, keys) {
  const [left, top] = [frame.x - frame.width / 2 - 24, frame.y - frame.height / 2 - 24];
  const [width, height] = [Math.max(frame.width + 48, 640), frame.height + 64 + 18 * keys.length];
  const legend = keys.map(({ basis, text }, row) => {
    const [x, y] = [left + 24, top + frame.height + 56 + 18 * row];
    const words = shape("text", { x: x + 42, y: y + 4, "font-family": FAMILY, "font-size": 11 }, text);
    words.style.textAnchor = "start";
    return shape("g", { class: basis }, shape("path", { class: "stroke", d: `M${x} ${y}h32` }), words);
  });
  svg.append(...legend);
  const copy = svg.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((node, index) => {
    const style = getComputedStyle(node);
    for (const name of node.matches("title, tspan") ? [] : PAINT) copies[index].setAttribute(name, style.getPropertyValue(name));
  });
  for (const key of legend) key.remove();
  for (const unseen of copy.querySelectorAll('.reach, [display="none"]')) unseen.remove();
  const paper = shape("rect", { x: left, y: top, width, height, fill: getComputedStyle(svg.closest(".map-stage")).backgroundColor });
  const file = shape("svg", { viewBox: `${left} ${top} ${width} ${height}`, width, height }, paper, ...copy.children);
  const markup = new XMLSerializer().serializeToString(file).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  return new Blob([markup], { type: "image/svg+xml" });
}
