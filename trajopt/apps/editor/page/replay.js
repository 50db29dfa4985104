// The start of the player that `trajopt plot --animate html` writes as one file.

import { byId } from "./dom.js";
import { itemsOf } from "./items.js";
import { setUpPlayer, togglePlay } from "./player.js";
import { fitScene, pan, setUpStage } from "./stage.js";
import { update } from "./store.js";
import { words } from "./words.js";

/** @type {{words: Record<string, string>, scene: Scene, answer: Answer}} */
const recording = JSON.parse(byId("recording").textContent ?? "");
const { scene, answer } = recording;
Object.assign(words, recording.words);
const metrics = answer.metrics.filter(({ text }) => text !== "–");
byId("summary").textContent = [answer.title, ...metrics.map((m) => `${m.name} ${m.text}`)].join(
  " · ",
);
setUpStage();
setUpPlayer();
update({ scene, answer, items: itemsOf(scene) });
new ResizeObserver(fitScene).observe(byId("stage"));
fitScene();
byId("stage").onpointerdown = pan;
document.onkeydown = (event) => {
  if (event.key === " " && !(event.target instanceof HTMLButtonElement)) togglePlay();
};
