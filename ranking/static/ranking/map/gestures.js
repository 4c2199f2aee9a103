// Panning and zooming by mouse, touch and keyboard.
import { along, distance } from "./geometry.js";

const SLIP_PIXELS = 5;
const PAN_KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const ZOOM_KEYS = { "+": 1.3, "=": 1.3, "-": 1 / 1.3 };

/** Calls pan(dx, dy), zoom(factor, point) and pick(element). A point is measured from the centre. */
export function followGestures(svg, { pan, zoom, pick }) {
  const pointers = new Map();
  let travelled = 0;

  function pointOf(event) {
    const { left, top, width, height } = svg.getBoundingClientRect();
    return { x: event.clientX - left - width / 2, y: event.clientY - top - height / 2 };
  }

  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, pointOf(event));
  });
  addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const now = pointOf(event);
    const other = [...pointers.values()].find((each) => each !== before);
    pointers.set(event.pointerId, now);
    travelled += distance(before, now);
    if (travelled > SLIP_PIXELS) pan((now.x - before.x) / pointers.size, (now.y - before.y) / pointers.size);
    if (other) zoom(distance(now, other) / (distance(before, other) || 1), along(now, other, 0.5));
  });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => pointers.delete(event.pointerId));
  svg.addEventListener("click", (event) => travelled <= SLIP_PIXELS && pick(event.target));
  svg.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaMode ? event.deltaY * 30 : event.deltaY;
    zoom(Math.exp(-pixels / (event.ctrlKey ? 150 : 500)), pointOf(event));
  });
  svg.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in PAN_KEYS) pan(...PAN_KEYS[event.key]);
    else if (event.key in ZOOM_KEYS) zoom(ZOOM_KEYS[event.key]);
    else return;
    event.preventDefault();
  });
}
