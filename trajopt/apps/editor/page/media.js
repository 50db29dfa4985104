// Reading a picture or video that the user chose, and copying it to the problem's folder.

import { state } from "./store.js";
import { say } from "./words.js";

const MOST_PIXELS = 4096; // along a picture's longer side
const PATIENCE = 20000; // ms for the first frame
const INDEX_BYTES = 4e6; // a video names its coding this near to one of its ends
/** @type {[string, RegExp][]} */
const CODECS = [
  ["HEVC (H.265)", /stsd.{12}(hvc1|hev1|dvh1|dvhe)|V_MPEGH/s],
  ["ProRes", /stsd.{12}ap(c[hnso]|4[hx])/s],
  ["MPEG-4 Part 2", /stsd.{12}mp4v/s],
  ["Motion JPEG", /stsd.{12}(jpeg|mjpa)/s],
];

/** @param {Blob} body @param {string} suffix @returns {Promise<string>} The name of the copy. */
async function upload(body, suffix) {
  const response = await fetch(`upload/${suffix}`, { method: "POST", body }).catch(() => {
    throw new Error(say("offline"));
  });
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

/** Say why the browser cannot show a file. @param {File} file @param {boolean} hasSound */
async function whyNot(file, hasSound) {
  const ends = new Blob([file.slice(0, INDEX_BYTES), file.slice(-INDEX_BYTES)]);
  const text = new TextDecoder("latin1").decode(await ends.arrayBuffer());
  if (/^.{4}ftyp(hei[cx]|mif1)/s.test(text)) return say("ground.heic");
  const [codec] = CODECS.find(([, sign]) => sign.test(text)) ?? [];
  if (codec) return say("ground.codec", { codec });
  return say(hasSound ? "ground.no_picture" : "ground.unreadable");
}

/**
 * Show a file in `media`, and give its size in pixels. Throws the reason if that cannot be done.
 * @param {File} file @param {HTMLImageElement | HTMLVideoElement} media @returns {Promise<number[]>}
 */
function decode(file, media) {
  return new Promise((resolve, reject) => {
    /** @param {boolean} hasSound */
    const fail = (hasSound) => whyNot(file, hasSound).then((why) => reject(Error(why)), reject);
    media.onerror = () => fail(false);
    if (media instanceof HTMLVideoElement) {
      const timer = setTimeout(() => (media.readyState > 1 ? done() : fail(false)), PATIENCE);
      const done = () => {
        clearTimeout(timer);
        if (media.videoWidth) resolve([media.videoWidth, media.videoHeight]);
        else fail(true);
      };
      media.preload = "auto";
      media.onloadedmetadata = () => media.videoWidth || done();
      media.requestVideoFrameCallback(done);
    } else media.onload = () => resolve([media.naturalWidth, media.naturalHeight]);
    media.src = URL.createObjectURL(file);
  });
}

/**
 * Copy a picture or a video, and give new marks for it. Throws the reason if that cannot be done.
 * @param {File} file @param {() => boolean} isWanted Asked once the file is known to be good.
 * @returns {Promise<Marks | null>}
 */
export async function imported(file, isWanted) {
  const [isVideo, most] = [!file.type.startsWith("image/"), state.ground?.mostBytes ?? Infinity];
  if (isVideo && file.size > most) throw new Error(say("ground.too_large", { limit: most / 1e6 }));
  const media = isVideo ? document.createElement("video") : new Image();
  try {
    const whole = await decode(file, media);
    if (!isWanted()) return null;
    const scale = Math.min(1, MOST_PIXELS / Math.max(...whole));
    const size = whole.map((side) => Math.round(side * scale));
    const picture = await uploadStill(media, size);
    const video = isVideo ? await upload(file, file.type === "video/webm" ? "webm" : "mp4") : null;
    const method = isVideo ? "points" : "distance";
    return { picture, size, video, method, landmarks: [], distance: null, frames: [] };
  } finally {
    URL.revokeObjectURL(media.src);
  }
}
