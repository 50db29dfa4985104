// The video and its frames: when each begins, and going from one to another.

import { make } from "./dom.js";
import { send } from "./link.js";

const SAME_FRAME = 0.002; // s
const USUAL_FRAME = 1 / 30; // s; the step in a file that does not list its frames
export const video = make("video", { muted: true, preload: "auto" });
/** When each frame begins, if the file says so. @type {number[]} */
let times = [];
let wanted = "";

/** Show one of the marks' videos, or let go of it. @param {string} name */
export async function openVideo(name) {
  [wanted, times] = [name, []];
  video.removeAttribute("src");
  video.load();
  if (!name) return;
  const { value } = await send("frame-times");
  if (name !== wanted) return;
  times = value?.video === name ? value.times : [];
  video.src = `ground/${name}`;
}

/** @param {number} time */
function numberAt(time) {
  let [low, high] = [0, times.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time + SAME_FRAME / 20) low = middle;
    else high = middle;
  }
  return low;
}

/** When the frame began that is on the screen at a time. @param {number} time */
export function frameTime(time) {
  return times[numberAt(time)] ?? time;
}

/** The marked frame that is on the screen at a time. @param {Frame[]} frames @param {number} time */
export function frameAt(frames, time) {
  const begins = frameTime(time);
  return frames.find((frame) => Math.abs(frameTime(frame.time) - begins) < SAME_FRAME);
}

/** Show the frame that is on the screen at a time. @param {number} time */
export function seek(time) {
  video.pause();
  const number = numberAt(time);
  const [begins, ends] = [frameTime(Math.max(time, 0)), times[number + 1]];
  video.currentTime = ends ? (begins + ends) / 2 : begins + SAME_FRAME / 2; // safe from rounding
}

/** Go on or back by one frame, or by about a second. @param {number} sign */
export function step(sign, bySecond = false) {
  const now = video.currentTime;
  if (!times.length) seek(now - SAME_FRAME / 2 + sign * (bySecond ? 1 : USUAL_FRAME));
  else if (bySecond) seek(now + sign);
  else seek(times[numberAt(now) + sign] ?? now);
}
