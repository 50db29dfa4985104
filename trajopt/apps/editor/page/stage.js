// The plan: one canvas for what seldom changes, one above it for what moves, and pan and zoom.

import { byId, cleared, make, onNextFrame } from "./dom.js";
import { isCar, shapesOf, timetable } from "./items.js";
import { BLUE, ORANGE, PURPLE, paintCar, paintRings, RED, SERIES } from "./paint.js";
import { momentOf, paintFaintRoute, paintMark, paintRoute } from "./routes.js";
import { paintBackdrop, paintGrid, paintItem, paintName } from "./scenery.js";
import { isStale, shownItems, state, watch } from "./store.js";
import { fit, pin, setView, toScene, toScreen, zoom } from "./view.js";
import { say } from "./words.js";

const [below, above] = [make("canvas"), make("canvas")];

/** @param {(pen: Pen) => void} [paintOnTop] Draws the editor's handles. */
export function setUpStage(paintOnTop) {
  const stage = byId("stage");
  stage.prepend(below, above);
  const redrawBelow = onNextFrame(() => paintBelow(cleared(below)));
  const redrawAbove = onNextFrame(() => {
    const pen = cleared(above);
    paintAbove(pen);
    paintOnTop?.(pen);
  });
  let heldField = "";
  watch(
    ["items", "answer", "pinned", "status", "viewCount", "ground", "underlay", "rivals"],
    () => {
      redrawBelow();
      redrawAbove();
    },
  );
  watch(["held", "time", "selected", "ruler", "tool"], () => {
    if (heldField !== (state.held?.field ?? "")) redrawBelow();
    heldField = state.held?.field ?? "";
    redrawAbove();
  });
  const measure = () => setView({ width: stage.clientWidth, height: stage.clientHeight });
  new ResizeObserver(measure).observe(stage);
  measure();
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), pixelOf(event));
  });
}

/** Where on the plan an event happened. @param {MouseEvent} event */
export function pixelOf(event) {
  const box = above.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/**
 * Follow a pointer that has just been pressed, until it is released.
 * @param {PointerEvent} press @param {(event: PointerEvent) => void} onMove @param {() => void} [onEnd]
 */
export function follow(press, onMove, onEnd) {
  const [target, done] = [/** @type {HTMLElement} */ (press.currentTarget), new AbortController()];
  target.setPointerCapture(press.pointerId);
  target.addEventListener("pointermove", onMove, { signal: done.signal });
  for (const ending of ["pointerup", "pointercancel"]) {
    const end = () => {
      done.abort();
      onEnd?.();
    };
    target.addEventListener(ending, end, { signal: done.signal });
  }
}

/** @param {PointerEvent} press */
export function pan(press) {
  const grabbed = toScene(pixelOf(press));
  follow(press, (event) => pin(grabbed, pixelOf(event)));
}

/** Show the whole scene. Open ground gets some room around it, to draw in. */
export function fitScene() {
  const backdrop = state.scene?.backdrop;
  if (!backdrop) return;
  const stage = byId("stage");
  setView({ width: stage.clientWidth, height: stage.clientHeight });
  const shapes = state.items.flatMap((item) => shapesOf(item, backdrop));
  const points = [
    ...shapes.flatMap((shape) => shape.rings[0]),
    ...(backdrop.boundary ?? []),
    ...(state.ground?.marks?.method === "distance" ? (state.ground.extent ?? []) : []),
    ...(state.ground?.marks?.landmarks ?? []).flatMap(({ ground }) => (ground ? [ground] : [])),
    ...(state.answer?.motion?.poses[0] ?? []),
  ];
  const room = backdrop.boundary || state.scene?.data.boundary ? 0 : 1.5 * backdrop.car.wheelbase;
  fit(points.flatMap(([x, y]) => [-room, room].map((shift) => [x + shift, y + shift])));
}

/** @param {Item} item */
function isAbove(item) {
  return item === state.held || isCar(item) || timetable(item) !== null;
}

/** @param {Pen} pen */
function paintBelow(pen) {
  const { scene, answer, pinned } = state;
  if (state.underlay) {
    const [[left, bottom], [right, top]] = state.underlay.extent.map(toScreen);
    pen.globalAlpha = 0.7;
    pen.drawImage(state.underlay.picture, left, top, right - left, bottom - top);
    pen.globalAlpha = 1;
  }
  paintGrid(pen);
  if (!scene?.backdrop) return;
  paintBackdrop(pen, scene.backdrop);
  for (const item of shownItems()) if (!isAbove(item)) paintItem(pen, item, scene, 0);
  if (answer?.motion) (isStale() ? paintFaintRoute : paintRoute)(pen, answer.motion);
  for (const [n, { motion }] of state.rivals.entries()) {
    if (motion) paintFaintRoute(pen, motion, SERIES[n % SERIES.length]);
  }
  if (pinned?.motion) paintFaintRoute(pen, pinned.motion, PURPLE);
  if (state.ground?.drive) paintFaintRoute(pen, state.ground.drive, ORANGE);
}

/** @param {Pen} pen */
function paintAbove(pen) {
  const { scene, answer, pinned, time } = state;
  if (!scene?.backdrop) return;
  for (const item of shownItems().filter(isAbove)) {
    paintItem(pen, item, scene, time);
    if (isCar(item)) paintName(pen, item, scene.backdrop);
  }
  if (pinned?.motion && time > 0) {
    paintCar(pen, pinned.motion.car, momentOf(pinned.motion, time).poses, { stroke: PURPLE });
  }
  if (answer?.motion && !isStale() && time > 0) {
    const { poses, delta } = momentOf(answer.motion, time);
    paintCar(pen, answer.motion.car, poses, { fill: "#cfe6f5e6", stroke: BLUE, width: 2 }, delta);
  }
  if (answer?.mark && !isStale()) {
    paintMark(pen, answer.mark.at, say(answer.mark.proved ? "obstruction" : "nearest"));
  }
  for (const fault of state.held ? [] : scene.faults) {
    paintRings(pen, fault.rings, { fill: `${RED}aa`, stroke: RED });
    paintMark(pen, fault.at, fault.text);
  }
}
