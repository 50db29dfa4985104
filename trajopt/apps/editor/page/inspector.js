// The side panel's forms: the selected item, and the tables of the whole problem.

import { actionsFor, hasGoalPose } from "./actions.js";
import { button, byId, fill, make } from "./dom.js";
import { forms, showForm, showList } from "./forms.js";
import { isCar, isObstacle, timetable } from "./items.js";
import { edit } from "./link.js";
import { paintSketch } from "./sketch.js";
import { tidy } from "./snapping.js";
import { fresh, tableActions } from "./starters.js";
import { state, watch } from "./store.js";
import { say } from "./words.js";

/** Each table, and the boxes that it has beside its own form. */
const TABLES = {
  vehicle: ["list-trailers"],
  cost: [],
  parameters: ["new-parameter"],
  layout: [],
  car_park: ["list-rows", "list-lanes"],
  moves: ["list-moves"],
  traffic: [],
  settings: [],
};
const MOST_TRAILERS = 3;

export function setUpInspector() {
  for (const [name, more] of Object.entries(TABLES)) {
    const boxes = [`top-${name}`, `form-${name}`, ...more].map((id) => make("div", { id }));
    const title = make("summary", {}, say(`table.${name}`));
    const buttons = make("div", { id: `actions-${name}`, className: "buttons" });
    byId("tables").append(make("details", { id: `table-${name}` }, title, ...boxes, buttons));
  }
  byId("top-vehicle").append(make("canvas", { id: "sketch" }));
  byId("table-vehicle").ontoggle = () => state.scene && showVehicle(state.scene);
  setUpNewParameter();
  watch(["items"], showTables);
  watch(["items", "selected"], showSelection);
}

function setUpNewParameter() {
  const name = make("input", { id: "parameter-name", placeholder: say("field.name") });
  const add = async () => {
    const typed = name.value.trim().replaceAll(".", "_");
    if (!typed || typed in Object(state.scene?.written.parameters)) return;
    await edit({ [`parameters.${typed}`]: 1 });
    name.value = "";
    document.getElementsByName(`parameters.${typed}`)[0]?.focus();
  };
  name.ariaLabel = say("field.name");
  name.onkeydown = ({ key, isComposing }) => key === "Enter" && !isComposing && add();
  byId("new-parameter").append(name, button(say("add.parameters"), add, "add-parameters"));
}

/** @param {HTMLElement} box @param {Record<string, () => unknown>} actions */
function showActions(box, actions) {
  Object.assign(box, { actions }); // the buttons stay, and act on the latest scene
  fill(box, Object.keys(actions), () =>
    Object.keys(actions).map((id) =>
      button(say(`action.${id}`), () => Object(box).actions[id](), `action-${id}`),
    ),
  );
}

/** @param {Scene} scene */
function showVehicle({ written, derived, backdrop }) {
  const [table, hints] = [Object(written.vehicle), derived.vehicle ?? {}];
  const without = table.outline ? [] : ["outline"];
  showForm(byId("form-vehicle"), "vehicle", "vehicle.", table, hints, { without });
  const [list, options] = [table.trailers ?? hints.trailers, { hints: hints.tyres }];
  const limited = { ...options, most: MOST_TRAILERS };
  showList(byId("list-trailers"), "trailers", "vehicle.trailers", list, fresh.trailers, limited);
  byId("sketch").classList.toggle("outdated", !derived.vehicle);
  if (backdrop) paintSketch(/** @type {HTMLCanvasElement} */ (byId("sketch")), backdrop.car);
}

function showTables() {
  const scene = /** @type {Scene} */ (state.scene);
  const { written: data, weights, derived, editable } = scene;
  const named = Object.keys(Object(data.parameters));
  forms.parameters = named.map((name) => ({ name, default: null, choices: [] }));
  const hasWeights = typeof data.cost === "object";
  const preset = hasWeights ? {} : { cost: data.cost };
  showForm(byId("top-cost"), "preset", "", preset, hasWeights ? { cost: "weights" } : {});
  showForm(byId("form-cost"), "cost", "cost.", hasWeights ? data.cost : {}, weights);
  showForm(byId("form-settings"), "settings", "", data, derived.settings);
  showVehicle(scene);
  byId("table-traffic").hidden = !data.traffic;
  for (const name of ["parameters", "layout", "car_park", "traffic"]) {
    byId(`form-${name}`).hidden = !(name in data);
    showForm(byId(`form-${name}`), name, `${name}.`, Object(data[name]), derived[name]);
  }
  for (const [form, path, list] of [
    ["rows", "car_park.rows", data.car_park?.rows],
    ["lanes", "car_park.lanes", data.car_park?.lanes],
    ["moves", "moves", data.moves],
  ]) {
    const isLocked = (/** @type {number} */ index) => !editable.includes(`${path}.${index}`);
    showList(byId(`list-${form}`), form, path, list, fresh[form], { isLocked });
  }
  for (const name in TABLES) showActions(byId(`actions-${name}`), tableActions(name, scene));
  for (const faulty of byId("tables").querySelectorAll("details:has([aria-invalid=true])")) {
    faulty.setAttribute("open", "");
  }
}

function showSelection() {
  const [item, data] = [state.items.find((i) => i.field === state.selected), state.scene?.written];
  const box = byId("form-selection");
  if (item && (byId("selection").hidden || box.dataset.field !== item.field)) {
    byId("forms").scrollTop = 0;
  }
  byId("selection").hidden = !item;
  if (!item || !data) return;
  box.dataset.field = item.field;
  const [title, locked] = [say(`form.${timetable(item) ? "mover" : item.form}`), item.locked];
  byId("selection-title").textContent = item.value.name ? `${title} · ${item.value.name}` : title;
  byId("locked").hidden = !locked || item.form === "slot" || isCar(item);
  showActions(byId("actions"), actionsFor(item));
  byId("list-repeat").hidden = !isObstacle(item) || locked || Boolean(item.value.motion);
  if (isCar(item) || item.form === "region") {
    const goalForm = hasGoalPose(data) || !state.scene?.backdrop?.slots.length ? "pose" : "slot";
    const known = isCar(item) ? Object.entries(item.value).map(([key, n]) => [key, tidy(n)]) : [];
    const end = item.form === "start" ? "start" : "goal";
    const form = end === "goal" ? `goal_${data.goal?.region ? "region" : goalForm}` : "start";
    const without = state.scene?.backdrop?.car.outlines[1] ? [] : ["hitch_deg"];
    showForm(box, form, `${end}.`, Object(data[end]), Object.fromEntries(known), { without });
  } else if (item.form === "boundary") showForm(box, "boundary", "", data, {}, { locked });
  else {
    const [list, index] = item.field.split(".");
    const table = data[list]?.[index] ?? item.value;
    // A mover's place is in its timetable. Its own x and y only shift its shape about that.
    const unused = table.motion ? ["x", "y", "heading_deg"].filter((key) => !table[key]) : [];
    const without = [...unused, ...(table.motion ? ["blocks"] : ["motion", "vanishes"])];
    if (!table.holes) without.push("holes");
    showForm(box, item.form, `${item.field}.`, table, {}, { locked, without });
    showList(byId("list-repeat"), "repeat", `${item.field}.repeat`, table.repeat, fresh.repeat);
  }
}
