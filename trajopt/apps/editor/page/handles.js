// How each kind of item is moved, turned and reshaped. Every function gives a new value.

import {
  bearing,
  between,
  bounds,
  distance,
  edges,
  place,
  rectangle,
  seenFrom,
} from "./geometry.js";
import { isCar, poseOf, shapesOf, timetable } from "./items.js";
import { snapAngle, snapLength, tidy } from "./snapping.js";
import { view } from "./view.js";

const ARM = 22; // pixels from a shape to the handle that turns it
const MOST_HANDLES = 300;
const LEAST_SIZE = 0.01; // m

/** The point that snaps when an item is moved. @param {Item} item @returns {Point} */
export function anchorOf(item) {
  return (
    timetable(item)?.[0].slice(1, 3) ?? item.value.points?.[0] ?? poseOf(item.value).slice(0, 2)
  );
}

/** @param {Item} item @param {Point} shift @returns {Table} */
export function shifted(item, [dx, dy]) {
  const [value, rows] = [item.value, timetable(item)];
  const add = (/** @type {Point} */ [x, y]) => [dx ? tidy(x + dx) : x, dy ? tidy(y + dy) : y];
  if (rows) return { ...value, motion: rows.map(([t, x, y, turn]) => [t, ...add([x, y]), turn]) };
  if (value.points) {
    const holes = value.holes?.map((/** @type {Point[]} */ hole) => hole.map(add));
    return { ...value, points: value.points.map(add), ...(holes && { holes }) };
  }
  const [x, y] = add([value.x, value.y]);
  return { ...value, x, y };
}

/** The points and holes of a shape, turned about the mean of its points. @param {Table} value @param {number} angle */
export function turned({ points, holes }, angle) {
  const mean = (/** @type {number} */ axis) =>
    points.reduce((/** @type {number} */ sum, /** @type {Point} */ p) => sum + p[axis], 0) /
    points.length;
  const centre = [mean(0), mean(1)];
  const turn = (/** @type {Point[]} */ ring) =>
    ring.map((point) => place(seenFrom(point, [...centre, 0]), [...centre, angle]).map(tidy));
  return { points: turn(points), ...(holes && { holes: holes.map(turn) }) };
}

/** @param {Item} item @param {Backdrop} backdrop @returns {Handle[]} */
export function handlesOf(item, backdrop) {
  const hasBadCorner = item.value.points?.some?.(
    (/** @type {Point} */ p) => !p?.every?.(Number.isFinite),
  );
  if (item.locked || hasBadCorner || !shapesOf(item, backdrop).length) return [];
  const { form, value } = item;
  if (isCar(item)) return [turner(value, bounds(backdrop.car.outlines[0])[2])];
  if (timetable(item)) return rowHandles(value, "motion", false, 1);
  if (form === "box") return [turner(value, value.length / 2), ...boxCorners(value)];
  if (form === "circle") return [rim(value)];
  if (form === "waypoints") return [rim(value), turner(value, value.radius)];
  const closed = form !== "polyline";
  return rowHandles(value, "points", closed, closed ? 3 : 2);
}

/** @param {Table} value @param {number} reach @returns {Handle} */
function turner(value, reach) {
  const pose = poseOf(value);
  return {
    at: place([reach + ARM / view.scale, 0], pose),
    kind: "turn",
    move: (to, snaps) => ({ ...value, heading_deg: snapAngle(bearing(pose, to), snaps) }),
  };
}

/** @param {Table} value @returns {Handle} */
function rim(value) {
  const size = (/** @type {Point} */ to) => distance([value.x, value.y], to);
  return {
    at: [value.x, value.y - value.radius],
    kind: "corner",
    move: (to, snaps) => ({ ...value, radius: Math.max(snapLength(size(to), snaps), LEAST_SIZE) }),
  };
}

/** Dragging a corner leaves the opposite one where it is. @param {Table} value @returns {Handle[]} */
function boxCorners(value) {
  const pose = poseOf(value);
  return rectangle(-value.length / 2, value.length / 2, value.width).map(([along, across]) => ({
    at: place([along, across], pose),
    kind: "corner",
    move(to) {
      const fixed = place([-along, -across], pose);
      const sizes = seenFrom(to, [...fixed, pose[2]]);
      const [length, width] = sizes.map((size) => Math.max(tidy(Math.abs(size)), LEAST_SIZE));
      const [x, y] = between(fixed, to).map(tidy);
      return { ...value, x, y, length, width };
    },
  }));
}

/**
 * A handle at each point or row of a timetable, and one between each two that adds another.
 * @param {Table} value @param {"points" | "motion"} key @param {boolean} closed @param {number} fewest
 * @returns {Handle[]}
 */
function rowHandles(value, key, closed, fewest) {
  /** @type {number[][]} */
  const rows = value[key];
  if (rows.length > MOST_HANDLES) return [];
  const first = key === "motion" ? 1 : 0;
  /** @param {number[]} row @param {number} index @param {number} replaced */
  const handle = (row, index, replaced) => ({
    at: row.slice(first, first + 2),
    move(/** @type {Point} */ to) {
      const moved = rows.toSpliced(index, replaced, row.toSpliced(first, 2, ...to));
      return {
        ...value,
        [key]: first ? retimed(moved, rows.toSpliced(index, replaced, row)) : moved,
      };
    },
  });
  /** @param {number[]} a @param {number[]} b A new row keeps the heading of the one before it. */
  const middle = (a, b) => [...between(a, b).slice(0, 3).map(tidy), ...a.slice(3)];
  return [
    ...rows.map((row, index) => ({
      ...handle(row, index, 1),
      kind: /** @type {const} */ ("corner"),
      ...(rows.length > fewest && {
        remove: () => ({ ...value, [key]: rows.toSpliced(index, 1) }),
      }),
    })),
    ...(rows.length > 1 ? edges(rows, closed) : []).map(([a, b], index) => ({
      ...handle(middle(a, b), index + 1, 0),
      kind: /** @type {const} */ ("add"),
    })),
  ];
}

/** A timetable in which each leg keeps the speed that it had `before`. @param {number[][]} rows @param {number[][]} before */
function retimed(rows, before) {
  /** @param {number[][]} table @param {number} n */
  const length = (table, n) => distance(table[n - 1].slice(1, 3), table[n].slice(1, 3));
  let delay = 0;
  return rows.map(([time, ...rest], n) => {
    if (n && length(before, n) && length(rows, n)) {
      delay += (time - rows[n - 1][0]) * (length(rows, n) / length(before, n) - 1);
    }
    return [delay ? tidy(time + delay) : time, ...rest];
  });
}
