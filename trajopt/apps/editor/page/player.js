// Play, pause and scrub, with the steering wheel, the signals and the driver's view.

import { CAMERAS, paintCockpit } from "./cockpit.js";
import { button, byId, icon, make, onNextFrame } from "./dom.js";
import { timetable } from "./items.js";
import { durationOf, momentOf } from "./routes.js";
import { paintSignal, SIGNALS } from "./signals.js";
import { fitScene, follow } from "./stage.js";
import { isStale, state, update, watch } from "./store.js";
import { say, words } from "./words.js";

const STEERING_RATIO = 15; // where the problem gives none
const WHEEL = "M12 2a10 10 0 1 0 .01 0M2.2 11h19.600M12 11v11M12 2v2.500M9 11a3 3 0 0 0 6 0";

let playing = false;

/** How long the car, the pinned car or any mover is in motion. */
function duration() {
  const ends = state.items.map((item) => timetable(item)?.at(-1)?.[0] ?? 0);
  const driven = Math.max(durationOf(state.answer?.motion), durationOf(state.pinned?.motion));
  return driven || ends.reduce((most, end) => Math.max(most, end), 0);
}

/** @param {number} time */
function seek(time) {
  update({ time: Math.min(Math.max(time, 0), duration()) });
}

export function togglePlay() {
  playing = !playing;
  seek(playing && state.time >= duration() ? 0 : state.time);
  let before = performance.now();
  const step = () => {
    if (!playing) return;
    const now = performance.now();
    const time = state.time + (now - before) / 1000;
    [before, playing] = [now, time < duration()];
    seek(time);
    requestAnimationFrame(step);
  };
  requestAnimationFrame(step);
}

export function setUpPlayer() {
  const play = button("", togglePlay, "play");
  const slider = make("input", { type: "range", id: "scrub", step: "any", ariaLabel: say("time") });
  slider.oninput = () => seek(slider.valueAsNumber);
  const [clock, cue] = [make("output", { id: "clock" }), make("p", { id: "cue" })];
  const [wheel, gear] = [icon(WHEEL), make("span", { id: "gear" })];
  const charts = SIGNALS.map((name) => make("canvas", { id: `signal-${name}` }));
  for (const chart of charts) {
    const scrub = (/** @type {PointerEvent} */ event) =>
      seek((duration() * event.offsetX) / chart.clientWidth);
    chart.onpointerdown = (press) => {
      scrub(press);
      follow(press, scrub);
    };
  }
  const cameras = /** @type {(keyof typeof CAMERAS)[]} */ (Object.keys(CAMERAS));
  const windows = cameras.map((name) => make("canvas", { id: name }));
  const cockpit = make("div", { id: "cockpit", hidden: true }, ...windows);
  const seat = button(say("seat"), toggleSeat, "seat");
  function toggleSeat() {
    cockpit.hidden = !cockpit.hidden;
    seat.ariaPressed = String(!cockpit.hidden);
    fitScene();
  }
  byId("player").append(
    cockpit,
    cue,
    make("div", { className: "controls" }, play, slider, clock, seat),
    make("div", { className: "signals" }, make("div", { id: "wheel" }, wheel, gear), ...charts),
  );

  const redraw = onNextFrame(() => {
    const [end, { time, answer }] = [duration(), state];
    const now = answer?.motion ? momentOf(answer.motion, time) : { v: 0, delta: 0 };
    play.textContent = say(playing ? "pause" : "play");
    play.disabled = slider.disabled = !end;
    Object.assign(slider, { max: end, value: time });
    clock.value = `${time.toFixed(1)} / ${end.toFixed(1)} s`;
    const ratio = state.scene?.data.vehicle?.steering_ratio ?? STEERING_RATIO;
    wheel.style.rotate = `${-now.delta * ratio}rad`;
    gear.textContent = now.v ? words[now.v < 0 ? "gear.reverse" : "gear.forward"] : say("at_rest");
    const cues = (!isStale() && answer?.cues) || [];
    cue.hidden = !cues.length;
    cue.textContent = (cues.find((next) => next.time >= time) ?? cues.at(-1))?.text ?? "";
    for (const [index, name] of SIGNALS.entries()) paintSignal(charts[index], name, end);
    if (cockpit.hidden) return;
    for (const [index, name] of cameras.entries()) paintCockpit(windows[index], name);
  });
  watch(["time", "items", "status", "pinned", "viewCount"], redraw);
  watch(["answer"], () => seek(0));
}
