// Talking to Python. Commands go one after the other, and every reply brings the new state.

import { byId } from "./dom.js";
import { itemsOf, sameItem } from "./items.js";
import { state, update } from "./store.js";
import { say } from "./words.js";

const [RETRY, TOAST] = [1000, 7000]; // ms
let [seen, toastTimer] = [-1, 0];
/** Each tab has its own language. */
export const tab = { lang: "en" };
/** Settles when every command so far has its reply. @type {Promise<unknown>} */
export let queue = Promise.resolve();

/** Show a message for a few seconds. @param {string} text */
export function toast(text, isError = false) {
  const note = Object.assign(byId("toast"), { textContent: text, hidden: false });
  note.className = isError ? "bad" : "good";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => Object.assign(note, { hidden: true }), TOAST);
}

/**
 * Half-typed text stays with its entry of a list, if other entries come or go.
 * @param {{name: string, text: string}} typing @param {Scene} scene
 */
function followed(typing, scene) {
  const steps = typing.name.split(".");
  /** @type {any[]} */
  let [before, now] = [state.scene?.written, scene.written];
  for (const [depth, step] of steps.entries()) {
    if (Array.isArray(before) && before.length !== now?.length) {
      const entry = JSON.stringify(before[Number(step)]);
      const index = [now ?? []].flat().findIndex((other) => JSON.stringify(other) === entry);
      if (index >= 0) return { ...typing, name: steps.with(depth, String(index)).join(".") };
      toast(say("changed_meanwhile"), true);
      return null;
    }
    [before, now] = [before?.[step], now?.[step]];
  }
  return typing;
}

/** @param {string} name @param {Table} values @returns {Promise<Table>} */
async function request(name, values) {
  const body = JSON.stringify({
    seen,
    lang: tab.lang,
    revision: state.status?.revision,
    ...values,
  });
  const response = await fetch(`do/${name}`, { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  const { version, scene, answer, status, ...reply } = await response.json();
  if (version > seen && name !== "hello") {
    seen = version;
    const items = scene && itemsOf(scene);
    update({
      ...(scene && { scene, items, selected: sameItem(state.selected, state.items, items) }),
      ...(scene && state.typing && { typing: followed(state.typing, scene) }),
      ...(answer !== undefined && { answer }),
      ...(status && { status }),
    });
  }
  return reply;
}

/**
 * Run a command, and give its reply: a `value`, or an `error` that has been shown.
 * @param {string} name @param {Table | (() => Table)} values A function is called when it is its turn.
 * @returns {Promise<Table>}
 */
export function send(name, values = {}) {
  const replied = queue
    .then(() => request(name, typeof values === "function" ? values() : values))
    .catch((error) => ({ error: error instanceof TypeError ? say("offline") : error.message }))
    .then((reply) => {
      if (reply.error) toast(reply.error, true);
      return reply;
    });
  queue = replied;
  return replied;
}

/** Set dotted fields of the problem. `null` removes one. @param {Table} fields */
export function edit(fields) {
  return send("edit", { fields });
}

/** Keep asking for news: answers, and changes that other programs make to the file. */
export async function listen() {
  for (;;) {
    const isOnline = await request("wait", {}).then(Boolean, (error) => console.warn(error));
    byId("offline").hidden = Boolean(isOnline);
    if (!isOnline) await new Promise((resume) => setTimeout(resume, RETRY));
  }
}
