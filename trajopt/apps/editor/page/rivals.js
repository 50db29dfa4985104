// The problem under each cost, side by side. The plan draws their paths in the same colours.

import { button, byId, make } from "./dom.js";
import { edit } from "./link.js";
import { SERIES } from "./paint.js";
import { state, update, watch } from "./store.js";
import { say } from "./words.js";

function show() {
  const { rivals } = state;
  byId("rivals").hidden = !rivals.length;
  if (!rivals.length) return;
  const close = button(say("close"), () => update({ rivals: [] }), "close-rivals");
  const names = rivals[0].metrics.map(({ name }) => make("th", {}, name));
  const rows = rivals.map(({ name, title, status, metrics, preset }, index) => {
    const label = make("th", {}, status === "verified" ? name : `${name} (${title})`);
    label.style.color = SERIES[index % SERIES.length];
    const use = preset ? [button(say("use"), () => edit({ cost: preset }))] : [];
    const cells = metrics.map(({ text }) => make("td", {}, text));
    return make("tr", {}, label, ...cells, make("td", {}, ...use));
  });
  const head = make("tr", {}, make("td"), ...names, make("td", {}, close));
  byId("rival-rows").replaceChildren(head, ...rows);
}

export function setUpRivals() {
  let compared = "";
  watch(["rivals"], show);
  watch(["items"], () => {
    const now = JSON.stringify({ ...state.scene?.data, cost: null });
    if (now !== compared && state.rivals.length) update({ rivals: [] }); // they are out of date
    compared = now;
  });
}
