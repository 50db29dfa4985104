// The dialog that loads a picture or video, calibrates it, and marks the wheels.

import { hasGoalPose } from "./actions.js";
import { button, byId, make } from "./dom.js";
import { frameAt, seek, step, video } from "./frames.js";
import { DEGREE } from "./geometry.js";
import {
  changeMarks,
  followGround,
  refreshGround,
  replaceMarks,
  retrace,
  steps,
} from "./ground.js";
import { edit, send, toast } from "./link.js";
import { imported, uploadStill } from "./media.js";
import { tidy } from "./snapping.js";
import { fitScene } from "./stage.js";
import { state, watch } from "./store.js";
import { setUpViewer, shown } from "./viewer.js";
import { say } from "./words.js";

const WHEELS = ["rear_left", "front_left", "rear_right", "front_right"];
const dialog = /** @type {HTMLDialogElement} */ (byId("ground"));
const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** The landmark that the user chose to click again, by its number. @type {number | null} */
let chosen = null;
/** The wheel to mark next, once one has been chosen or marked. */
let wheel = "";
/** Landmarks that are clicked, but not yet saved. */
let unsaved = 0;
/** How the loading of a file goes, or why it failed. */
let news = { text: "", isBad: false };
let shownEdition = "";

/** @param {Marks} marks */
function landmarkCount(marks) {
  return marks.method === "distance" ? 2 : 4;
}

/** What the next click marks: a landmark by its number, a wheel, or nothing. */
function target() {
  const { marks, extent } = state.ground ?? {};
  if (!marks) return null;
  const next = chosen ?? marks.landmarks.length + unsaved;
  if (next < landmarkCount(marks)) return next;
  const last = marks.frames.at(-1)?.wheels ?? {};
  const usual = WHEELS.find((name) => name in last) ?? WHEELS[0];
  return marks.video && extent ? wheel || usual : null;
}

/** @param {number | string | null} next A landmark, a wheel, or whatever is still missing. */
function aim(next) {
  chosen = typeof next === "number" ? next : null;
  if (typeof next === "string") wheel = next;
  showTarget();
}

function showTarget() {
  for (const choice of dialog.querySelectorAll("[id^=target-]")) {
    choice.ariaPressed = String(choice.id === `target-${target()}`);
  }
}

export function openGround() {
  dialog.showModal();
  byId("ground-view").append(byId("toast"));
  aim(null);
  refreshGround();
}

/** @param {Point} pixel */
async function onClick(pixel) {
  const [marks, marked, time] = [state.ground?.marks, target(), shown.time];
  if (!marks || marked === null || !shown.isReady || video.seeking) return;
  if (pixel.some((value, axis) => value < 0 || value > marks.size[axis])) return;
  if (typeof marked === "number") {
    const added = Number(marked >= marks.landmarks.length);
    unsaved += added;
    aim(null);
    await changeMarks(({ landmarks }) => {
      const index = Math.min(marked, landmarks.length);
      landmarks[index] = { pixel, ground: landmarks[index]?.ground ?? (index ? null : [0, 0]) };
    });
    unsaved -= added;
    showTarget();
    return;
  }
  video.pause();
  aim(WHEELS[WHEELS.indexOf(marked) ^ 1]); // the other wheel on that side
  changeMarks(
    ({ frames }, picture) => {
      const frame = frameAt(frames, time);
      if (frame) Object.assign(frame, { time, picture }).wheels[marked] = pixel;
      else frames.push({ time, picture, wheels: { [marked]: pixel } });
      frames.sort((a, b) => a.time - b.time);
    },
    uploadStill(video, marks.size),
  );
}

/** @param {string} text */
function tell(text, isBad = false) {
  news = { text, isBad };
  showNote();
}

function isSure() {
  return !state.ground?.marks?.landmarks.length || confirm(say("ground.discard"));
}

/** Start anew from a picture or a video. @param {File} file */
async function load(file) {
  tell(say("ground.loading", { name: file.name }));
  try {
    const marks = await imported(file, isSure);
    if (marks) await replaceMarks(marks);
    tell("");
  } catch (error) {
    tell(`${file.name}: ${/** @type {Error} */ (error).message}`, true);
  }
  aim(null);
}

/** @param {boolean} isUndo */
async function undo(isUndo) {
  const box = document.activeElement;
  if (box instanceof HTMLInputElement) box.blur(); // what is typed is sent first, and then undone
  const before = state.ground?.marks?.frames ?? [];
  await retrace(isUndo);
  for (const [index, { ground }] of state.ground?.marks?.landmarks.entries() ?? []) {
    if (!ground) input(`place-${index}-x`).value = input(`place-${index}-y`).value = "";
  }
  const [was, now] = [before, state.ground?.marks?.frames ?? []].map(
    (frames) => frameAt(frames, shown.time)?.wheels ?? {},
  );
  aim(WHEELS.find((name) => was[name] && !now[name]) ?? null); // it is to be clicked again
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!dialog.open || event.altKey) return;
  const key = event.key.toLowerCase();
  const isTyping = document.activeElement?.matches("input:not([type=range]), select");
  const sign = { arrowleft: -1, arrowright: 1 }[key];
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    undo(key === "z" && !event.shiftKey);
  } else if (sign && !isTyping && state.ground?.marks?.video) step(sign, event.shiftKey);
  else return;
  event.preventDefault();
}

/** @param {number} index */
function landmarkRow(index) {
  const boxes = ["x", "y"].map((axis) =>
    make("input", {
      id: `place-${index}-${axis}`,
      type: "number",
      step: "any",
      placeholder: `${axis} (m)`,
    }),
  );
  for (const box of boxes) {
    box.onchange = () => {
      const place = boxes.map((other) => other.valueAsNumber);
      if (place.some(Number.isNaN)) return;
      changeMarks(({ landmarks }) => Object.assign(landmarks[index] ?? {}, { ground: place }));
    };
  }
  const choose = button("ABCD"[index], () => aim(index), `target-${index}`);
  return make("div", { id: `landmark-${index}` }, choose, ...boxes);
}

/** Put the problem's start, and its goal if that is a pose, where the real drive has them. */
function copyEnds() {
  const [poses, data] = [state.ground?.drive?.poses[0] ?? [], state.scene?.data ?? {}];
  const ends = { start: poses[0], ...(hasGoalPose(data) && { goal: poses[poses.length - 1] }) };
  /** @type {Table} */
  const fields = {};
  for (const [end, [x, y, theta]] of Object.entries(ends)) {
    for (const [key, value] of Object.entries({ x, y, heading_deg: theta / DEGREE })) {
      fields[`${end}.${key}`] = tidy(value);
    }
  }
  edit(fields);
}

export function setUpMarking() {
  const actions = {
    "ground-load": () => input("ground-file").click(),
    "ground-remove": () => isSure() && replaceMarks(null),
    "ground-done": () => dialog.close(),
    "video-play": () => (video.paused ? video.play().catch(console.warn) : video.pause()),
    "video-back": () => step(-1),
    "video-on": () => step(1),
    "frame-clear": () => {
      const time = shown.time;
      changeMarks((marks) => {
        marks.frames = marks.frames.filter((frame) => !frameAt([frame], time));
      });
    },
    "copy-ends": copyEnds,
    "save-comparison": async () => {
      const { value } = await send("save-comparison");
      if (value) toast(say("saved_to", { path: value }));
    },
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  for (const way of ["back", "on"]) byId(`video-${way}`).title = say(`ground.${way}`);
  byId("ground-steps").firstElementChild?.after(
    make(
      "section",
      { className: "buttons" },
      button(say("ground.undo"), () => undo(true), "ground-undo"),
      button(say("ground.redo"), () => undo(false), "ground-redo"),
    ),
  );
  document.addEventListener("keydown", onKey);
  input("ground-file").onchange = () => {
    const file = input("ground-file").files?.[0];
    if (file) load(file);
    input("ground-file").value = "";
  };
  input("method").onchange = () => {
    const method = input("method").value;
    aim(null);
    changeMarks((marks) => Object.assign(marks, { method }));
  };
  input("distance").onchange = () => {
    const distance = input("distance").valueAsNumber || null;
    changeMarks((marks) => Object.assign(marks, { distance }));
  };
  input("video-time").oninput = () => seek(input("video-time").valueAsNumber);
  byId("landmarks").append(...[0, 1, 2, 3].map(landmarkRow));
  byId("wheels").append(
    ...WHEELS.map((name) => button(say(`ground.${name}`), () => aim(name), `target-${name}`)),
  );
  dialog.onclose = () => {
    video.pause();
    tell("");
    byId("stage").append(byId("toast"));
    fitScene();
  };
  video.onpause = showFrame;
  setUpViewer(onClick, showFrame);
  followGround();
  watch(["ground"], showGround);
}

function showFrame() {
  Object.assign(input("video-time"), { max: video.duration || 0, value: video.currentTime });
  byId("video-play").textContent = say(video.paused ? "play" : "pause");
  byId("video-clock").textContent = `${shown.time.toFixed(2)} s`;
  input("frame-clear").disabled = !frameAt(state.ground?.marks?.frames ?? [], shown.time);
  showNote();
}

function showNote() {
  const { note = "", extent, isLoose } = state.ground ?? {};
  const failure = shown.hasFailed ? say("ground.cannot_show") : "";
  const text = news.text || failure || note || (extent ? say("ground.calibrated") : "");
  const line = byId("ground-note");
  if (line.textContent !== text) line.textContent = text;
  line.style.color = (news.text ? news.isBad : failure || isLoose) ? "var(--red)" : "";
}

function showGround() {
  const { marks, edition, rows, extent, drive } = /** @type {Ground} */ (state.ground);
  if (news.isBad && edition !== shownEdition) tell("");
  shownEdition = edition;
  input("ground-undo").disabled = !steps.past.length;
  input("ground-redo").disabled = !steps.future.length;
  byId("ground-remove").hidden = byId("calibration").hidden = !marks;
  byId("ground-intro").hidden = Boolean(marks);
  byId("video-controls").hidden = !marks?.video;
  byId("wheel-step").hidden = !(marks?.video && extent);
  byId("comparison").hidden = !drive;
  showNote();
  showTarget();
  if (!marks) return;
  /** @param {string} id @param {unknown} value */
  const fill = (id, value) => {
    if (input(id) !== document.activeElement) input(id).value = String(value ?? "");
  };
  fill("method", marks.method);
  fill("distance", marks.distance);
  byId("distance-row").hidden = marks.method !== "distance";
  for (const index of [0, 1, 2, 3]) {
    byId(`landmark-${index}`).hidden = index >= landmarkCount(marks);
    for (const [axis, id] of [`place-${index}-x`, `place-${index}-y`].entries()) {
      const landmark = marks.landmarks[index];
      if (!landmark || landmark.ground) fill(id, landmark?.ground?.[axis]);
      Object.assign(input(id), {
        disabled: !landmark,
        hidden: index && marks.method === "distance",
      });
    }
  }
  byId("frames").replaceChildren(
    ...marks.frames.map(({ time, wheels }) =>
      button(`${time.toFixed(1)} s · ${Object.keys(wheels).length}`, () => seek(time)),
    ),
  );
  byId("comparison-rows").replaceChildren(
    ...(rows ?? []).map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))),
  );
  showFrame();
}
