// The picture or video of the ground: its marks, and what Python has made of them.

import { send, toast } from "./link.js";
import { state, update, watch } from "./store.js";
import { say } from "./words.js";

const MOST_PIXELS = 4096; // along a picture's longer side

/** @param {Table} reply */
function take({ value }) {
  if (value) update({ ground: value });
}

export function refreshGround() {
  return send("ground").then(take);
}

/**
 * Change a copy of the marks, and save it. The change is made when earlier ones have their replies.
 * @param {(marks: Marks) => unknown} change
 */
export function changeMarks(change) {
  return send("mark", () => {
    const marks = structuredClone(/** @type {Marks} */ (state.ground?.marks));
    change(marks);
    return { fields: marks };
  }).then(take);
}

export function removeGround() {
  return send("mark").then(take);
}

/** @param {Blob} body @param {string} suffix @returns {Promise<string>} The name of the copy. */
async function upload(body, suffix) {
  const response = await fetch(`upload/${suffix}`, { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** Keep what a picture or video now shows. @param {CanvasImageSource} source @param {number[]} size */
export async function uploadStill(source, [width, height]) {
  const canvas = new OffscreenCanvas(width, height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(source, 0, 0, width, height);
  return upload(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 }), "jpg");
}

/** A file as the browser shows it. @param {File} file @returns {Promise<[CanvasImageSource, number[]]>} */
function decoded(file) {
  const isPicture = file.type.startsWith("image/");
  const media = isPicture ? new Image() : document.createElement("video");
  return new Promise((resolve, reject) => {
    media.onerror = () => reject(new Error(say("ground.unreadable")));
    if (media instanceof HTMLVideoElement) {
      media.preload = "auto";
      media.requestVideoFrameCallback(() =>
        resolve([media, [media.videoWidth, media.videoHeight]]),
      );
    } else media.onload = () => resolve([media, [media.naturalWidth, media.naturalHeight]]);
    media.src = URL.createObjectURL(file);
  });
}

/** Start anew from a picture or a video. @param {File} file */
export async function loadGround(file) {
  try {
    const [media, whole] = await decoded(file);
    const size = whole.map((side) =>
      Math.round(side * Math.min(1, MOST_PIXELS / Math.max(...whole))),
    );
    const isVideo = media instanceof HTMLVideoElement;
    const video = isVideo ? await upload(file, file.type === "video/webm" ? "webm" : "mp4") : null;
    const picture = await uploadStill(media, size);
    const method = isVideo ? "points" : "distance";
    take(await send("mark", { fields: { picture, size, video, method } }));
  } catch (error) {
    toast(/** @type {Error} */ (error).message, true);
  }
}

/** Keep the plan's picture, and the comparison, up to date. */
export function followGround() {
  let [shown, hasAsked] = ["", false];
  watch(["items", "answer"], () => {
    if (!hasAsked || state.ground?.drive) refreshGround();
    hasAsked = true;
  });
  watch(["ground"], () => {
    const { marks, extent } = /** @type {Ground} */ (state.ground);
    const wanted = extent ? JSON.stringify([marks?.picture, marks?.landmarks, extent]) : "";
    if (wanted === shown) return;
    shown = wanted;
    update({ underlay: null });
    if (!extent) return;
    const picture = new Image();
    picture.onload = () => shown === wanted && update({ underlay: { picture, extent } });
    picture.src = `ground/top?${Date.now()}`;
  });
}
