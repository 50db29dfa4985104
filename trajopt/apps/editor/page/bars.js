// The bars around the plan: the file's buttons, the notices and the tools.

import { button, byId, icon } from "./dom.js";
import { send, toast } from "./link.js";
import { openGround } from "./marking.js";
import { fitScene } from "./stage.js";
import { languageButton, offer } from "./start.js";
import { state, update, watch } from "./store.js";
import { choose, TOOLS, undoCorner } from "./tools.js";
import { say } from "./words.js";

const SNAP = "M6 3v10a6 6 0 0 0 12 0V3h-4v10a2 2 0 0 1-4 0V3z";
const PICTURE = "M3 4h18v16H3zM3 17l6-6 5 5 3-3 4 4M16 8.500h.01";
const FIT = "M4 9V4h5M20 15v5h-5M4 4l6 6M20 20l-6-6";

async function save() {
  const { value } = await send("save");
  if (value) toast(say("saved_to", { path: value }));
}

/** Undo, or redo: first the corners of an unfinished shape, and then the edits. @param {boolean} isRedo */
export function stepBack(isRedo) {
  if (!undoCorner(isRedo)) send(isRedo ? "redo" : "undo");
}

export function setUpHeader() {
  byId("commands").append(
    button(say("open"), offer, "open"),
    button(say("undo"), () => stepBack(false), "undo"),
    button(say("redo"), () => stepBack(true), "redo"),
    button(say("save"), save, "save"),
    languageButton("language"),
  );
  byId("conflict").append(
    button(say("keep_edits"), () => send("settle", { flag: true }), "keep-edits"),
    button(say("take_file"), () => send("settle", { flag: false }), "take-file"),
  );
  watch(["status", "corners"], () => {
    if (!state.status) return;
    const { file, unsaved, missing, recovered, conflict, canUndo, canRedo } = state.status;
    document.title = `${unsaved ? "• " : ""}${file} – trajopt`;
    byId("file").textContent = file;
    const standing = missing ? "missing" : recovered ? "recovered" : "unsaved";
    byId("unsaved").textContent = say(unsaved ? standing : "saved");
    byId("conflict").hidden = !conflict;
    byId("save").classList.toggle("main", unsaved);
    byId("undo").toggleAttribute("disabled", !canUndo && !state.corners.length);
    byId("redo").toggleAttribute("disabled", !canRedo);
  });
}

export function setUpToolbar() {
  /** @param {string} id @param {string} text @param {string} outline @param {string} key @param {() => void} action */
  const addButton = (id, text, outline, key, action) => {
    const act = () => {
      byId("stage").focus();
      action();
    };
    const made = Object.assign(button(text, act, id), { title: `${text} (${key.toUpperCase()})` });
    made.prepend(icon(outline));
    byId("tools").append(made);
  };
  for (const [name, tool] of Object.entries(TOOLS)) {
    addButton(`tool-${name}`, say(`form.${name}`), tool.icon, tool.key, () => choose(name));
  }
  addButton("picture", say("ground.button"), PICTURE, "i", openGround);
  addButton("snap", say("snap"), SNAP, "g", () => update({ snaps: !state.snaps }));
  addButton("fit", say("fit"), FIT, "f", fitScene);
  watch(["tool", "snaps", "selected"], () => {
    for (const name in TOOLS) byId(`tool-${name}`).ariaPressed = String(name === state.tool);
    byId("snap").ariaPressed = String(state.snaps);
    const hasPoints = state.items.some((i) => i.field === state.selected && i.value.points);
    const hint = TOOLS[state.tool].clicks ? "clicks" : hasPoints ? "points" : state.tool;
    byId("hint").textContent = say(`hint.${state.tool === "mover" ? "mover" : hint}`);
  });
  choose("select");
}
