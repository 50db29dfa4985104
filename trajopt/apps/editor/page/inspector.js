// The side panel's forms: the selected item, and the tables of the whole problem.

import { actionsFor, hasGoalPose } from "./actions.js";
import { button, byId, make } from "./dom.js";
import { forms, showForm } from "./forms.js";
import { isCar } from "./items.js";
import { tidy } from "./snapping.js";
import { state, watch } from "./store.js";
import { say } from "./words.js";

const TABLES = ["parameters", "cost", "vehicle", "layout", "car_park", "settings"];

export function setUpInspector() {
  for (const name of TABLES) {
    const boxes = [make("div", { id: `preset-${name}` }), make("div", { id: `form-${name}` })];
    const title = make("summary", {}, say(`form.${name}`));
    byId("tables").append(make("details", { id: `table-${name}` }, title, ...boxes));
  }
  watch(["items"], showTables);
  watch(["items", "selected"], showSelection);
}

function showTables() {
  const { written: data, weights } = /** @type {Scene} */ (state.scene);
  const named = Object.keys(Object(data.parameters));
  forms.parameters = named.map((name) => ({ name, default: null, choices: [] }));
  const hasWeights = typeof data.cost === "object";
  const preset = hasWeights ? {} : { cost: data.cost };
  showForm(byId("preset-cost"), "preset", "", preset, hasWeights ? { cost: "weights" } : {});
  showForm(byId("form-cost"), "cost", "cost.", hasWeights ? data.cost : {}, weights);
  showForm(byId("form-settings"), "settings", "", data);
  for (const name of ["parameters", "vehicle", "layout", "car_park"]) {
    byId(`table-${name}`).hidden = name !== "vehicle" && !(name in data);
    showForm(byId(`form-${name}`), name, `${name}.`, Object(data[name]));
  }
  for (const faulty of byId("tables").querySelectorAll("details:has([aria-invalid=true])")) {
    faulty.setAttribute("open", "");
  }
}

function showSelection() {
  const [item, data] = [state.items.find((i) => i.field === state.selected), state.scene?.written];
  byId("selection").hidden = !item;
  if (!item || !data) return;
  const title = say(`form.${item.form}`);
  byId("selection-title").textContent = item.value.name ? `${title} · ${item.value.name}` : title;
  byId("locked").hidden = !item.locked || item.form === "slot" || isCar(item);
  byId("actions").replaceChildren(
    ...actionsFor(item).map(([id, text, action]) => button(text, action, `action-${id}`)),
  );
  const box = byId("form-selection");
  if (isCar(item)) {
    const goalForm = hasGoalPose(data) || !state.scene?.backdrop?.slots.length ? "pose" : "slot";
    const pose = Object.fromEntries(Object.entries(item.value).map(([key, n]) => [key, tidy(n)]));
    const form = item.form === "goal" ? `goal_${data.goal?.region ? "region" : goalForm}` : "start";
    showForm(box, form, `${item.field}.`, Object(data[item.field]), pose);
  } else if (item.form === "boundary") showForm(box, "boundary", "", data, {}, item.locked);
  else {
    const [list, index] = item.field.split(".");
    showForm(box, item.form, `${item.field}.`, data[list]?.[index] ?? item.value, {}, item.locked);
  }
}
