// What is added to a problem from the side panel, in sizes that suit its vehicle.

import { bounds, DEGREE } from "./geometry.js";
import { edit, toast } from "./link.js";
import { tidy } from "./snapping.js";
import { fitScene } from "./stage.js";
import { state } from "./store.js";
import { view } from "./view.js";
import { say } from "./words.js";

/** The length and width of the car itself. */
export function carSize() {
  const car = state.scene?.backdrop?.car;
  const [back, , front] = car ? bounds(car.outlines[0]) : [-1, 0, 3.6];
  return { length: front - back, width: car?.width ?? 1.8, rear: -back };
}

/** To a tenth of a metre for a real car. @param {number} size */
function round(size) {
  return Number(size.toPrecision(2));
}

/** A row of slots from one centre to another, with the cars across it. @param {Point} from @param {Point} to */
export function rowBetween(from, to) {
  const [{ length, width }, rows] = [carSize(), state.scene?.data.car_park?.rows];
  const first = Math.max(0, ...[rows ?? []].flat().map((row) => Number(row?.last) || 0)) + 1;
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const [slot_width, direction_deg] = [
    round(1.38 * width),
    Math.round(Math.atan2(dy, dx) / DEGREE),
  ];
  const last = first + Math.round(Math.hypot(dx, dy) / slot_width);
  const angles = { direction_deg, heading_deg: direction_deg + 90 };
  return {
    first,
    last,
    x: from[0],
    y: from[1],
    ...angles,
    slot_length: round(1.15 * length),
    slot_width,
  };
}

/** A new entry for each kind of list. @type {Record<string, () => Table>} */
export const fresh = {
  trailers() {
    const { length, width, rear } = carSize();
    const last = state.scene?.derived.vehicle?.trailers?.at(-1);
    return {
      hitch_offset: round((last?.rear_overhang ?? rear) + 0.05 * length),
      wheelbase: round(0.65 * length),
      front_overhang: -round(0.26 * length),
      rear_overhang: round(0.2 * length),
      width,
      max_hitch_deg: 70,
    };
  },
  repeat: () => ({ count: 3, step: [round(carSize().length), 0] }),
  moves() {
    const top = state.scene?.derived.vehicle?.max_speed || 2;
    return { steering_deg: 0, speed: round(top / 2), distance: round(carSize().length / 2) };
  },
  rows() {
    const [x, y] = [view.x, view.y].map(Math.round);
    return rowBetween([x, y], [x + 5.5 * carSize().width, y]);
  },
  lanes() {
    const [[x, y], { length, width }] = [[view.x, view.y].map(Math.round), carSize()];
    const half = round(3 * length);
    return { start: [x - half, y], end: [x + half, y], width: round(3 * width) };
  },
};

/** @param {Pose} pose */
function poseTable([x, y, theta]) {
  return { x: tidy(x), y: tidy(y), heading_deg: tidy(theta / DEGREE) };
}

/** The buttons under a table's form. @param {string} name @param {Scene} scene @returns {Record<string, () => unknown>} */
export function tableActions(name, { data, backdrop }) {
  const { length, width } = carSize();
  if (name === "vehicle" && backdrop) {
    if (data.vehicle?.outline) return { no_outline: () => edit({ "vehicle.outline": null }) };
    const outline = backdrop.car.outlines[0].map((corner) => corner.map(tidy));
    return data.vehicle?.trailers ? {} : { outline: () => edit({ "vehicle.outline": outline }) };
  }
  if (name === "moves" && data.moves && data.goal) return { no_goal: () => edit({ goal: null }) };
  if (name !== "layout" || !backdrop) return {};
  if (data.layout) {
    const goal = data.goal?.region ? {} : { goal: poseTable((backdrop.goal ?? backdrop.start)[0]) };
    return {
      no_layout: () => edit({ layout: null, start: poseTable(backdrop.start[0]), ...goal }),
    };
  }
  /** A layout makes its own ends and boundary. @param {string} kind @param {number} along */
  const add = (kind, along) => async () => {
    const sizes = { slot_length: round(along * length), slot_width: round(1.38 * width) };
    const layout = { kind, ...sizes, aisle_width: round(1.3 * length) };
    await edit({ layout, start: null, goal: null, boundary: null });
    toast(say("replaced_ends"));
    fitScene();
  };
  return {
    parallel: add("parallel", 1.55),
    perpendicular: add("perpendicular", 1.15),
    angled: add("angled", 1.15),
  };
}
