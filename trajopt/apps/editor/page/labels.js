// What the forms call each field and each choice. Errors use the same words.

import { say, words } from "./words.js";

/** @param {string} form @param {string} name */
export function labelOf(form, name) {
  if (form === "parameters") return name;
  if (form === "cost") return words[`metric.${name}.name`] ?? name;
  return words[`editor.field.${name.replace(/_kmh$/, "")}`] ?? name;
}

/** @param {string} name @param {unknown} choice */
export function choiceName(name, choice) {
  const topics =
    name === "vehicle.like" ? ["word.vehicle"] : ["preset", "planner", "editor.choice"];
  return topics.map((topic) => words[`${topic}.${choice}`]).find(Boolean) ?? String(choice);
}

/** A label without its unit. @param {string} form @param {string} name */
function bare(form, name) {
  return labelOf(form, name).replace(/\s*[(（][^()（）]*[)）]$/, "");
}

/** A dotted field as the way to it, such as "Vehicle › Trailer 1 › Width". @param {string} field */
function wayTo(field) {
  const steps = field.split(".");
  const parts = steps.map((step, index) => {
    if (/^\d+$/.test(step)) return ` ${Number(step) + 1}`;
    const isTable = index === 0 || /^\d+$/.test(steps[index + 1] ?? "");
    return ` › ${(isTable && words[`editor.form.${step}`]) || bare(steps[0], step)}`;
  });
  return parts.join("").slice(3);
}

/** @param {{field: string, text: string, line: string}} error */
export function errorText({ field, text, line }) {
  /** @param {string} name */
  const named = (name) => {
    if (/^(obstacles|zones|waypoints|moves)\.\d+$/.test(name)) return wayTo(name);
    const last = name.split(".").at(-1) ?? "";
    return labelOf("", last) === last ? name : `“${bare("", last)}”`;
  };
  if (!field || !line.startsWith(field)) return line; // it is about another file
  const fields = /\b[a-z]+(?:[._][a-z0-9]+)+\b(?![-(])/g;
  return say("error", { field: wayTo(field), text: text.replace(fields, named) });
}
