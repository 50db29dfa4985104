// Forms for the tables of a problem. What is typed goes to Python as text, which reads it.

import { button, fill, make } from "./dom.js";
import { choiceName, labelOf } from "./labels.js";
import { edit, toast } from "./link.js";
import { state, update } from "./store.js";
import { say } from "./words.js";

const MOST_ROWS = 40; // a longer list of points is shown as one text
const COLUMNS = { 2: ["x", "y"], 3: ["t (s)", "x", "y"], 4: ["t (s)", "x", "y", "°"] };
const MATRICES = ["points", "motion", "boundary", "region", "outline"];
const PAIRS = ["start", "end", "step"];
const KMH = 3.6;

/** The fields of each form, from ../forms.py. @type {Record<string, FormField[]>} */
export const forms = {};
/** The empty speeds for which km/h was chosen. @type {Set<string>} */
const wantKmh = new Set();

/** A value as a person would type it. @param {any} value @returns {string} */
function written(value, isInner = false) {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) {
    const entries = value.map((entry) => written(entry, true)).join(", ");
    return !isInner && value.every(Number.isFinite) ? entries : `[${entries}]`;
  }
  if (typeof value !== "object") return isInner ? JSON.stringify(value) : String(value);
  const entries = Object.entries(value).map(([key, entry]) => `${key} = ${written(entry, true)}`);
  return `{ ${entries.join(", ")} }`;
}

/** @param {number} speed @param {number} factor */
function converted(speed, factor) {
  return Number((speed * factor).toPrecision(6));
}

/**
 * Fill a box with a form. Its inputs are kept while the fields are the same, and so is the focus.
 * @param {HTMLElement} box @param {string} form @param {string} prefix Such as "vehicle.".
 * @param {Table} table The values that the problem gives. @param {Table} hints Others that apply.
 * @param {{locked?: boolean, without?: string[]}} options
 */
export function showForm(box, form, prefix, table, hints = {}, options = {}) {
  /** @type {Map<string, {text: string, hint: string}>} */
  const cells = new Map();
  const shown = (forms[form] ?? []).filter(({ name }) => !options.without?.includes(name));
  /** @type {unknown[]} */
  const layout = [form];
  const builders = shown.map((field) => {
    const isSpeed = form !== "parameters" && field.name.endsWith("speed");
    const usesKmh = `${field.name}_kmh` in hints || wantKmh.has(prefix + field.name);
    const inKmh = isSpeed && (`${field.name}_kmh` in table || (usesKmh && !(field.name in table)));
    const name = inKmh ? `${field.name}_kmh` : field.name;
    const [path, value, label] = [prefix + name, table[name], labelOf(form, name)];
    if (MATRICES.includes(name) && isShortMatrix(value)) {
      for (const [r, row] of value.entries()) {
        for (const [c, cell] of row.entries()) {
          cells.set(`${path}.${r}.${c}`, { text: written(cell), hint: "" });
        }
      }
      return () => matrix(label, path, value);
    }
    const row = (/** @type {Node[]} */ ...inputs) =>
      make("label", { title: path }, make("span", {}, label), make("span", {}, ...inputs));
    if (PAIRS.includes(name) && value?.length === 2) {
      for (const c of [0, 1]) cells.set(`${path}.${c}`, { text: written(value[c]), hint: "" });
      return () => row(textBox(`${path}.0`, `${label} x`), textBox(`${path}.1`, `${label} y`));
    }
    let hint = hints[field.name] ?? field.default;
    if (inKmh && typeof hint === "number") hint = hints[name] ?? converted(hint, KMH);
    cells.set(path, { text: written(value), hint: written(hint) });
    if (field.choices.length) {
      layout.push(hint);
      return () => row(menu(path, field.choices, hint));
    }
    return () => row(textBox(path), ...(isSpeed ? [unitMenu(prefix + field.name, inKmh)] : []));
  });
  fill(box, [layout, [...cells.keys()]], () => builders.map((build) => build()));
  for (const control of box.querySelectorAll("input, select, button")) {
    const input = /** @type {HTMLInputElement} */ (control);
    input.disabled = Boolean(options.locked);
    const cell = cells.get(input.name);
    if (!cell) continue;
    input.value = state.typing?.name === input.name ? state.typing.text : cell.text;
    input.placeholder = cell.hint;
    if (state.typing?.name === input.name && document.activeElement === document.body)
      input.focus();
    const faulty = state.scene?.errors.some(({ field }) => isWithin(field, input.name));
    input.ariaInvalid = String(Boolean(faulty));
  }
}

/**
 * Fill a box with a form for each entry of a list, and buttons that remove one and add one.
 * @param {HTMLElement} box @param {string} form @param {string} path Such as "vehicle.trailers".
 * @param {unknown} list @param {() => Table} fresh Gives a new entry.
 * @param {{hints?: Table[], isLocked?: (index: number) => boolean, most?: number}} options
 */
export function showList(box, form, path, list, fresh, options = {}) {
  const entries = [list ?? []].flat();
  const locks = entries.map((_, index) => Boolean(options.isLocked?.(index)));
  const pathOf = (/** @type {number} */ n) => (Array.isArray(list) ? `${path}.${n}` : path);
  fill(box, [path, locks, Array.isArray(list)], () => {
    const boxes = locks.map((locked, index) => {
      const remove = button(say("action.delete"), () => edit({ [pathOf(index)]: null }));
      const title = make("legend", {}, `${say(`form.${form}`)} ${index + 1}`, locked ? "" : remove);
      return make("fieldset", {}, title, make("div"));
    });
    const add = button(say(`add.${form}`), () => edit({ [`${path}.new`]: fresh() }), `add-${form}`);
    return entries.length < (options.most ?? Infinity) ? [...boxes, add] : boxes;
  });
  for (const [index, inner] of box.querySelectorAll("fieldset > div").entries()) {
    const [table, hints] = [Object(entries[index]), options.hints?.[index]];
    const own = /** @type {HTMLElement} */ (inner);
    showForm(own, form, `${pathOf(index)}.`, table, hints, { locked: locks[index] });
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

/** Send an input's value. Afterwards it shows what the problem holds, also if that was refused. @param {string} name @param {unknown} value */
async function commit(name, value) {
  const typing = state.typing;
  await edit({ [name]: value });
  if (name === "vehicle.like" && value) toast(say("replaced_vehicle"));
  update({ items: state.items, ...(state.typing === typing && { typing: null }) });
}

/** @param {string} name */
function textBox(name, ariaLabel = "") {
  const input = make("input", { name, spellcheck: false, autocomplete: "off" });
  if (ariaLabel) input.ariaLabel = ariaLabel;
  /** @type {unknown} */
  let sent = null;
  const send = () => {
    if (state.typing?.name !== name || state.typing === sent) return;
    sent = state.typing;
    // A corner cannot be without one of its numbers, so an emptied one comes back.
    if (/\.\d+$/.test(name) && !input.value.trim()) update({ typing: null, items: state.items });
    else commit(name, input.value);
  };
  input.oninput = () => update({ typing: { name, text: input.value } });
  input.onblur = () => document.hasFocus() && send(); // another window is not the end of typing
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) send();
    if (key === "Escape") update({ typing: null, items: state.items });
  };
  return input;
}

/** @param {string} name @param {unknown[]} choices @param {unknown} usual */
function menu(name, choices, usual) {
  const unset = usual === null ? "–" : say("usual", { choice: choiceName(name, usual) });
  const select = make(
    "select",
    { name, onchange: () => commit(name, select.value) },
    make("option", { value: "" }, usual === "weights" ? say("own_weights") : unset),
    ...choices.map((one) => make("option", { value: String(one) }, choiceName(name, one))),
  );
  return select;
}

/** Choosing the other unit keeps the speed, and converts its number. @param {string} path @param {boolean} inKmh */
function unitMenu(path, inKmh) {
  const units = ["m/s", "km/h"].map((unit) => make("option", {}, unit));
  const select = make("select", { className: "unit", ariaLabel: say("speed_unit_menu") }, ...units);
  select.selectedIndex = Number(inKmh);
  select.onchange = () => {
    const input = /** @type {HTMLInputElement} */ (select.previousElementSibling);
    const speed = input.value.trim() ? Number(input.value) : NaN;
    wantKmh[inKmh ? "delete" : "add"](path);
    select.selectedIndex = Number(inKmh); // the form is built again, if the change is made
    if (Number.isFinite(speed)) {
      commit(inKmh ? path : `${path}_kmh`, converted(speed, inKmh ? 1 / KMH : KMH));
    } else update({ items: state.items });
  };
  return select;
}

/** @param {string} label @param {string} path @param {number[][]} rows */
function matrix(label, path, rows) {
  const heads = COLUMNS[/** @type {2 | 3 | 4} */ (rows[0].length)];
  const lines = rows.map((row, r) => {
    const remove = button("×", () => edit({ [`${path}.${r}`]: null }));
    remove.ariaLabel = say("action.delete");
    const cells = row.map((_, c) => textBox(`${path}.${r}.${c}`, `${heads[c]} ${r + 1}`));
    return [...cells, remove].map((cell) => make("td", {}, cell));
  });
  const add = button("+", () => {
    const inputs = [...table.rows[table.rows.length - 1].querySelectorAll("input")];
    edit({ [`${path}.new`]: inputs.map(({ value }, c) => (Number(value) || 0) + Number(!c)) });
  });
  add.ariaLabel = say("add.row");
  const head = [...heads.map((text) => make("th", {}, text)), make("th", {}, add)];
  const body = [head, ...lines].map((line) => make("tr", {}, ...line));
  const table = make("table", { className: "matrix" }, make("caption", {}, label), ...body);
  return table;
}
