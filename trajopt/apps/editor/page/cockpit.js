// The view from the driver's seat, and in the mirrors. The heights of things are nominal.

import { cleared } from "./dom.js";
import { between, bounds, DEGREE, edges, place, placeAll, seenFrom } from "./geometry.js";
import { isObstacle, shapesOf } from "./items.js";
import { GREEN, paintLabel, paintPixels } from "./paint.js";
import { momentOf } from "./routes.js";
import { isStale, state } from "./store.js";
import { say } from "./words.js";

// Lengths are in car widths, so that a model car sees what a real one does.
const [EYE, NEAR, BONNET] = [0.68, 0.03, 0.44];
/** @type {Record<string, {height: number, colour: string}>} */
const LOOKS = {
  car: { height: 0.72, colour: "#b9c2cb" },
  obstacle: { height: 0.6, colour: "#a89f91" },
  line: { height: 0.01, colour: "#f0d442" },
  kerb: { height: 0.08, colour: "#d9d9d9" },
  own: { height: BONNET, colour: "#5aa5d2" },
};

/**
 * Each camera stands `ahead` wheelbases before the rear axle and `left` widths from the middle.
 * It is turned by `turn` and sees `angle` degrees; the horizon is at this share of the picture.
 */
export const CAMERAS = {
  left_mirror: { ahead: 0.68, left: 0.62, turn: 168, angle: 50, horizon: 0.22, mirror: true },
  windscreen: { ahead: 0.48, left: 0.2, turn: 0, angle: 100, horizon: 0.5, mirror: false },
  rear_mirror: { ahead: 0.6, left: 0, turn: 180, angle: 50, horizon: 0.55, mirror: true },
  right_mirror: { ahead: 0.68, left: -0.62, turn: 192, angle: 50, horizon: 0.22, mirror: true },
};

/** @param {HTMLCanvasElement} canvas @param {keyof typeof CAMERAS} name */
export function paintCockpit(canvas, name) {
  const [pen, camera, backdrop] = [cleared(canvas), CAMERAS[name], state.scene?.backdrop];
  if (!backdrop) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  const [motion, unit] = [isStale() ? null : state.answer?.motion, backdrop.car.width];
  const poses = motion ? momentOf(motion, state.time).poses : backdrop.start;
  const seat = place([camera.ahead * backdrop.car.wheelbase, camera.left * unit], poses[0]);
  const eye = [...seat, poses[0][2] + camera.turn * DEGREE];
  const focus = width / 2 / Math.tan((camera.angle * DEGREE) / 2);
  const horizon = camera.horizon * height;

  /** Depth, distance to the left and height, from the eye. @param {Point} point @param {number} up */
  const seen = (point, up) => [...seenFrom(point, eye).map((length) => length / unit), up - EYE];
  /** @param {number[][]} face @param {Style} style */
  const paint = (face, style) => {
    const pixels = inFront(face).map(([depth, left, up]) => [
      width / 2 + ((camera.mirror ? 1 : -1) * focus * left) / depth,
      horizon - (focus * up) / depth,
    ]);
    paintPixels(pen, [pixels], style);
  };

  pen.fillStyle = "#dcecf7";
  pen.fillRect(0, 0, width, horizon);
  pen.fillStyle = "#70767c";
  pen.fillRect(0, horizon, width, height);
  for (const { corners, aimed } of backdrop.slots) {
    const ground = corners.map((corner) => seen(corner, 0));
    paint(ground, { stroke: "#fff", width: 2, fill: aimed ? `${GREEN}77` : "" });
  }
  const own = poses.map((pose, body) => placeAll(backdrop.car.outlines[body], pose));
  const bodies = own.map((ring) => ({ rings: [ring], closed: true, radius: 0, look: "own" }));
  const faces = [...solids(backdrop), ...bodies].flatMap((shape) => facesOf(shape, unit, seen));
  for (const { face, colour } of faces.sort((a, b) => b.far - a.far)) {
    paint(face, {
      fill: colour,
      stroke: colour === LOOKS.own.colour ? colour : "#0003",
      width: 0.7,
    });
  }
  paintLabel(pen, say(`camera.${name}`), [width / 2, 11]);
}

/** Everything that stands on the ground, at the player's time. @param {Backdrop} backdrop */
function solids(backdrop) {
  const items = state.items.filter((item) => isObstacle(item) || item.form === "boundary");
  const listed = items.flatMap((item) =>
    shapesOf(item, backdrop, state.time).map((shape) =>
      item.form === "boundary" ? { ...shape, look: "kerb" } : shape,
    ),
  );
  const edge = backdrop.boundary ? [backdrop.boundary] : [];
  return [...listed, ...backdrop.solids, { rings: edge, closed: true, radius: 0, look: "kerb" }];
}

/**
 * The sides and the top of a shape. Faces that are `far` are painted first.
 * @param {Shape} shape @param {number} unit @param {(point: Point, up: number) => number[]} seen
 */
function facesOf({ rings, closed, radius, look }, unit, seen) {
  const { height, colour } = LOOKS[look] ?? LOOKS.obstacle;
  if (radius) {
    const spokes = Array.from({ length: 12 }, (_, n) => [...rings[0][0], n * 30 * DEGREE]);
    rings = [spokes.map((spoke) => place([radius, 0], spoke))];
  }
  const faces = [];
  for (const [a, b] of rings.flatMap((ring) => edges(ring, closed || radius > 0))) {
    const face = [seen(a, 0), seen(b, 0), seen(b, height), seen(a, height)];
    if (Math.max(face[0][0], face[1][0]) < NEAR) continue;
    const far = Math.hypot(...between(face[0], face[1]).slice(0, 2));
    faces.push({ face, colour, far: look === "own" ? far / 1000 : height < 0.1 ? far + 1e6 : far });
  }
  if (look !== "kerb" && closed && height < EYE && faces.length) {
    const [left, bottom, right, top] = bounds(rings[0]);
    const middle = seen([(left + right) / 2, (bottom + top) / 2], 0);
    const far = look === "own" ? 0 : Math.hypot(middle[0], middle[1]) - 1 / unit;
    faces.push({ face: rings[0].map((point) => seen(point, height)), colour, far });
  }
  return faces;
}

/** The part of a face that is in front of the camera. @param {number[][]} face */
function inFront(face) {
  return edges(face, true).flatMap(([a, b]) => [
    ...(a[0] >= NEAR ? [a] : []),
    ...(a[0] >= NEAR !== b[0] >= NEAR ? [between(a, b, (NEAR - a[0]) / (b[0] - a[0]))] : []),
  ]);
}
