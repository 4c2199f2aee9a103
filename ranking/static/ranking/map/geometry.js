// A box is { x, y, width, height }, and x and y are its centre.

export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
export const along = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

/** How far two boxes reach into each other, or into the gap that they should keep. */
export function overlap(a, b, gap) {
  const across = (a.width + b.width) / 2 + gap - Math.abs(a.x - b.x);
  return across <= 0 ? 0 : Math.max(0, Math.min(across, (a.height + b.height) / 2 + gap - Math.abs(a.y - b.y)));
}

const side = (a, b, point) => (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);

export const cross = (a, b, c, d) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;

/** Whether the line from a to b passes through the box, or within `gap` of it. */
export function cuts(a, b, box, gap) {
  const across = box.width / 2 + gap;
  const down = box.height / 2 + gap;
  const dx = Math.abs(b.x - a.x);
  const dy = Math.abs(b.y - a.y);
  return (
    Math.abs((a.x + b.x) / 2 - box.x) < across + dx / 2 &&
    Math.abs((a.y + b.y) / 2 - box.y) < down + dy / 2 &&
    Math.abs(side(a, b, box)) < across * dy + down * dx
  );
}

/** Where a line from the box's centre towards a point leaves the box and its gap. */
export function rim(box, towards, gap) {
  const across = (box.width / 2 + gap) / Math.abs(towards.x - box.x);
  return along(box, towards, Math.min(across, (box.height / 2 + gap) / Math.abs(towards.y - box.y), 0.5));
}

export function bounds(boxes) {
  const span = (centre, size) => [
    Math.min(...boxes.map((box) => box[centre] - box[size] / 2)),
    Math.max(...boxes.map((box) => box[centre] + box[size] / 2)),
  ];
  const [[left, right], [top, bottom]] = [span("x", "width"), span("y", "height")];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
