// Forms for the tables of a problem. What is typed goes to Python as text, which reads it.

import { make } from "./dom.js";
import { edit } from "./link.js";
import { state } from "./store.js";
import { say, words } from "./words.js";

const MOST_ROWS = 40; // a longer list of points is shown as one text
const COLUMNS = { 2: ["x", "y"], 4: ["t (s)", "x", "y", "°"] };

/** The fields of each form, from ../forms.py. @type {Record<string, FormField[]>} */
export const forms = {};

/** A value as it is written in a problem file. @param {any} value @returns {string} */
function written(value, isInner = false) {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) return `[${value.map((entry) => written(entry, true)).join(", ")}]`;
  if (typeof value !== "object") return isInner ? JSON.stringify(value) : String(value);
  const entries = Object.entries(value).map(([key, entry]) => `${key} = ${written(entry, true)}`);
  return `{ ${entries.join(", ")} }`;
}

/** @param {string} form @param {string} name */
function labelOf(form, name) {
  if (form === "parameters") return name;
  if (form === "cost") return words[`metric.${name}.name`] ?? name;
  const label = words[`editor.field.${name.replace(/_kmh$/, "")}`] ?? name;
  return name.endsWith("_kmh") ? label.replace("m/s", "km/h") : label;
}

/** @param {unknown} choice */
function choiceName(choice) {
  const keys = ["preset", "planner", "editor.choice"].map((topic) => `${topic}.${choice}`);
  return keys.map((key) => words[key]).find(Boolean) ?? String(choice);
}

/**
 * Fill a box with a form. Its inputs are kept while the fields are the same, and so is the focus.
 * @param {HTMLElement} box @param {string} form @param {string} prefix Such as "vehicle.".
 * @param {Table} table The values that the problem gives. @param {Table} hints Others that apply.
 */
export function showForm(box, form, prefix, table, hints = {}, locked = false) {
  /** @type {Map<string, {text: string, hint: string}>} */
  const cells = new Map();
  const builders = (forms[form] ?? []).map((field) => {
    const name = `${field.name}_kmh` in table ? `${field.name}_kmh` : field.name;
    const [path, value, label] = [prefix + name, table[name], labelOf(form, name)];
    if (["points", "motion", "boundary", "region"].includes(name) && isShortMatrix(value)) {
      for (const [r, row] of value.entries()) {
        for (const [c, cell] of row.entries()) {
          cells.set(`${path}.${r}.${c}`, { text: written(cell), hint: "" });
        }
      }
      return () => matrix(label, path, value);
    }
    const hint = hints[name] ?? field.default;
    cells.set(path, { text: written(value), hint: written(hint) });
    const input = () => (field.choices.length ? menu(path, field.choices, hint) : textBox(path));
    return () => make("label", { title: path }, make("span", {}, label), input());
  });
  const layout = JSON.stringify([form, [...cells.keys()], hints.cost]);
  if (box.dataset.layout !== layout) box.replaceChildren(...builders.map((build) => build()));
  box.dataset.layout = layout;
  for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (
    box.querySelectorAll("[name]")
  )) {
    const { text, hint } = cells.get(input.name) ?? { text: "", hint: "" };
    if (!input.dataset.typing) input.value = text;
    Object.assign(input, { placeholder: hint, disabled: locked });
    const faulty = state.scene?.errors.some(({ field }) => isWithin(field, input.name));
    input.ariaInvalid = String(Boolean(faulty));
  }
}

/** Whether an error's field is this input's, a part of it, or its row. @param {string} field @param {string} name */
function isWithin(field, name) {
  return `${field}.`.startsWith(`${name}.`) || name.replace(/(\.\d+){1,2}$/, "") === field;
}

/** @param {any} rows @returns {rows is number[][]} */
function isShortMatrix(rows) {
  const size = rows?.[0]?.length;
  return (
    size in COLUMNS &&
    rows.length <= MOST_ROWS &&
    rows.every((/** @type {unknown} */ row) => Array.isArray(row) && row.length === size)
  );
}

/** @param {string} name */
function textBox(name) {
  const input = make("input", { name, spellcheck: false, autocomplete: "off" });
  input.oninput = () => Object.assign(input.dataset, { typing: "yes" });
  input.onblur = () => delete input.dataset.typing;
  input.onchange = () => {
    delete input.dataset.typing;
    const isEmptyCell = /\.\d+$/.test(name) && !input.value.trim();
    edit({ [name]: isEmptyCell ? 0 : input.value });
  };
  return input;
}

/** @param {string} name @param {unknown[]} choices @param {unknown} usual */
function menu(name, choices, usual) {
  const unset = usual === null ? "–" : say("usual", { choice: choiceName(usual) });
  const select = make(
    "select",
    { name, onchange: () => edit({ [name]: select.value }) },
    make("option", { value: "" }, usual === "weights" ? say("own_weights") : unset),
    ...choices.map((choice) => make("option", { value: String(choice) }, choiceName(choice))),
  );
  return select;
}

/** @param {string} label @param {string} path @param {number[][]} rows */
function matrix(label, path, rows) {
  const heads = COLUMNS[/** @type {2 | 4} */ (rows[0].length)];
  const lines = rows.map((row, r) =>
    row.map((_, c) =>
      make("td", {}, Object.assign(textBox(`${path}.${r}.${c}`), { ariaLabel: heads[c] })),
    ),
  );
  return make(
    "table",
    { className: "matrix" },
    make("caption", {}, label),
    ...[heads.map((head) => make("th", {}, head)), ...lines].map((line) => make("tr", {}, ...line)),
  );
}
