// The tools that draw something new, and the ruler.

import { add } from "./actions.js";
import { bearing, between, DEGREE, distance, placeAll, rectangle } from "./geometry.js";
import { pointSnapper, snapAngle, snapLength, snapsAt, tidy } from "./snapping.js";
import { follow, pixelOf } from "./stage.js";
import { rowBetween } from "./starters.js";
import { state, update, watch } from "./store.js";
import { toScene, view } from "./view.js";

const WALKING = 1.2; // m/s
const SAME_PLACE = 6; // pixels

/** A sixth of the car's width: the size of what is placed by a click alone. */
function smallSize() {
  return tidy((state.scene?.backdrop?.car.width ?? 1.8) / 6);
}

/** @param {string} field @param {string} form @param {Table} value @returns {Item} */
function item(field, form, value) {
  return { field, form, value, locked: false };
}

/** @param {string} kind @param {Table} value */
function obstacle(kind, value) {
  return item("obstacles.new", kind, { kind, ...value });
}

/** @param {Point[]} points */
function disc([centre, rim]) {
  const radius = snapLength(distance(centre, rim), state.snaps) || smallSize();
  return { x: centre[0], y: centre[1], radius };
}

/** @param {Point[]} points */
function box([a, b]) {
  const [x, y] = between(a, b).map(tidy);
  const [length, width] = [0, 1].map((i) => tidy(Math.abs(b[i] - a[i])) || tidy(3 * smallSize()));
  return obstacle("box", { x, y, length, width });
}

/** Someone who walks along the points. @param {Point[]} points */
function walker(points) {
  let time = 0;
  const motion = points.map((point, index) => {
    const before = points[Math.max(index - 1, 0)];
    if (index) time += Math.max(Math.round((10 * distance(before, point)) / WALKING) / 10, 0.1);
    const heading = index ? bearing(before, point) : bearing(point, points[1] ?? point);
    return [tidy(time), ...point, snapAngle(heading, false)];
  });
  return obstacle("circle", { x: 0, y: 0, radius: smallSize(), motion });
}

/** A zone at half the car's top speed. @param {Point[]} points */
function zone(points) {
  const vehicle = state.scene?.data.vehicle;
  const top = vehicle?.max_speed ?? vehicle?.max_speed_kmh / 3.6;
  return item("zones.new", "zones", { points, max_speed: tidy(top / 2) || 1 });
}

/** A row of slots, which is shown as its outline while it is drawn. @param {Point[]} points */
function slots([from, to]) {
  const row = rowBetween(from, to);
  const along = (row.last - row.first + 0.5) * row.slot_width;
  const outline = rectangle(-row.slot_width / 2, along, row.slot_length);
  const points = placeAll(outline, [...from, row.direction_deg * DEGREE]);
  return item("car_park.rows.new", "zones", { points, row });
}

/**
 * Each tool has a key and an icon. It makes an item from a drag, or else from at least `clicks` points.
 * @type {Record<string, {key: string, icon: string, clicks?: number, make?: (points: Point[]) => Item}>}
 */
export const TOOLS = {
  select: { key: "v", icon: "M6 3l13 10-6 1-3 6z" },
  box: { key: "b", icon: "M3 7h18v10H3z", make: box },
  circle: {
    key: "c",
    icon: "M12 4a8 8 0 1 0 .01 0",
    make: (points) => obstacle("circle", disc(points)),
  },
  polygon: {
    key: "p",
    icon: "M4 9l8-6 9 7-5 10H7z",
    clicks: 3,
    make: (points) => obstacle("polygon", { points }),
  },
  polyline: {
    key: "w",
    icon: "M4 20V6h16v14",
    clicks: 2,
    make: (points) => obstacle("polyline", { points }),
  },
  kerb: {
    key: "k",
    icon: "M2 17h9v-6h11",
    clicks: 2,
    make: (points) => obstacle("polyline", { points, blocks: "wheels" }),
  },
  boundary: {
    key: "o",
    icon: "M3 8V3h5M16 3h5v5M21 16v5h-5M8 21H3v-5",
    clicks: 3,
    make: (points) => item("boundary", "boundary", { points }),
  },
  zones: { key: "z", icon: "M3 5h18v14H3zM3 13l8-8M7 19L21 5M15 19l6-6", clicks: 3, make: zone },
  region: {
    key: "t",
    icon: "M3 5h18v14H3zM8 12l3 3 5-6",
    clicks: 3,
    make: (points) => item("goal.region", "region", { points }),
  },
  rows: { key: "l", icon: "M3 19V5h18v14M9 5v14M15 5v14", make: slots },
  waypoints: {
    key: "y",
    icon: "M7 21V3l12 5-12 5",
    make: (points) => item("waypoints.new", "waypoints", disc(points)),
  },
  mover: {
    key: "m",
    icon: "M6 9a3 3 0 1 0 .01 0M12 12h9M17 8l4 4-4 4",
    clicks: 2,
    make: walker,
  },
  measure: { key: "d", icon: "M2 8h20v8H2zM7 8v4M12 8v4M17 8v4" },
};

/** The corners that were taken back. @type {Point[]} */
let undone = [];
let snap = pointSnapper();

/** @param {string} tool */
export function choose(tool) {
  [undone, snap] = [[], pointSnapper()];
  update({ tool, corners: [], held: null, ruler: [], ...(tool !== "select" && { selected: "" }) });
}

/** @param {MouseEvent} event */
function pointOf(event) {
  return snap(toScene(pixelOf(event)), snapsAt(event));
}

/** @param {PointerEvent} press */
export function pressWithTool(press) {
  const [{ make, clicks }, point] = [TOOLS[state.tool], pointOf(press)];
  const clicked = state.corners;
  if (clicks) {
    const isAt = (/** @type {Point} */ other) => distance(other, point) * view.scale < SAME_PLACE;
    if (clicked.slice(-1).some(isAt)) finishDrawing();
    else if (clicks === 3 && clicked.slice(0, 1).some(isAt)) finishDrawing();
    else {
      undone = [];
      update({ corners: [...clicked, point] });
    }
    hoverWithTool(press);
    return;
  }
  const show = (/** @type {PointerEvent} */ event) => {
    const points = [point, pointOf(event)];
    update(make ? { held: make(points), ruler: points } : { ruler: points });
  };
  show(press);
  follow(press, show, () => state.held && hand(state.held));
}

/** Show the shape as it would be with one more point. @param {PointerEvent} event */
export function hoverWithTool(event) {
  const points = [...state.corners, pointOf(event)];
  if (points[1]) update({ held: TOOLS[state.tool].make?.(points), ruler: points.slice(-2) });
}

/** Take back the last corner of an unfinished shape, or put it back. Tells whether there was one. @param {boolean} isRedo */
export function undoCorner(isRedo) {
  const corners = [...state.corners];
  const [from, to] = isRedo ? [undone, corners] : [corners, undone];
  if (!from.length) return corners.length > 0;
  to.push(...from.splice(-1));
  update({ corners });
  return true;
}

watch(["corners"], () => {
  const { corners, tool } = state;
  if (TOOLS[tool].clicks)
    update({ held: corners[0] ? TOOLS[tool].make?.(corners) : null, ruler: [] });
});

/** End a shape that is drawn point by point, if it has enough of them. */
export function finishDrawing() {
  const { make, clicks } = TOOLS[state.tool];
  if (make && clicks && state.corners.length >= clicks) hand(make(state.corners));
}

/** @param {Item} drawn */
function hand(drawn) {
  choose("select");
  update({ held: drawn });
  add(drawn);
}
