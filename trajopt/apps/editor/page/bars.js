// The bars around the plan: the file's buttons, the notices and the tools.

import { button, byId, icon } from "./dom.js";
import { send, toast } from "./link.js";
import { openGround } from "./marking.js";
import { fitScene } from "./stage.js";
import { state, update, watch } from "./store.js";
import { choose, TOOLS } from "./tools.js";
import { say } from "./words.js";

const SNAP = "M6 3v10a6 6 0 0 0 12 0V3h-4v10a2 2 0 0 1-4 0V3z";
const PICTURE = "M3 4h18v16H3zM3 17l6-6 5 5 3-3 4 4M16 8.500h.01";
const FIT = "M4 9V4h5M20 15v5h-5M4 4l6 6M20 20l-6-6";

/** @param {string} command @param {boolean} flag */
async function save(command, flag = false) {
  toast(say("saving"));
  const { value } = await send(command, { flag });
  if (value) toast(say("saved_to", { path: value }));
}

/** @param {string} lang The page's language. */
export function setUpHeader(lang) {
  const other = () => location.assign(`?lang=${lang === "zh" ? "en" : "zh"}`);
  byId("commands").append(
    button(say("undo"), () => send("undo"), "undo"),
    button(say("redo"), () => send("redo"), "redo"),
    button(say("save"), () => save("save"), "save"),
    button(say("save_result"), () => save("save-result"), "save-result"),
    button(say("save_figures"), () => save("save-result", true), "save-figures"),
    button(lang === "zh" ? "English" : "中文", other, "language"),
  );
  byId("conflict").append(
    button(say("keep_edits"), () => send("settle", { flag: true }), "keep-edits"),
    button(say("take_file"), () => send("settle", { flag: false }), "take-file"),
  );
  watch(["status"], () => {
    const { file, unsaved, recovered, conflict, canUndo, canRedo } = /** @type {Status} */ (
      state.status
    );
    document.title = `${unsaved ? "• " : ""}${file} – trajopt`;
    byId("file").textContent = file;
    byId("unsaved").textContent = say(unsaved ? (recovered ? "recovered" : "unsaved") : "saved");
    byId("conflict").hidden = !conflict;
    byId("save").classList.toggle("main", unsaved);
    byId("undo").toggleAttribute("disabled", !canUndo);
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
