// The start of the editor's page.

import { setUpHeader, setUpToolbar } from "./bars.js";
import { button, byId, make } from "./dom.js";
import { forms } from "./forms.js";
import { setUpInspector } from "./inspector.js";
import { onKey } from "./keys.js";
import { listen, send } from "./link.js";
import { setUpMarking } from "./marking.js";
import { setUpOutcome } from "./outcome.js";
import { setUpPlayer } from "./player.js";
import { paintHandles, setUpPointer } from "./pointer.js";
import { fitScene, setUpStage } from "./stage.js";
import { state, watch } from "./store.js";
import { say, words } from "./words.js";

/** @param {string[]} examples */
function offer(examples) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("examples"));
  for (const name of examples) {
    const choice = button(words[`editor.example.${name}`] ?? name, () => send("open", { name }));
    choice.append(make("small", {}, name));
    byId("example-list").append(choice);
  }
  dialog.oncancel = () => false;
  dialog.showModal();
  watch(["status"], () => dialog.close());
}

const asked = new URLSearchParams(location.search).get("lang");
const { value: setup } = await send("hello", {
  lang: navigator.language.startsWith("zh") ? "zh" : "en",
  chosen_lang: asked === "zh" || asked === "en" ? asked : null,
});
Object.assign(words, setup.words);
Object.assign(forms, setup.forms);
document.documentElement.lang = setup.lang;
for (const element of document.querySelectorAll("[data-say]")) {
  element.textContent = say(element.getAttribute("data-say") ?? "");
}

setUpHeader(setup.lang);
setUpToolbar();
setUpStage(paintHandles);
setUpPlayer();
setUpPointer();
setUpOutcome();
setUpInspector();
setUpMarking();
document.onkeydown = onKey;

let hasFitted = false;
watch(["items"], () => {
  if (!hasFitted) fitScene();
  hasFitted ||= state.items.length > 0;
});
if (setup.examples.length) offer(setup.examples);
listen();
