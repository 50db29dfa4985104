// Drawing what Python found: routes, the moving car, faults and obstructions.

import { placeAll, rowAt } from "./geometry.js";
import { BLUE, paintDot, paintLabel, paintRings, RED, SILVER } from "./paint.js";
import { toScreen } from "./view.js";

const GHOSTS = 14; // outlines of the car along a route

/** The pose of each body, and the signals, at a time. @param {Motion} motion @param {number} time */
export function momentOf(motion, time) {
  const [v, delta] = rowAt(motion.t, time, (row) => [motion.v[row], motion.delta[row]]);
  return { v, delta, poses: motion.poses.map((body) => rowAt(motion.t, time, (row) => body[row])) };
}

/** @param {Motion | null | undefined} motion */
export function durationOf(motion) {
  return motion?.t.at(-1) ?? 0;
}

/** The way of the rear axle, blue forward and red in reverse. @param {Pen} pen @param {Motion} motion */
export function paintRoute(pen, motion) {
  for (let ghost = 1; ghost < GHOSTS; ghost++) {
    const { poses } = momentOf(motion, (durationOf(motion) * ghost) / GHOSTS);
    const outlines = poses.map((pose, body) => placeAll(motion.car.outlines[body], pose));
    paintRings(pen, outlines, { stroke: `${BLUE}38`, width: 1 });
  }
  const way = motion.poses[0];
  const isReverse = (/** @type {number} */ row) => motion.v[row - 1] + motion.v[row] < 0;
  for (let first = 0, row = 1; row < way.length; row++) {
    if (row + 1 < way.length && isReverse(row + 1) === isReverse(row)) continue;
    const style = { stroke: isReverse(row) ? RED : BLUE, width: 2.5 };
    paintRings(pen, [way.slice(first, row + 1)], style, false);
    first = row;
  }
}

/** A route that is stale, or pinned. @param {Pen} pen @param {Motion} motion */
export function paintFaintRoute(pen, motion, colour = SILVER) {
  paintRings(pen, [motion.poses[0]], { stroke: colour, width: 2, dash: [6, 6] }, false);
}

/** A ring around a place that is wrong, with a label. @param {Pen} pen @param {Point} at @param {string} text */
export function paintMark(pen, at, text) {
  const [x, y] = toScreen(at);
  paintDot(pen, [x, y], 11, { stroke: RED, width: 2.5 });
  paintLabel(pen, text, [x, y - 24], "#a33c00");
}
