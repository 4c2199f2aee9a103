// Text keeps its size at every zoom. What matters most is placed first, and what would overlap it is left out.
import { along, cuts, overlap } from "./geometry.js";

export const FAMILY = '"Helvetica Neue", Helvetica, Arial, sans-serif';
export const CONCEPT_TYPE = { size: 13.5, weight: 600, leading: 16, widest: 130, lines: 3, padding: [12, 7] };
export const CAPTION_TYPE = { size: 12, weight: 400, leading: 14, widest: 130, lines: 4, padding: [5, 3] };
const DOT = { width: 7, height: 7, bare: true };
const SHARES = [0.5, 0.44, 0.56, 0.38, 0.62, 0.3, 0.7];

const ruler = document.createElement("canvas").getContext("2d");
const widthOf = (text) => ruler.measureText(text).width;

function wrap(words, widest) {
  const lines = [];
  for (const word of words) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`) <= widest) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

function shorten(line, widest) {
  if (widthOf(line) <= widest) return line;
  const letters = [...line].slice(0, 80);
  while (widthOf(`${letters.join("")}…`) > widest) letters.pop();
  return `${letters.join("")}…`;
}

/** Breaks a text into lines of even length, and gives the size of its box. */
export function typeset(text, type) {
  ruler.font = `${type.weight} ${type.size}px ${FAMILY}`;
  const words = text.trim().split(/\s+/).slice(0, 60);
  let lines = wrap(words, type.widest);
  for (let widest = type.widest - 10; lines.length > 1 && widest > 40; widest -= 10) {
    const narrower = wrap(words, widest);
    if (narrower.length === lines.length) lines = narrower;
  }
  if (lines.length > type.lines) lines.push(lines.splice(type.lines - 1).join(" "));
  lines = lines.map((line) => shorten(line, type.widest * 1.3));
  const [across, down] = type.padding;
  return { lines, width: Math.max(...lines.map(widthOf)) + 2 * across, height: lines.length * type.leading + 2 * down };
}

/**
 * Boxes on the screen for concepts and links, both given in order of importance. A link may get none.
 * Whatever is in `foreground`, captions too, takes its room before anything else.
 */
export function place(concepts, links, toScreen, gap, foreground = new Set()) {
  const boxes = new Map();
  const taken = [];
  const free = (box, room) => !taken.some((other) => overlap(box, other, room));
  const ends = (link) => [boxes.get(link.source), boxes.get(link.target)];
  for (const inFront of [true, false]) {
    const inLayer = (each) => foreground.has(each) === inFront;
    for (const concept of concepts.filter(inLayer)) {
      const box = { ...toScreen(concept), width: concept.width, height: concept.height };
      if (free(box, gap)) taken.push(box);
      else Object.assign(box, DOT);
      boxes.set(concept, box);
    }
    const named = links.filter((link) => ends(link).every((end) => end && !end.bare));
    for (const link of named.filter(inLayer)) {
      const [from, to] = ends(link);
      const spots = SHARES.map((share) => ({ ...along(from, to, share), width: link.width, height: link.height }));
      const open = spots.filter((box) => free(box, 3) && !overlap(box, to, 9));
      const clear = (box) => !named.some((other) => other !== link && cuts(...ends(other), box, 0));
      const box = open.find(clear) ?? open[0];
      if (!box) continue;
      taken.push(box);
      boxes.set(link, box);
    }
  }
  return boxes;
}
