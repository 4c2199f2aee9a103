// The drawn part of the graph, seen through a camera.
import { asFile, Drawing } from "./drawing.js";
import { along, bounds } from "./geometry.js";
import { followGestures } from "./gestures.js";
import { CAPTION_TYPE, CONCEPT_TYPE, place, typeset } from "./labels.js";
import { AREA_A_CONCEPT, arrange, extend } from "./layout.js";

const GLIDE_MILLISECONDS = 350;
const FEWEST_CONCEPTS = 4;

export class Canvas {
  camera = { x: 0, y: 0, scale: 1 };
  concepts = [];
  links = [];
  chosen = [];
  near = new Set();

  constructor(svg, graph, bases, pick) {
    Object.assign(this, { svg, graph, bases });
    followGestures(svg, {
      pan: (dx, dy) => this.pan(dx, dy),
      zoom: (factor, point) => this.zoom(factor, point),
      pick: (target) => pick(this.drawing.thingAt(target)),
    });
    new ResizeObserver(() => this.paint()).observe(svg);
  }

  get view() {
    return { width: this.svg.closest(".map-stage").clientWidth, height: this.svg.clientHeight };
  }

  /** How many concepts the view holds with every label in sight. */
  get capacity() {
    return Math.max(FEWEST_CONCEPTS, Math.floor((this.view.width * this.view.height) / AREA_A_CONCEPT));
  }

  /** Follows a change in what is drawn. With an anchor, the map grows from there. Without, it is laid out afresh. */
  update(anchor) {
    const [concepts, links] = [[...this.graph.drawn.concepts], [...this.graph.drawn.links]];
    const added = concepts.filter((each) => !this.concepts.includes(each));
    if (anchor && !added.length && links.length === this.links.length) return;
    for (const each of added) Object.assign(each, typeset(each.name, CONCEPT_TYPE));
    for (const each of links) if (!each.lines) Object.assign(each, typeset(each.label, CAPTION_TYPE));
    this.before = anchor && new Map(this.concepts.map((each) => [each, { x: each.x, y: each.y }]));
    if (anchor) extend(concepts, links, added, anchor, this.svg.getBoundingClientRect());
    else arrange(concepts, links, this.view);
    for (const each of anchor ? added : []) this.before.set(each, this.before.get(anchor) ?? each);
    Object.assign(this, { concepts, links, drawing: new Drawing(this.svg, concepts, links, this.bases) });
  }

  /** Brings concepts and links forward, with what touches them, and turns the camera there. */
  emphasise(chosen) {
    const touching = chosen.length === 1 ? chosen[0].links.filter((link) => this.links.includes(link)) : [];
    this.chosen = chosen;
    this.near = new Set([...chosen, ...touching.flatMap((link) => [link, link.source, link.target])]);
    this.drawing.emphasise(chosen, this.near);
    if (chosen.length) this.fit(this.concepts.filter((each) => this.near.has(each)));
    else this.paint();
  }

  fit(concepts = this.concepts) {
    const { x, y, width, height } = bounds(concepts.map((each) => ({ ...each, width: 1, height: 1 })));
    const [across, down] = [bounds(concepts).width - width + 30, bounds(concepts).height - height + 30];
    const scale = Math.min(1, (this.svg.clientWidth - across) / width, (this.svg.clientHeight - down) / height);
    if (scale <= 0) return;
    const centre = scale < 1 ? { x, y } : bounds(concepts);
    const target = { x: centre.x, y: centre.y, scale };
    if (concepts !== this.concepts && scale === 1) {
      // Move no further than it takes to bring them into view.
      const slack = [this.svg.clientWidth - centre.width, this.svg.clientHeight - centre.height].map((room) => Math.max(0, room / 2 - 40));
      ["x", "y"].forEach((axis, at) => (target[axis] += Math.max(-slack[at], Math.min(slack[at], this.camera[axis] - target[axis]))));
    }
    this.glide(target);
  }

  glide(to) {
    const [from, before, start] = [this.camera, this.before, performance.now()];
    const still = !this.painted || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      const time = still ? 1 : Math.min(1, (performance.now() - start) / GLIDE_MILLISECONDS);
      const share = 1 - (1 - time) ** 3;
      this.camera = { ...along(from, to, share), scale: from.scale + (to.scale - from.scale) * share };
      this.paint((concept) => along(before?.get(concept) ?? concept, concept, share));
      if (time < 1) this.frame = requestAnimationFrame(step);
    };
    this.before = null;
    cancelAnimationFrame(this.frame);
    step();
  }

  pan(dx, dy) {
    cancelAnimationFrame(this.frame);
    const { x, y, scale } = this.camera;
    this.camera = { x: x - dx / scale, y: y - dy / scale, scale };
    this.paint();
  }

  zoom(factor, point = { x: 0, y: 0 }) {
    const scale = Math.max(0.05, Math.min(4, this.camera.scale * factor));
    const change = 1 - scale / this.camera.scale;
    this.camera.scale = scale;
    this.pan(point.x * change, point.y * change);
  }

  paint(spot = (concept) => concept) {
    const { clientWidth: width, clientHeight: height } = this.svg;
    if (!this.drawing || !width) return;
    const { x, y, scale } = this.camera;
    const toScreen = (concept) => ({ x: (spot(concept).x - x) * scale + width / 2, y: (spot(concept).y - y) * scale + height / 2 });
    const weight = (each) => this.chosen.includes(each) + this.near.has(each);
    const inOrder = (things) => things.toSorted((a, b) => weight(b) - weight(a) || b.statements - a.statements);
    // From afar, names keep more room between them.
    this.drawing.move(place(inOrder(this.concepts), inOrder(this.links), toScreen, scale < 0.5 ? 16 : 4, this.near));
    this.painted = true;
  }

  /** All that is drawn, at full size, whatever the camera sees. */
  asFile(keys) {
    const boxes = place(this.concepts, this.links, ({ x, y }) => ({ x, y }), 2);
    this.drawing.emphasise([], new Set());
    this.drawing.move(boxes);
    const file = asFile(this.svg, bounds([...boxes.values()]), keys);
    this.drawing.emphasise(this.chosen, this.near);
    this.paint();
    return file;
  }
}
