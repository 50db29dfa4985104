// The picture or video of the ground: its marks, and what Python has made of them.

import { send, toast } from "./link.js";
import { state, update, watch } from "./store.js";
import { say } from "./words.js";

const TRIES = 3; // to save a change, while another tab keeps changing the marks

/** @typedef {{before: Marks | null, after: Marks | null}} Step */
/** The changes that this page can undo and redo. @type {{past: Step[], future: Step[]}} */
export const steps = { past: [], future: [] };
/** Settles when every change so far is saved. @type {Promise<unknown>} */
export let saving = Promise.resolve();

export async function refreshGround() {
  const { value } = await send("ground");
  if (value) update({ ground: value });
}

/** Run a task after the earlier ones, and show its error. @param {() => Promise<unknown>} task */
function inTurn(task) {
  saving = saving.then(task).catch((error) => toast(error.message, true));
  return saving;
}

/**
 * Save what `change` makes of the newest marks, which may be another tab's.
 * @param {(marks: Marks | null) => Marks | null} change @param {(step: Step) => unknown} onSaved
 */
async function save(change, onSaved) {
  for (let tries = 0; tries < TRIES; tries++) {
    const { marks: before = null, edition = "" } = state.ground ?? {};
    const { value } = await send("mark", {
      fields: change(structuredClone(before)) ?? {},
      name: edition,
    });
    if (!value) return;
    if (!value.outdated) onSaved({ before, after: value.marks });
    update({ ground: value });
    if (!value.outdated) return;
  }
  throw new Error(say("ground.replaced"));
}

/** @param {unknown} one @param {unknown} other */
function differ(one, other) {
  return JSON.stringify(one) !== JSON.stringify(other);
}

/** @param {Step} step */
function record(step) {
  if (differ(step.before, step.after)) Object.assign(steps, { future: [] }).past.push(step);
}

/** Refuse to change the marks of another picture. @param {Marks | null} marks @param {Marks | null} meant */
function checkPicture(marks, meant) {
  if (marks?.picture !== meant?.picture || marks?.video !== meant?.video) {
    throw new Error(say("ground.replaced"));
  }
}

/**
 * Change the marks of the picture that is shown, and save them.
 * @template Value
 * @param {(marks: Marks, value: Value) => unknown} change
 * @param {Promise<Value>} [needed] What the change waits for. Later changes wait with it.
 */
export function changeMarks(change, needed) {
  const meant = state.ground?.marks ?? null;
  needed?.catch(() => {}); // it is shown in its turn
  return inTurn(async () => {
    const value = /** @type {Value} */ (await needed);
    await save((marks) => {
      checkPicture(marks, meant);
      if (marks) change(marks, value);
      return marks;
    }, record);
  });
}

/** Start anew from these marks, or remove the picture. @param {Marks | null} marks */
export function replaceMarks(marks) {
  return inTurn(() => save(() => marks, record));
}

/**
 * Make in `now` the changes that lead `from` one value `to` another, and keep all else.
 * @param {any} now @param {any} from @param {any} to @returns {any}
 */
function merged(now, from, to) {
  if (!differ(from, to)) return now;
  if (![now, from, to].every((value) => value?.constructor === Object)) return to;
  const keys = Object.keys({ ...now, ...to });
  const entries = keys.map((key) => [key, merged(now[key], from[key], to[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Marks whose lists are tables, so that each entry merges alone. @param {Marks} marks */
function keyed(marks) {
  const frames = Object.fromEntries(marks.frames.map((frame) => [frame.time, frame]));
  return { ...marks, frames, landmarks: { ...marks.landmarks } };
}

/** Undo this page's last change, or redo it. What other tabs did stays. @param {boolean} isUndo */
export function retrace(isUndo) {
  return inTurn(async () => {
    const [source, target] = isUndo ? [steps.past, steps.future] : [steps.future, steps.past];
    const step = source.at(-1);
    if (!step) return;
    const { before: to, after: from } = step;
    await save(
      (marks) => {
        checkPicture(marks, from);
        if (!marks || !from || to?.picture !== from.picture) return to;
        const { frames, landmarks, ...rest } = merged(keyed(marks), keyed(from), keyed(to));
        const inOrder = Object.values(frames).sort((a, b) => a.time - b.time);
        return { ...rest, frames: inOrder, landmarks: Object.values(landmarks) };
      },
      (made) => source.pop() && target.push(made),
    );
  });
}

/** Keep the plan's picture, and the comparison, up to date. */
export function followGround() {
  let [shown, hasAsked] = ["", false];
  watch(["items", "answer"], () => {
    if (!hasAsked || state.ground?.drive) refreshGround();
    hasAsked = true;
  });
  window.addEventListener("focus", () => state.ground && refreshGround()); // after another tab
  watch(["ground"], () => {
    const { marks, extent } = /** @type {Ground} */ (state.ground);
    const wanted = extent ? JSON.stringify([marks?.picture, marks?.landmarks, extent]) : "";
    if (wanted === shown) return;
    shown = wanted;
    update({ underlay: null });
    if (!extent) return;
    const picture = new Image();
    picture.onload = () => shown === wanted && update({ underlay: { picture, extent } });
    picture.src = `ground/top?${Date.now()}`;
  });
}
