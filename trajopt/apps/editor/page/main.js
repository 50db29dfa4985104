// The start of the editor's page.

import { setUpHeader, setUpToolbar } from "./bars.js";
import { byId } from "./dom.js";
import { forms } from "./forms.js";
import { setUpInspector } from "./inspector.js";
import { onKey } from "./keys.js";
import { listen, send, tab } from "./link.js";
import { setUpMarking } from "./marking.js";
import { setUpMemory } from "./memory.js";
import { setUpOutcome } from "./outcome.js";
import { setUpPlayer } from "./player.js";
import { paintHandles, setUpPointer } from "./pointer.js";
import { setUpRivals } from "./rivals.js";
import { setUpStage } from "./stage.js";
import { offer } from "./start.js";
import { setUpTasks } from "./tasks.js";
import { say, words } from "./words.js";

const asked = new URLSearchParams(location.search).get("lang");
const { value: setup } = await send("hello", {
  lang: navigator.language.startsWith("zh") ? "zh" : "en",
  chosen_lang: asked === "zh" || asked === "en" ? asked : null,
});
Object.assign(words, setup.words);
Object.assign(forms, setup.forms);
document.documentElement.lang = tab.lang = setup.lang;
for (const element of document.querySelectorAll("[data-say]")) {
  element.textContent = say(element.getAttribute("data-say") ?? "");
}

setUpHeader();
setUpToolbar();
setUpStage(paintHandles);
setUpPlayer();
setUpPointer();
setUpOutcome();
setUpInspector();
setUpMarking();
setUpTasks();
setUpRivals();
setUpMemory();
document.onkeydown = onKey;
// After a click with the mouse, Space plays the motion and does not press the button again.
document.addEventListener("click", ({ target, detail }) => {
  const pressed = target instanceof Element && target.closest("button:focus, summary:focus");
  if (detail && pressed && !pressed.closest("dialog")) byId("stage").focus();
});

if (!setup.isOpen) offer();
listen();
