// Selecting and dragging on the plan, and drawing the handles for it.

import { change } from "./actions.js";
import { byId } from "./dom.js";
import { between, distance, distanceToRim, isInside } from "./geometry.js";
import { anchorOf, handlesOf, shifted } from "./handles.js";
import { isCar, shapesOf } from "./items.js";
import { BLUE, INK, paintDot, paintLabel, paintRings, paintShape } from "./paint.js";
import { pointSnapper, snapLength, snapsAt } from "./snapping.js";
import { follow, pan, pixelOf } from "./stage.js";
import { selectedItem, shownItems, state, update } from "./store.js";
import { hoverWithTool, pressWithTool } from "./tools.js";
import { toScene, toScreen, view } from "./view.js";

const [REACH, LEAST_DRAG] = [9, 3]; // pixels

/** Whether one of the last two presses was a tool's: a double click also ends a drawing. */
let [wasDrawing, isDrawing] = [false, false];

/** The handles on the screen: those of the selected item, the start and the goal. */
function shownHandles() {
  const backdrop = state.scene?.backdrop;
  if (!backdrop || state.tool !== "select") return [];
  return shownItems()
    .filter((item) => item.field === state.selected || isCar(item))
    .flatMap((item) => handlesOf(item, backdrop).map((handle) => ({ item, handle })));
}

/** What is under a pixel: a handle, or else the topmost item. @param {Point} pixel @returns {{item?: Item, handle?: Handle}} */
function hit(pixel) {
  const [point, backdrop] = [toScene(pixel), state.scene?.backdrop];
  const grip = shownHandles().find(({ item, handle }) => {
    const away = distance(toScreen(handle.at), pixel);
    // A small thing's handles crowd its middle, by which it is moved.
    const middle = "x" in item.value && !item.value.motion && toScreen(anchorOf(item));
    return away < REACH && (!middle || away < distance(middle, pixel) - 2);
  });
  if (grip || !backdrop) return grip ?? {};
  /** @param {Item} item A zone yields to the slots in it, and a boundary is only its line. */
  const covers = (item, filled = !["boundary", "zones", "region"].includes(item.form)) =>
    shapesOf(item, backdrop, state.time).some(
      (shape) =>
        (filled && shape.closed && isInside(point, shape.rings)) ||
        (item.form !== "slot" &&
          distanceToRim(point, item.form === "zones" ? { ...shape, radius: 0 } : shape) <
            (0.7 * REACH) / view.scale),
    );
  const items = shownItems();
  const zones = items.filter((item) => ["zones", "region"].includes(item.form));
  return { item: items.findLast((item) => covers(item)) ?? zones.find((z) => covers(z, true)) };
}

/** @param {PointerEvent} press @param {Item} item @param {Handle} [handle] */
function drag(press, item, handle) {
  const [pixel, snap] = [pixelOf(press), pointSnapper(item.field)];
  const [from, anchor] = [toScene(pixel), anchorOf(item)];
  /** @param {Point} to @param {boolean} snaps */
  const valueAt = (to, snaps) => {
    if (handle) return handle.move(handle.kind === "turn" ? to : snap(to, snaps), snaps);
    const shift = anchor.map((value, axis) =>
      Math.abs(to[axis] - from[axis]) * view.scale < 1
        ? 0
        : snapLength(value + to[axis] - from[axis], snaps) - value,
    );
    return shifted(item, shift);
  };
  let moved = false;
  follow(
    press,
    (event) => {
      moved ||= distance(pixelOf(event), pixel) >= LEAST_DRAG;
      if (!moved || state.selected !== item.field) return; // Escape ends a drag
      update({ held: { ...item, value: valueAt(toScene(pixelOf(event)), snapsAt(event)) } });
    },
    () => moved && state.held && change(item, state.held.value),
  );
}

/** @param {PointerEvent} press */
function onPress(press) {
  byId("stage").focus();
  if (press.button) return pan(press);
  [wasDrawing, isDrawing] = [isDrawing || state.tool !== "select", state.tool !== "select"];
  if (state.tool !== "select") return pressWithTool(press);
  const { item, handle } = hit(pixelOf(press));
  update({ selected: item?.field ?? "" });
  return item && !item.locked ? drag(press, item, handle) : pan(press);
}

/** @param {PointerEvent} event */
function onHover(event) {
  const digits = view.scale > 100 ? 3 : 2;
  const [x, y] = toScene(pixelOf(event)).map((value) => value.toFixed(digits));
  byId("coordinates").textContent = `x ${x}  y ${y} m`;
  if (event.buttons) return;
  let cursor = "crosshair";
  if (state.tool === "select") {
    const { item, handle } = hit(pixelOf(event));
    cursor = handle || item?.form === "slot" ? "pointer" : item && !item.locked ? "move" : "grab";
  } else hoverWithTool(event);
  byId("stage").style.cursor = cursor;
}

export function setUpPointer() {
  Object.assign(byId("stage"), {
    onpointerdown: onPress,
    onpointermove: onHover,
    oncontextmenu: () => false,
    ondblclick(/** @type {MouseEvent} */ event) {
      const { item, handle } = hit(pixelOf(event));
      if (item && handle?.remove && !wasDrawing) change(item, handle.remove());
    },
  });
}

/** The selection, the handles and the ruler. @param {Pen} pen */
export function paintHandles(pen) {
  const [item, backdrop] = [selectedItem(), state.scene?.backdrop];
  for (const shape of item && backdrop ? shapesOf(item, backdrop, state.time) : []) {
    paintShape(pen, shape, { stroke: BLUE, width: 2.5 });
  }
  for (const { handle } of shownHandles()) {
    const [x, y] = toScreen(handle.at);
    const radius = { corner: 5, add: 3.5, turn: 8 }[handle.kind];
    paintDot(pen, [x, y], radius, { fill: handle.kind === "add" ? BLUE : "#fff", stroke: BLUE });
    if (handle.kind !== "turn") continue;
    pen.beginPath();
    pen.arc(x, y, 4, 0.6, 5.4);
    pen.lineTo(x + 0.5, y - 1);
    pen.stroke();
  }
  const [a, b] = state.ruler;
  if (b && distance(a, b)) {
    paintRings(pen, [[a, b]], { stroke: INK, width: 1, dash: [4, 3] }, false);
    const sides = [0, 1].map((axis) => Math.abs(b[axis] - a[axis]).toFixed(2)).join(" × ");
    const text = `${state.tool === "box" ? sides : distance(a, b).toFixed(2)} m`;
    const [x, y] = toScreen(between(a, b));
    paintLabel(pen, text, [x, y - 12]);
  }
}
