// What belongs to this tab, and outlasts a refresh: the pin, the view and unfinished input.

import { byId } from "./dom.js";
import { send } from "./link.js";
import { fitScene } from "./stage.js";
import { state, update, watch } from "./store.js";
import { choose } from "./tools.js";
import { setView, view } from "./view.js";

let file = "";

function remember() {
  const { pinned, selected, tool, corners, typing, snaps } = state;
  const open = [...document.querySelectorAll("#tables details[open]")].map(({ id }) => id);
  const place = { x: view.x, y: view.y, scale: view.scale };
  const kept = {
    compares: state.rivals.length > 0,
    pinned,
    selected,
    tool,
    corners,
    typing,
    snaps,
    open,
    place,
  };
  if (file) sessionStorage.setItem(file, JSON.stringify(kept));
}

function recall() {
  const {
    open = [],
    place,
    tool = "select",
    compares,
    ...rest
  } = JSON.parse(sessionStorage[file] ?? "{}");
  if (place) setView(place);
  else fitScene();
  choose(tool);
  for (const id of open) byId(id)?.setAttribute("open", "");
  update({ ...rest, items: state.items });
  if (compares) send("comparison").then(({ value }) => value && update({ rivals: value }));
  if (rest.typing) document.getElementsByName(rest.typing.name)[0]?.focus();
}

export function setUpMemory() {
  addEventListener("pagehide", remember);
  watch(["status"], () => {
    if (!state.status || state.status.file === file) return;
    if (file) return location.reload(); // no panel may keep anything of the last problem
    file = state.status.file;
    recall();
  });
}
