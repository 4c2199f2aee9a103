// Gives concepts their places, in pixels at full size. The same map always gets the same places.
import { along, bounds, cross, cuts, distance, overlap } from "./geometry.js";

export const AREA_A_CONCEPT = 40_000;
const MARGIN = 22;
const MOVES_A_CONCEPT = 2200;
const MOST_COMPARISONS = 8e6;

function seededRandom() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const outside = ({ x, y, width, height }, frame) =>
  Math.max(0, Math.abs(x - frame.x) - (frame.width - width) / 2) + Math.max(0, Math.abs(y - frame.y) - (frame.height - height) / 2);

/** Lays the map out afresh, in a frame of the view's shape that is large enough for it. */
export function arrange(concepts, links, view) {
  const growth = Math.max(1, Math.sqrt((concepts.length * AREA_A_CONCEPT) / (view.width * view.height)));
  const frame = { width: view.width * growth - 2 * MARGIN, height: view.height * growth - 2 * MARGIN };
  const random = seededRandom();
  spread(concepts, links, random);
  const taken = bounds(concepts.map(({ x, y }) => ({ x, y, width: 0.01, height: 0.01 })));
  for (const each of concepts) {
    each.x = ((each.x - taken.x) / taken.width) * (frame.width - each.width);
    each.y = ((each.y - taken.y) / taken.height) * (frame.height - each.height);
  }
  untangle(concepts, links, random, (concept) => 5 * outside(concept, { x: 0, y: 0, ...frame }), 40);
}

/** Finds room for new concepts and gathers the neighbours of `anchor` into sight. The rest move no more than they must. */
export function extend(concepts, links, added, anchor, sight) {
  const random = seededRandom();
  const homes = new Map(concepts.filter((each) => !added.includes(each)).map((each) => [each, { ...each }]));
  const taken = bounds([...homes.keys()]);
  const start = homes.get(anchor) ?? { x: taken.x + taken.width / 2 + 200, y: taken.y };
  for (const each of added) Object.assign(each, { x: start.x + 400 * (random() - 0.5), y: start.y + 300 * (random() - 0.5) });
  const strayed = (concept) => (homes.has(concept) ? distance(concept, homes.get(concept)) / 12 : 0);
  const gathered = new Set(links.flatMap(({ source, target }) => (source === anchor || target === anchor ? [source, target] : [])));
  const frame = { x: start.x, y: start.y, width: sight.width - 2 * MARGIN, height: sight.height - 2 * MARGIN };
  const unseen = (concept) => (sight.width && gathered.has(concept) ? 3 * outside(concept, frame) : 0);
  untangle(concepts, links, random, (concept) => strayed(concept) + unseen(concept), 20);
}

/** Stress layout by stochastic descent (Zheng, Pawar and Goodman, 2019): distance follows the steps between concepts. */
function spread(concepts, links, random) {
  const partners = new Map(concepts.map((each) => [each, []]));
  for (const { source, target } of links) {
    partners.get(source).push(target);
    partners.get(target).push(source);
  }
  const pairs = concepts.flatMap((first, index) => {
    const steps = new Map([[first, 0]]);
    for (const [concept, count] of steps) {
      for (const next of partners.get(concept)) if (!steps.has(next)) steps.set(next, count + 1);
    }
    return concepts.slice(0, index).map((second) => ({ first, second, steps: steps.get(second), turn: random() }));
  });
  pairs.sort((a, b) => a.turn - b.turn);
  const farthest = pairs.reduce((most, pair) => Math.max(most, pair.steps ?? 0), 2);
  for (const each of concepts) Object.assign(each, { x: random(), y: random() });
  for (let rate = farthest ** 2; rate > 0.05; rate *= 0.75) {
    for (const { first, second, steps = farthest * 0.5 } of pairs) {
      const pull = (Math.min(1, rate / steps ** 2) * (1 - steps / (distance(first, second) || 1))) / 2;
      const dx = (second.x - first.x) * pull;
      const dy = (second.y - first.y) * pull;
      first.x += dx;
      first.y += dy;
      second.x -= dx;
      second.y -= dy;
    }
  }
}

/** Simulated annealing against all that makes a map hard to read. */
function untangle(concepts, links, random, penalty, heat) {
  const boxes = concepts.map(({ x, y, width, height }) => ({ x, y, width, height }));
  const boxOf = new Map(concepts.map((each, index) => [each, boxes[index]]));
  const lines = links.map(({ source, target, width, height }) => {
    const [from, to] = [boxOf.get(source), boxOf.get(target)];
    return { ...along(from, to, 0.5), width, height, from, to };
  });
  const linesAt = boxes.map((box) => lines.filter((line) => line.from === box || line.to === box));
  const moves = Math.min(concepts.length * MOVES_A_CONCEPT, MOST_COMPARISONS / (boxes.length + lines.length));
  // With few moves for each concept, there is no time to cool down from a high heat.
  const startHeat = (heat * moves) / (concepts.length * MOVES_A_CONCEPT);
  for (let move = 0; move < moves; move++) {
    const index = move % boxes.length;
    const [concept, box, own] = [concepts[index], boxes[index], linesAt[index]];
    const costAt = (x, y) => {
      concept.x = box.x = x;
      concept.y = box.y = y;
      for (const line of own) Object.assign(line, along(line.from, line.to, 0.5));
      return penalty(concept) + clutter(box, own, boxes, lines);
    };
    const { x, y } = box;
    const left = 1 - move / moves;
    const reach = 20 + 900 * random() ** 3;
    const bearable = costAt(x, y) - startHeat * left ** 2 * Math.log(random());
    if (costAt(x + reach * (random() - 0.5), y + reach * (random() - 0.5)) <= bearable) continue;
    concept.x = box.x = x;
    concept.y = box.y = y;
    for (const line of own) Object.assign(line, along(line.from, line.to, 0.5));
  }
}

const collision = (a, b, gap) => (overlap(a, b, gap) ? 60 + 2 * overlap(a, b, gap) : 0);

/** The cost of one concept's box and of its own lines. A line is also the box of its caption. */
function clutter(box, own, boxes, lines) {
  let cost = 0;
  for (const other of boxes) {
    if (other !== box) cost += collision(box, other, 24) + 120_000 / (distance(box, other) ** 2 + 2000);
  }
  for (const line of lines) {
    if (line.from === box || line.to === box) continue;
    cost += collision(box, line, 18) + (cuts(line.from, line.to, box, 10) ? 90 : 0);
  }
  for (const line of own) {
    const { from, to } = line;
    cost += distance(from, to) ** 2 / 3500;
    for (const other of boxes) {
      cost += collision(line, other, 18);
      if (other !== from && other !== to && cuts(from, to, other, 10)) cost += 90;
    }
    for (const other of lines) {
      if (other === line) continue;
      cost += collision(line, other, 10) + (cross(from, to, other.from, other.to) ? 35 : 0);
      cost += (cuts(from, to, other, 4) ? 45 : 0) + (cuts(other.from, other.to, line, 4) ? 45 : 0);
    }
  }
  return cost;
}
