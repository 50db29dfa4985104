// Long tasks, such as saving a report: their buttons, their progress and a way to cancel.

import { button, byId } from "./dom.js";
import { send, toast } from "./link.js";
import { isStale, state, update, watch } from "./store.js";
import { say } from "./words.js";

const SAVES = ["result", "figures", "drawing", "dxf", "report"];

/** The number of the task that this tab has seen at work. */
let followed = 0;

function show() {
  const { task, teaching } = /** @type {Status} */ (state.status);
  const isBusy = Boolean(task?.running);
  for (const name of SAVES) {
    byId(`save-${name}`).toggleAttribute("disabled", isBusy || isStale() || teaching);
  }
  byId("compare-costs").toggleAttribute("disabled", isBusy || Boolean(state.scene?.errors.length));
  byId("task").hidden = !isBusy;
  if (task?.running) {
    followed = task.number;
    const count = task.total ? ` ${task.done}/${task.total}` : "";
    byId("task-text").textContent = `${say(`task.${task.name}`)}… ${task.step}${count}`;
    if (task.total) byId("task-bar").setAttribute("value", String(task.done / task.total));
    else byId("task-bar").removeAttribute("value");
  } else if (task && followed === task.number) finish(task);
}

/** @param {Task} task */
async function finish({ name, path, error }) {
  followed = 0;
  if (error) toast(error, true);
  else if (path) toast(say("saved_to", { path }));
  else {
    const reply = name === "compare" ? await send("comparison") : {};
    if (reply.value) update({ rivals: reply.value });
    else if (!reply.error) toast(say("cancelled"));
  }
}

export function setUpTasks() {
  /** @param {string} name @param {string} id */
  const starter = (name, id) => button(say(`task.${name}`), () => send("begin", { name }), id);
  byId("language").before(...SAVES.map((name) => starter(name, `save-${name}`)));
  byId("compare").append(starter("compare", "compare-costs"));
  byId("task").append(button(say("cancel"), () => send("cancel"), "cancel"));
  watch(["status", "typing"], () => state.status && show());
}
