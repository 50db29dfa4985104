// The keyboard.

import { nudge, removeSelected } from "./actions.js";
import { stepBack } from "./bars.js";
import { byId } from "./dom.js";
import { roundStep } from "./geometry.js";
import { togglePlay } from "./player.js";
import { fitScene } from "./stage.js";
import { state, update } from "./store.js";
import { choose, finishDrawing, TOOLS } from "./tools.js";
import { setView, view, zoom } from "./view.js";

/** @param {number} x @param {number} y Moves the selected item, or else the view. */
function arrow(x, y) {
  return (/** @type {KeyboardEvent} */ event) => {
    const step = roundStep(2 / view.scale) * (event.shiftKey || !state.selected ? 10 : 1);
    if (state.selected) nudge([x * step, y * step], 0);
    else setView({ x: view.x + x * step, y: view.y + y * step });
  };
}

/** @param {KeyboardEvent} event */
function selectNext(event) {
  const fields = state.items.filter((item) => !item.locked).map((item) => item.field);
  if (!event.shiftKey) fields.reverse();
  update({ selected: fields[(fields.indexOf(state.selected) + 1) % fields.length] ?? "" });
}

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const WITH_CONTROL = {
  z: (event) => stepBack(event.shiftKey),
  y: () => stepBack(true),
  s: () => {
    byId("stage").focus(); // a field that is being typed in is sent first
    byId("save").click();
  },
};

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const ALONE = {
  ...Object.fromEntries(Object.entries(TOOLS).map(([name, { key }]) => [key, () => choose(name)])),
  " ": togglePlay,
  enter: finishDrawing,
  escape: () => {
    choose("select");
    update({ selected: "" });
  },
  delete: removeSelected,
  backspace: removeSelected,
  arrowleft: arrow(-1, 0),
  arrowright: arrow(1, 0),
  arrowup: arrow(0, 1),
  arrowdown: arrow(0, -1),
  r: (event) => nudge([0, 0], event.shiftKey ? -5 : 5),
  n: selectNext,
  f: fitScene,
  i: () => byId("picture").click(),
  g: () => byId("snap").click(),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
};

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const [key, target] = [event.key.toLowerCase(), /** @type {HTMLElement} */ (event.target)];
  const hasControl = event.ctrlKey || event.metaKey;
  const belongsToTarget = hasControl
    ? key !== "s" && target.matches("input") && (state.typing || !target.hasAttribute("name"))
    : target.matches("input:not([type=range]), select") ||
      (target.matches("input") && key.startsWith("arrow")) ||
      (target.matches("button, summary") && [" ", "enter"].includes(key));
  const action = (hasControl ? WITH_CONTROL : ALONE)[key];
  if (!action || belongsToTarget || event.altKey || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  action(event);
}
