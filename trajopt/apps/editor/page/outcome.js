// The side panel's top: the status, the errors, and the metrics beside the pinned ones.

import { button, byId, fill, make } from "./dom.js";
import { errorText } from "./labels.js";
import { send } from "./link.js";
import { isStale, state, update, watch } from "./store.js";
import { say } from "./words.js";

export function setUpOutcome() {
  const pin = () => {
    const time = new Date().toTimeString().slice(0, 5);
    const named = state.answer && { ...state.answer, pin: say("pinned", { time }) };
    update({ pinned: state.pinned ? null : named });
  };
  const teach = () => send("teach", { flag: !state.status?.teaching });
  byId("compare").append(button("", pin, "pin"), button(say("lesson"), teach, "teach"));
  watch(["status", "answer", "pinned", "typing"], showOutcome);
  let wasHeld = false;
  watch(["held"], () => {
    if (wasHeld !== Boolean(state.held)) showOutcome();
    wasHeld = Boolean(state.held);
  });
}

/** The status's text, and its colour. @param {Status} status @param {Scene} scene */
function headline(status, scene) {
  if (state.held) return [say("editing"), "busy"];
  if (state.typing) return [say("typing"), "busy"];
  if (scene.errors.length) return [say("invalid"), "bad"];
  if (status.failure) return [say("failed"), "bad"];
  if (status.slots)
    return [say("slots", { done: status.slots[0], total: status.slots[1] }), "busy"];
  if (status.stale || !state.answer) return [say(`stage.${status.stage || "waiting"}`), "busy"];
  const { title, status: name } = state.answer;
  return [title, { verified: "good", lesson: "plain", unoptimized: "plain" }[name] ?? "bad"];
}

function showOutcome() {
  const { status, scene, answer, pinned } = state;
  if (!status || !scene) return;
  const [[text, colour], stale] = [headline(status, scene), isStale()];
  Object.assign(byId("status"), { textContent: text, className: colour });
  byId("outcome").classList.toggle("stale", stale);
  byId("stale").hidden = !(stale && answer?.motion);
  byId("legend").hidden = stale || !answer?.motion;
  const fresh = stale ? null : answer;
  byId("seconds").textContent = fresh?.seconds
    ? say("took", { time: fresh.seconds.toFixed(2) })
    : "";
  const notes = [
    status.failure,
    fresh?.message,
    fresh?.slot && say("chosen", { slot: fresh.slot }),
  ];
  fill(byId("notes"), [scene.errors, notes], () => [
    ...scene.errors.map((error) => button(errorText(error), () => reveal(error.field))),
    ...notes.flatMap((note) => (note ? [make("p", {}, note)] : [])),
  ]);
  showMetrics([answer, pinned].filter((shown) => shown?.metrics.length));
  Object.assign(byId("pin"), { textContent: say(pinned ? "unpin" : "pin") });
  byId("pin").toggleAttribute("disabled", !pinned && !fresh?.motion);
  byId("teach").ariaPressed = String(status.teaching);
}

/** @param {(Answer | null)[]} answers */
function showMetrics(answers) {
  const colours = answers.map((_, column) =>
    state.pinned && column === answers.length - 1 ? "pinned" : "current",
  );
  /** @param {"th" | "td"} tag @param {string} name @param {(answer: Answer) => string} text */
  const row = (tag, name, text) =>
    make(
      "tr",
      {},
      make("td", {}, name),
      ...answers.map((answer, n) =>
        make(tag, { className: colours[n] }, answer ? text(answer) : ""),
      ),
    );
  byId("metrics").replaceChildren(
    row("th", "", ({ name, pin }) => (pin ? `${name}\n${pin}` : name)),
    ...(answers[0]?.metrics ?? []).map(({ name }, n) =>
      row("td", name, (a) => a.metrics[n]?.text ?? ""),
    ),
  );
}

/** Select the item that an error is about, and put the cursor in its field. @param {string} field */
function reveal(field) {
  const item = state.items.find((other) => `${field}.`.startsWith(`${other.field}.`));
  if (item) update({ selected: item.field });
  /** @type {HTMLElement | null} */ (document.querySelector("[aria-invalid=true]"))?.focus();
}
