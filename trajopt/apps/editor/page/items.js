// The things in a scene that can be selected, and their shapes.

import { DEGREE, place, placeAll, rectangle, rowAt, seenFrom } from "./geometry.js";

const MOST_COPIES = 20000;

/** @param {unknown} rows @param {number} size */
function isMatrix(rows, size) {
  return (
    Array.isArray(rows) &&
    rows.length > 0 &&
    rows.every((row) => Array.isArray(row) && row.length === size && row.every(Number.isFinite))
  );
}

/** A pose in the form of a problem file. @param {Pose} pose */
function poseTable([x, y, theta]) {
  return { x, y, heading_deg: theta / DEGREE };
}

/** @param {Table} value */
export function poseOf(value) {
  return [value.x, value.y, (value.heading_deg || 0) * DEGREE];
}

/** The items of a scene, from the lowest to the one that is drawn on top. @param {Scene} scene */
export function itemsOf({ data, editable, backdrop }) {
  if (!backdrop) return [];
  const own = new Set(editable);
  /** @type {Item[]} */
  const items = backdrop.slots.map((slot) => ({
    field: `slot.${slot.name}`,
    form: "slot",
    value: slot,
    locked: true,
  }));
  if (data.boundary) {
    const value = { points: data.boundary };
    items.push({ field: "boundary", form: "boundary", value, locked: !own.has("boundary") });
  }
  for (const list of ["zones", "obstacles", "waypoints"]) {
    for (const [index, entry] of (Array.isArray(data[list]) ? data[list] : []).entries()) {
      const [field, value] = [`${list}.${index}`, { ...entry }];
      const form = list === "obstacles" ? String(value.kind) : list;
      items.push({ field, form, value, locked: !own.has(field) });
    }
  }
  if (Array.isArray(data.goal?.region)) {
    const value = { points: data.goal.region };
    items.splice(backdrop.slots.length, 0, {
      field: "goal.region",
      form: "region",
      value,
      locked: false,
    });
  }
  for (const end of /** @type {const} */ (["goal", "start"])) {
    const poses = backdrop[end];
    if (!poses || (end === "goal" && data.goal?.region)) continue;
    items.push({ field: end, form: end, value: poseTable(poses[0]), locked: false });
  }
  return items;
}

/**
 * Where the item at a field is, once the lists have changed; empty if it is gone.
 * @param {string} field @param {Item[]} before @param {Item[]} after
 */
export function sameItem(field, before, after) {
  const [list, index] = field.split(".");
  if (list === "slot" || !/^\d+$/.test(index ?? "")) return field;
  const [old, now] = [before, after].map((items) =>
    items.filter((item) => item.field.startsWith(`${list}.`)).map((i) => JSON.stringify(i.value)),
  );
  const own = old[Number(index)];
  const moved = now[Number(index)] === own ? Number(index) : now.indexOf(own);
  if (old.length === now.length && old.filter((value, n) => value !== now[n]).length < 2)
    return field;
  return moved < 0 ? "" : `${list}.${moved}`;
}

/** @param {Item} item */
export function isCar(item) {
  return item.form === "start" || item.form === "goal";
}

/** @param {Item} item */
export function isObstacle(item) {
  return item.field.startsWith("obstacles.");
}

/** The rows [t, x, y, heading_deg] of an item that moves. @param {Item} item @returns {number[][] | null} */
export function timetable(item) {
  const rows = item.value.motion;
  if (!isMatrix(rows, 3)) return isMatrix(rows, 4) ? rows : null;
  return rows.map((/** @type {number[]} */ row, /** @type {number} */ index) => {
    const leg = Math.max(Math.min(index, rows.length - 2), 0);
    const [from, to] = [rows[leg], rows[leg + 1] ?? row];
    return [...row, Math.round(Math.atan2(to[2] - from[2], to[1] - from[1]) / DEGREE)];
  });
}

/** The pose of each body of the start's or the goal's vehicle. @param {Item} item @param {Backdrop} backdrop */
export function bodyPoses(item, backdrop) {
  const poses = (item.form === "start" ? backdrop.start : backdrop.goal) ?? backdrop.start;
  const pose = poseOf(item.value);
  return poses.map((body) => [
    ...place(seenFrom(body, poses[0]), pose),
    body[2] - poses[0][2] + pose[2],
  ]);
}

/**
 * The shapes of an item at a time. There are none if its numbers make no sense.
 * @param {Item} item @param {Backdrop} backdrop @returns {Shape[]}
 */
export function shapesOf(item, backdrop, time = 0) {
  const plain = { closed: true, radius: 0, look: item.form };
  if (item.form === "slot") return [{ ...plain, rings: [item.value.corners] }];
  if (isCar(item)) {
    return bodyPoses(item, backdrop).map((pose, body) => ({
      ...plain,
      rings: [placeAll(backdrop.car.outlines[body], pose)],
    }));
  }
  const shape = writtenShape(item);
  if (!shape) return [];
  const rows = timetable(item);
  return (rows ? [moverPose(rows, time)] : copies(item.value.repeat)).map((pose) => ({
    ...shape,
    rings: shape.rings.map((ring) => placeAll(ring, pose)),
  }));
}

/** @param {Item} item @returns {Shape | null} */
function writtenShape({ form, value }) {
  const closed = !["polyline", "circle", "waypoints"].includes(form);
  let rings = [value.points, ...(Array.isArray(value.holes) ? value.holes : [])];
  if (form === "circle" || form === "waypoints") rings = [[[value.x, value.y]]];
  if (form === "box") {
    rings = [placeAll(rectangle(-value.length / 2, value.length / 2, value.width), poseOf(value))];
  }
  // A bad corner is left out, so that the rest of its shape can still be seen and selected.
  rings = rings.map((ring) => (Array.isArray(ring) ? ring.filter((p) => isMatrix([p], 2)) : []));
  if (!rings.every((ring) => ring.length)) return null;
  const radius = Math.max(Number(value.radius) || 0, 0);
  return {
    rings,
    closed,
    radius,
    look: value.blocks === "wheels" ? "kerb" : (value.looks_like ?? "obstacle"),
  };
}

/** Where `repeat` puts each copy. @param {unknown} repeat */
function copies(repeat) {
  let poses = [[0, 0, 0]];
  for (const row of /** @type {Table[]} */ ([repeat ?? []].flat())) {
    if (!isMatrix([row?.step], 2) || !(row.count >= 1 && poses.length * row.count <= MOST_COPIES))
      continue;
    poses = poses.flatMap(([x, y]) =>
      Array.from({ length: row.count }, (_, n) => [x + n * row.step[0], y + n * row.step[1], 0]),
    );
  }
  return poses;
}

/** From each row to the next, a mover turns the shorter way. @param {number[][]} rows @param {number} time */
function moverPose(rows, time) {
  const times = rows.map((row) => row[0]);
  const first = rowAt(times, time, (index) => [index])[0];
  const near = rows[Math.floor(first)][3];
  return rowAt(times, time, (index) => {
    const [, x, y, heading] = rows[index];
    return [x, y, (heading - 360 * Math.round((heading - near) / 360)) * DEGREE];
  });
}
