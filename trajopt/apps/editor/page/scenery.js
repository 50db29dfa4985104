// Drawing what a problem describes: the ground, the slots and the items.

import { bearing, between, bounds, roundStep } from "./geometry.js";
import { bodyPoses, isCar, poseOf, shapesOf, timetable } from "./items.js";
import {
  GREEN,
  GREY,
  INK,
  ORANGE,
  PURPLE,
  paintArrow,
  paintCar,
  paintLabel,
  paintPixels,
  paintRings,
  paintShape,
  RED,
  SILVER,
} from "./paint.js";
import { toScene, toScreen, view } from "./view.js";
import { say } from "./words.js";

const MOST_TIMES = 12; // a mover with more rows gets no labels

/** @type {Record<string, Style>} */
const STYLES = {
  obstacle: { fill: "#aeb4bacc", stroke: "#555b61" },
  car: { fill: "#dde1e5", stroke: "#7b838a" },
  kerb: { fill: "#8c6d3f38", stroke: "#8c6d3f", width: 2 },
  line: { stroke: "#c9a400" },
  mover: { fill: `${PURPLE}66`, stroke: PURPLE },
  boundary: { stroke: INK, width: 2.5 },
  region: { fill: `${GREEN}1c`, stroke: GREEN, dash: [5, 4] },
  zones: { fill: "#f0e44233", stroke: "#b09c00", dash: [5, 4] },
  waypoints: { fill: "#56b4e944", stroke: "#2683b8" },
  start: { fill: `${ORANGE}44`, stroke: "#c48300", width: 2 },
  goal: { fill: `${GREEN}33`, stroke: GREEN, width: 2 },
};

/** Grid lines, with their coordinates along two edges. @param {Pen} pen */
export function paintGrid(pen) {
  const step = roundStep(36 / view.scale);
  const [low, high] = [toScene([0, view.height]), toScene([view.width, 0])];
  for (const axis of [0, 1]) {
    for (let n = Math.ceil(low[axis] / step); n * step <= high[axis]; n++) {
      const at = toScreen([n * step, n * step])[axis];
      const ends = [0, axis ? view.width : view.height].map((end) =>
        axis ? [end, at] : [at, end],
      );
      paintPixels(pen, [ends], { stroke: n ? "#0000000f" : "#00000026", width: 1 }, false);
      const text = String(Number((n * step).toFixed(3)));
      const half = pen.measureText(text).width / 2;
      const isShown = axis ? at < view.height - 22 : n % Math.ceil((2 * half + 8) / 36) === 0;
      if (isShown) paintLabel(pen, text, axis ? [half + 5, at] : [at, view.height - 9], "#8a9096");
    }
  }
}

/** What no item stands for: lanes, slots, parked cars and a layout's edges. @param {Pen} pen @param {Backdrop} backdrop */
export function paintBackdrop(pen, { boundary, lanes, slots, solids }) {
  if (boundary) paintBoundary(pen, boundary, STYLES.boundary);
  for (const { start, end, oneWay } of lanes) {
    paintRings(pen, [[start, end]], { stroke: SILVER, dash: [8, 8], width: 1 }, false);
    if (oneWay) paintArrow(pen, [...between(start, end), bearing(start, end)], GREY, 10);
  }
  for (const { corners, aimed } of slots) {
    paintRings(pen, [corners], { stroke: SILVER, width: 1, fill: aimed ? `${GREEN}1c` : "" });
  }
  for (const solid of solids) paintShape(pen, solid, STYLES[solid.look]);
  for (const { corners, name } of slots.length > 1 && view.scale > 5 ? slots : []) {
    paintLabel(pen, name, toScreen(between(corners[0], corners[2])), GREY);
  }
}

/** @param {Pen} pen @param {Point[]} points @param {Style} style */
function paintBoundary(pen, points, style) {
  const [left, bottom, right, top] = bounds([toScene([0, 0]), toScene([view.width, view.height])]);
  const all = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  paintRings(pen, [all, points], { fill: "#5a66731f" });
  paintRings(pen, [points], style);
}

/** @param {Pen} pen @param {Item} item @param {Scene} scene @param {number} time */
export function paintItem(pen, item, { backdrop, errors }, time) {
  if (!backdrop || item.form === "slot") return;
  const [rows, shapes] = [timetable(item), shapesOf(item, backdrop, time)];
  const own = /** @type {const} */ (["car", "kerb"]).find((one) => one === shapes[0]?.look);
  const look = rows ? "mover" : (own ?? "obstacle");
  let style = Object.hasOwn(STYLES, item.form) ? STYLES[item.form] : STYLES[look];
  if (rows && item.value.vanishes && (time < rows[0][0] || time > rows[rows.length - 1][0])) {
    style = { stroke: `${PURPLE}66`, dash: [2, 4] };
  }
  if (errors.some(({ field }) => `${field}.`.startsWith(`${item.field}.`))) {
    style = { ...style, stroke: RED, width: 3 };
  }
  if (isCar(item)) {
    paintCar(pen, backdrop.car, bodyPoses(item, backdrop), style);
    return;
  }
  for (const shape of shapes) {
    if (item.form === "boundary") paintBoundary(pen, shape.rings[0], style);
    else paintShape(pen, shape, style);
  }
  if (rows) paintWay(pen, rows);
  if (item.form === "waypoints" && shapes.length) {
    const [x, y] = toScreen(poseOf(item.value));
    const number = Number(item.field.split(".")[1]) + 1;
    if (number) paintLabel(pen, String(number), [x, y - 14]);
    if ("heading_deg" in item.value) paintArrow(pen, poseOf(item.value), INK);
  }
}

/** The words "Start" and "Goal", where there is room. @param {Pen} pen @param {Item} item @param {Backdrop} backdrop */
export function paintName(pen, item, backdrop) {
  if (backdrop.car.wheelbase * view.scale < 40) return;
  const [left, bottom, right, top] = bounds(shapesOf(item, backdrop)[0].rings[0]);
  paintLabel(pen, say(`form.${item.form}`), toScreen([(left + right) / 2, (bottom + top) / 2]));
}

/** @param {Pen} pen @param {number[][]} rows */
function paintWay(pen, rows) {
  const points = rows.map((row) => row.slice(1, 3));
  paintRings(pen, [points], { stroke: PURPLE, dash: [2, 5] }, false);
  for (const [index, point] of rows.length <= MOST_TIMES ? points.entries() : []) {
    const [x, y] = toScreen(point);
    paintLabel(pen, `${Number(rows[index][0].toFixed(1))} s`, [x + 22, y - 12], PURPLE);
  }
}
