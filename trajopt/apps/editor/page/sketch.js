// The vehicle from above, with its sizes, as they are typed.

import { cleared } from "./dom.js";
import { bounds } from "./geometry.js";
import { BLUE, GREY, INK, paintLabel, paintPixels } from "./paint.js";

const [SIDE, EDGE] = [38, 24]; // pixels kept for the figures

/** @param {HTMLCanvasElement} canvas @param {Car} car */
export function paintSketch(canvas, car) {
  const [pen, wide, tall] = [cleared(canvas), canvas.clientWidth, canvas.clientHeight];
  const bodies = car.outlines.map((ring, unit) => ring.map(([x, y]) => [x + car.axles[unit], y]));
  const [back, right, front, left] = bounds(bodies.flat());
  const scale = Math.min((wide - SIDE - 16) / (front - back), (tall - 2 * EDGE) / (left - right));
  if (!(scale > 0)) return;
  const at = (/** @type {Point} */ [x, y]) => [8 + (x - back) * scale, tall / 2 - y * scale];
  for (const body of bodies) paintPixels(pen, [body.map(at)], { fill: "#cfe6f5aa", stroke: BLUE });
  const axles = [car.wheelbase, ...car.axles];
  for (const x of axles) {
    paintPixels(pen, [[at([x, right]), at([x, left])]], { stroke: INK, dash: [4, 2] }, false);
  }
  /** @param {Point} a @param {Point} b @param {Point} shift In pixels. */
  const dimension = (a, b, [dx, dy]) => {
    const ends = [a, b].map(at).map(([x, y]) => [x + dx, y + dy]);
    const size = Number(Math.hypot(b[0] - a[0], b[1] - a[1]).toPrecision(4));
    if (!size) return;
    paintPixels(pen, [ends], { stroke: GREY, width: 1 }, false);
    const [x, y] = [0, 1].map((axis) => (ends[0][axis] + ends[1][axis]) / 2);
    paintLabel(pen, String(size), [x + 3 * dx, y + 1.8 * dy]);
  };
  dimension([back, left], [front, left], [0, -5]);
  dimension([front, right], [front, left], [6, 0]);
  const stations = [back, ...axles, front].sort((a, b) => a - b);
  for (const [n, x] of stations.slice(1).entries()) {
    dimension([stations[n], right], [x, right], [0, 5]);
  }
}
