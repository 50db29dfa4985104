// The dialog that loads a picture or video, calibrates it, and marks the wheels.

import { hasGoalPose } from "./actions.js";
import { button, byId, make } from "./dom.js";
import { DEGREE } from "./geometry.js";
import {
  changeMarks,
  followGround,
  loadGround,
  refreshGround,
  removeGround,
  uploadStill,
} from "./ground.js";
import { edit, send, toast } from "./link.js";
import { tidy } from "./snapping.js";
import { fitScene } from "./stage.js";
import { state, watch } from "./store.js";
import { frameAt, seek, setUpViewer, shown, video } from "./viewer.js";
import { say } from "./words.js";

const WHEELS = ["rear_left", "front_left", "rear_right", "front_right"];
const FRAME = 1 / 30; // s; the step of the arrow keys
const dialog = /** @type {HTMLDialogElement} */ (byId("ground"));
const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** What the next click marks: a landmark by its number, or a wheel. @type {number | string} */
let target = 0;

/** @param {Marks} marks */
function landmarkCount(marks) {
  return marks.method === "distance" ? 2 : 4;
}

/** @param {number | string} next */
function aim(next) {
  target = next;
  for (const choice of dialog.querySelectorAll("[id^=target-]")) {
    choice.ariaPressed = String(choice.id === `target-${target}`);
  }
}

export function openGround() {
  dialog.showModal();
  byId("ground-view").append(byId("toast"));
  const marks = state.ground?.marks;
  aim(marks?.video && state.ground?.extent ? WHEELS[0] : (marks?.landmarks.length ?? 0));
  refreshGround();
}

/** @param {Point} pixel */
async function onClick(pixel) {
  const [marks, marked, time] = [state.ground?.marks, target, shown.time];
  if (!marks || video.seeking) return;
  if (typeof marked === "number") {
    if (marked >= landmarkCount(marks)) return;
    aim(marked + 1);
    changeMarks(({ landmarks }) => {
      const index = Math.min(marked, landmarks.length);
      landmarks[index] = { pixel, ground: landmarks[index]?.ground ?? (index ? null : [0, 0]) };
    });
    return;
  }
  video.pause();
  aim(WHEELS[WHEELS.indexOf(marked) ^ 1]); // the other wheel on that side
  const picture = await (frameAt(marks.frames, time)?.picture ?? stillOf(marks, time));
  changeMarks(({ frames }) => {
    if (!frameAt(frames, time)) frames.push({ time, picture, wheels: {} });
    Object.assign(frameAt(frames, time)?.wheels ?? {}, { [marked]: pixel });
    frames.sort((a, b) => a.time - b.time);
  });
}

/** @param {Marks} marks @param {number} time */
function stillOf(marks, time) {
  return uploadStill(video, marks.size).catch((error) => {
    toast(`${time.toFixed(2)} s: ${error.message}`, true);
    throw error;
  });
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
      changeMarks(({ landmarks }) => Object.assign(landmarks[index], { ground: place }));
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
  const isSure = () => !state.ground?.marks?.landmarks.length || confirm(say("ground.discard"));
  const actions = {
    "ground-load": () => isSure() && input("ground-file").click(),
    "ground-remove": () => isSure() && removeGround(),
    "ground-done": () => dialog.close(),
    "video-play": () => (video.paused ? video.play().catch(console.warn) : video.pause()),
    "video-back": () => seek(video.currentTime - FRAME),
    "video-on": () => seek(video.currentTime + FRAME),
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
  input("ground-file").onchange = async () => {
    const file = input("ground-file").files?.[0];
    if (file) await loadGround(file);
    input("ground-file").value = "";
    aim(0);
  };
  input("method").onchange = () => {
    const method = input("method").value;
    aim(state.ground?.marks?.landmarks.length ?? 0);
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
}

function showGround() {
  const { marks, note, rows, extent, drive } = /** @type {Ground} */ (state.ground);
  byId("ground-remove").hidden = byId("calibration").hidden = !marks;
  byId("ground-intro").hidden = Boolean(marks);
  byId("video-controls").hidden = !marks?.video;
  byId("wheel-step").hidden = !(marks?.video && extent);
  byId("comparison").hidden = !drive;
  byId("ground-note").textContent = note || (extent ? say("ground.calibrated") : "");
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
