// Which part of the scene is on the screen.

import { bounds } from "./geometry.js";
import { state, update } from "./store.js";

const MARGIN = 44; // pixels
const [LEAST_SCALE, MOST_SCALE] = [0.02, 5000];

/** The scene's point (`x`, `y`) is in the middle, and a metre takes `scale` pixels. */
export const view = { x: 0, y: 0, scale: 30, width: 1, height: 1 };

/** @param {Point} point */
export function toScreen([x, y]) {
  return [view.width / 2 + (x - view.x) * view.scale, view.height / 2 - (y - view.y) * view.scale];
}

/** @param {Point} pixel */
export function toScene([left, top]) {
  return [
    view.x + (left - view.width / 2) / view.scale,
    view.y - (top - view.height / 2) / view.scale,
  ];
}

/** @param {Partial<typeof view>} changes */
export function setView(changes) {
  Object.assign(view, changes);
  update({ viewCount: state.viewCount + 1 });
}

/** Move the view so that a point of the scene is at a pixel. @param {Point} point @param {Point} pixel */
export function pin(point, pixel) {
  const now = toScene(pixel);
  setView({ x: view.x + point[0] - now[0], y: view.y + point[1] - now[1] });
}

/** @param {number} factor @param {Point} pixel It stays where it is. */
export function zoom(factor, pixel = [view.width / 2, view.height / 2]) {
  const point = toScene(pixel);
  view.scale = Math.min(Math.max(view.scale * factor, LEAST_SCALE), MOST_SCALE);
  pin(point, pixel);
}

/** Show all of these points. @param {Point[]} points */
export function fit(points) {
  if (!points.length) return;
  const [left, bottom, right, top] = bounds(points);
  const across = (view.width - 2 * MARGIN) / (right - left);
  const scale = Math.min(across, (view.height - 2 * MARGIN) / (top - bottom), MOST_SCALE);
  setView({ x: (left + right) / 2, y: (bottom + top) / 2, scale: Math.max(scale, LEAST_SCALE) });
}
