// The picture or video in the dialog: pan and zoom, and what is drawn over it.

import { byId, cleared, onNextFrame } from "./dom.js";
import { frameAt, frameTime, openVideo, video } from "./frames.js";
import { distance, placeAll } from "./geometry.js";
import { INK, ORANGE, paintDot, paintLabel, paintPixels } from "./paint.js";
import { momentOf } from "./routes.js";
import { follow } from "./stage.js";
import { isStale, state, watch } from "./store.js";
import { say } from "./words.js";

const SKY = "#56B4E9";
const picture = new Image();
/** `time` is the shown frame's own. The picture's corner is at `left`, `top` of the canvas. */
export const shown = { time: 0, isReady: false, hasFailed: false, left: 0, top: 0, scale: 1 };

const canvas = /** @type {HTMLCanvasElement} */ (byId("viewer"));
const redraw = onNextFrame(paint);

export function showWhole() {
  const [width, height] = state.ground?.marks?.size ?? [1, 1];
  shown.scale = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  shown.left = (canvas.clientWidth - shown.scale * width) / 2;
  shown.top = (canvas.clientHeight - shown.scale * height) / 2;
  redraw();
}

/** @param {(pixel: Point) => void} onClick @param {() => void} onFrame */
export function setUpViewer(onClick, onFrame) {
  let source = "";
  watch(["ground"], () => {
    const marks = state.ground?.marks;
    const wanted = marks?.video ?? marks?.picture ?? "";
    if (source === wanted) return;
    source = wanted;
    Object.assign(shown, { time: 0, isReady: false, hasFailed: false });
    openVideo(marks?.video ?? "");
    if (marks && !marks.video) picture.src = `ground/${source}`;
    showWhole();
  });
  watch(["ground", "answer"], redraw);
  /** @param {boolean} isReady */
  const settle = (isReady) => {
    Object.assign(shown, { isReady, hasFailed: !isReady });
    paint();
    onFrame();
  };
  picture.onload = () => settle(true);
  picture.onerror = video.onerror = () => settle(false);
  video.onloadedmetadata = () => video.videoWidth || settle(false);
  video.onloadeddata = () => settle(video.videoWidth > 0);
  /** @type {VideoFrameRequestCallback} */
  const takeFrame = (_, { mediaTime }) => {
    shown.time = frameTime(mediaTime); // after a seek, Firefox gives the time that was asked for
    settle(true);
    video.requestVideoFrameCallback(takeFrame);
  };
  video.requestVideoFrameCallback(takeFrame);
  new ResizeObserver(showWhole).observe(canvas);

  canvas.onwheel = (event) => {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002));
    shown.left += (event.offsetX - shown.left) * (1 - factor);
    shown.top += (event.offsetY - shown.top) * (1 - factor);
    shown.scale *= factor;
    redraw();
  };
  canvas.onpointerdown = (press) => {
    const [{ left, top, scale }, at] = [shown, [press.offsetX, press.offsetY]];
    let moved = press.button !== 0;
    const pan = (/** @type {PointerEvent} */ { offsetX: x, offsetY: y }) => {
      moved ||= distance(at, [x, y]) > 4;
      if (moved) Object.assign(shown, { left: left + x - at[0], top: top + y - at[1] });
      redraw();
    };
    const pixel = [at[0] - left, at[1] - top].map((value) => Number((value / scale).toFixed(2)));
    follow(press, pan, () => moved || onClick(pixel));
  };
}

/** @param {Point} pixel */
function onCanvas([u, v]) {
  return [shown.left + u * shown.scale, shown.top + v * shown.scale];
}

/** Points of the ground on the canvas, but for those behind the camera. @param {Point[]} points */
function projected(points) {
  const { toPixels = [], origin = [0, 0] } = /** @type {Ground} */ (state.ground);
  return points.flatMap(([x, y]) => {
    const [u, v, w] = toPixels.map(([a, b, c]) => a * (x - origin[0]) + b * (y - origin[1]) + c);
    return w > 0 ? [onCanvas([u / w, v / w])] : [];
  });
}

function paint() {
  const [pen, { ground, answer }] = [cleared(canvas), state];
  if (!ground?.marks) return;
  const { marks, drive, start = 0 } = ground;
  const [width, height] = marks.size.map((side) => side * shown.scale);
  if (shown.isReady) {
    pen.drawImage(marks.video ? video : picture, shown.left, shown.top, width, height);
  }
  const optimal = drive && !isStale() && answer?.status !== "lesson" ? answer?.motion : null;
  for (const motion of [optimal, drive]) {
    if (!motion) continue;
    const style = motion === drive ? { stroke: ORANGE } : { stroke: SKY, dash: [7, 5] };
    const body = placeAll(motion.car.outlines[0], momentOf(motion, shown.time - start).poses[0]);
    paintPixels(pen, [projected(motion.poses[0])], { ...style, width: 2.5 }, false);
    paintPixels(pen, [projected(body)], style);
  }
  const wheels = Object.entries(frameAt(marks.frames, shown.time)?.wheels ?? {});
  for (const [name, pixel] of wheels) paintPoint(pen, pixel, say(`ground.${name}`));
  for (const [n, { pixel }] of marks.landmarks.entries()) paintPoint(pen, pixel, "ABCD"[n]);
}

/** @param {Pen} pen @param {Point} pixel @param {string} text */
function paintPoint(pen, pixel, text) {
  const [x, y] = onCanvas(pixel);
  paintDot(pen, [x, y], 6, { stroke: INK, width: 3.5 });
  paintDot(pen, [x, y], 6, { stroke: "#fff" });
  paintDot(pen, [x, y], 1.2, { fill: "#f00" });
  paintLabel(pen, text, [x, y + 17]);
}
