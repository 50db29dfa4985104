// Charts of speed, steering and acceleration against time, with a cursor.

import { cleared } from "./dom.js";
import { DEGREE, rowAt } from "./geometry.js";
import { BLUE, GREY, INK, PURPLE, paintDot, paintPixels, SILVER } from "./paint.js";
import { isStale, state } from "./store.js";
import { words } from "./words.js";

export const SIGNALS = /** @type {const} */ (["v", "delta", "a"]);
const [TOP, RIM] = [22, 5]; // pixels

/** @param {HTMLCanvasElement} canvas @param {typeof SIGNALS[number]} name @param {number} duration */
export function paintSignal(canvas, name, duration) {
  const [pen, motion, pinned] = [cleared(canvas), state.answer?.motion, state.pinned?.motion];
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(pen, { fillStyle: GREY, textAlign: "left" });
  pen.fillText(words[`signal.${name}.name`], RIM, 14);
  if (!motion || !duration) return;
  const values = [...motion[name], ...(pinned?.[name] ?? [])];
  const peak = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0.01);
  /** @param {number} time @param {number} value */
  const pixel = (time, value) => [
    (width * time) / duration,
    TOP + ((height - TOP - RIM) * (1 - value / peak)) / 2,
  ];
  /** @param {Motion} shown @param {Style} style */
  const curve = (shown, style) =>
    paintPixels(pen, [shown.t.map((time, row) => pixel(time, shown[name][row]))], style, false);
  paintPixels(pen, [[pixel(0, 0), pixel(duration, 0)]], { stroke: "#d5d9dd", width: 1 }, false);
  if (pinned) curve(pinned, { stroke: PURPLE, dash: [4, 4] });
  curve(motion, { stroke: isStale() ? SILVER : BLUE, width: 2 });

  const [now] = rowAt(motion.t, state.time, (row) => [motion[name][row]]);
  const cursor = [pixel(state.time, peak), pixel(state.time, -peak)];
  paintPixels(pen, [cursor], { stroke: GREY, width: 1 }, false);
  paintDot(pen, pixel(state.time, now), 3, { fill: INK });
  const unit = name === "v" ? motion.car.speed_unit : words[`signal.${name}.unit`];
  const shown = unit === "km/h" ? 3.6 * now : now;
  const reading = name === "delta" ? (now / DEGREE).toFixed(1) : `${shown.toFixed(2)} `;
  pen.textAlign = "right";
  pen.fillText(reading + unit, width - RIM, 14);
}
