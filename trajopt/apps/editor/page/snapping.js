// Rounding what the mouse gives: to a corner nearby, or to a step that suits the zoom.

import { DEGREE, distance, roundStep } from "./geometry.js";
import { isCar, shapesOf } from "./items.js";
import { state } from "./store.js";
import { view } from "./view.js";

const [REACH, LEAST_STEP] = [8, 2]; // pixels
const ANGLE_STEP = 5; // degrees

/** To the millimetre, so that the file stays readable. @param {number} value */
export function tidy(value) {
  return Number(value.toFixed(3));
}

/** @param {number} length @param {boolean} snaps */
export function snapLength(length, snaps) {
  const step = snaps ? roundStep(LEAST_STEP / view.scale) : 0.001;
  return tidy(Math.round(length / step) * step);
}

/** Give degrees, from -180 to 180. @param {number} radians @param {boolean} snaps */
export function snapAngle(radians, snaps) {
  const step = snaps ? ANGLE_STEP : 0.1;
  return tidy(Math.round(Math.atan2(Math.sin(radians), Math.cos(radians)) / DEGREE / step) * step);
}

/** Give a function that snaps a point, also to the corners of all but one item. @param {string} except Its field. */
export function pointSnapper(except = "") {
  const backdrop = state.scene?.backdrop;
  const others = state.items.filter((item) => item.field !== except && !isCar(item));
  const shapes = backdrop ? others.flatMap((item) => shapesOf(item, backdrop)) : [];
  const corners = [...shapes, ...(backdrop?.solids ?? [])].flatMap((shape) => shape.rings.flat());
  return (/** @type {Point} */ point, /** @type {boolean} */ snaps) => {
    const near = snaps ? corners.filter((at) => distance(at, point) * view.scale < REACH) : [];
    near.sort((a, b) => distance(a, point) - distance(b, point));
    return near[0]?.map(tidy) ?? point.map((value) => snapLength(value, snaps));
  };
}

/** Holding Alt turns snapping off, or on. @param {MouseEvent} event */
export function snapsAt(event) {
  return state.snaps !== event.altKey;
}
