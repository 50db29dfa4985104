// The start screen: a problem or a map in the folder, or an example.

import { button, byId, make } from "./dom.js";
import { send, tab } from "./link.js";
import { state, watch } from "./store.js";
import { say, words } from "./words.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("examples"));

/** @param {string} id */
export function languageButton(id) {
  const other = () => location.assign(`?lang=${tab.lang === "zh" ? "en" : "zh"}`);
  return button(tab.lang === "zh" ? "English" : "中文", other, id);
}

/** @param {string} kind @param {string} name */
function choice(kind, name) {
  const open = async () => {
    const { error } = await send("open", { kind, name });
    byId("start-error").textContent = error ?? "";
    if (!error) dialog.close();
  };
  const title = kind === "examples" && words[`editor.example.${name}`];
  const made = button(title || name, open);
  if (title) made.append(make("small", {}, name));
  return made;
}

export async function offer() {
  const { value } = await send("offer");
  if (!value) return;
  const groups = Object.entries(value).filter(([, names]) => names.length);
  byId("example-list").replaceChildren(
    ...groups.flatMap(([kind, names]) => [
      make("p", {}, say(`offer.${kind}`)),
      ...names.map((/** @type {string} */ name) => choice(kind, name)),
    ]),
  );
  const back = state.status ? [button(say("back"), () => dialog.close(), "back")] : [];
  byId("start-buttons").replaceChildren(languageButton("start-language"), ...back);
  byId("start-error").textContent = "";
  dialog.onclose = () => state.status || dialog.showModal(); // there is nothing behind it yet
  dialog.showModal();
}

// Another tab may open a problem first.
watch(["status"], () => byId("back") || dialog.close());
