// Points and poses in the plane.

export const DEGREE = Math.PI / 180;

/** A point of a body, in the scene. @param {Point} point @param {Pose} pose */
export function place([along, across], [x, y, theta]) {
  const [cos, sin] = [Math.cos(theta), Math.sin(theta)];
  return [x + along * cos - across * sin, y + along * sin + across * cos];
}

/** The inverse of `place`. @param {Point} point @param {Pose} pose */
export function seenFrom(point, [x, y, theta]) {
  return place([point[0] - x, point[1] - y], [0, 0, -theta]);
}

/** @param {Point[]} points @param {Pose} pose */
export function placeAll(points, pose) {
  return points.map((point) => place(point, pose));
}

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(b[0] - a[0], b[1] - a[1]);
}

/** The direction from one point to another, in radians. @param {Point} a @param {Point} b */
export function bearing(a, b) {
  return Math.atan2(b[1] - a[1], b[0] - a[0]);
}

/** @param {number[]} a @param {number[]} b @param {number} share */
export function between(a, b, share = 0.5) {
  return a.map((value, index) => value + share * (b[index] - value));
}

/** Corners from the rear right. @param {number} back @param {number} front @param {number} width */
export function rectangle(back, front, width) {
  return [
    [back, -width / 2],
    [front, -width / 2],
    [front, width / 2],
    [back, width / 2],
  ];
}

/** Left, bottom, right and top. @param {Point[]} points */
export function bounds(points) {
  return points.reduce(
    (box, [x, y]) => [
      Math.min(box[0], x),
      Math.min(box[1], y),
      Math.max(box[2], x),
      Math.max(box[3], y),
    ],
    [Infinity, Infinity, -Infinity, -Infinity],
  );
}

/** Each point with the next. @param {Point[]} points @param {boolean} closed */
export function edges(points, closed) {
  const pairs = points.map((point, index) => [point, points[(index + 1) % points.length]]);
  return closed || points.length === 1 ? pairs : pairs.slice(0, -1);
}

/** How far a point is from the rim of a shape. @param {Point} point @param {Shape} shape */
export function distanceToRim(point, shape) {
  let least = Infinity;
  for (const [a, b] of shape.rings.flatMap((ring) => edges(ring, shape.closed))) {
    const [along, across] = seenFrom(point, [...a, bearing(a, b)]);
    least = Math.min(least, Math.hypot(Math.max(-along, along - distance(a, b), 0), across));
  }
  return least - shape.radius;
}

/** Whether a point is inside an odd number of the rings. @param {Point} point @param {Point[][]} rings */
export function isInside([x, y], rings) {
  const crossed = rings
    .flatMap((ring) => edges(ring, true))
    .filter(
      ([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0]),
    );
  return crossed.length % 2 === 1;
}

/**
 * Interpolate between rows. Before the first time and after the last, the row holds.
 * @param {number[]} times @param {number} time @param {(index: number) => number[]} row
 */
export function rowAt(times, time, row) {
  const next = times.findIndex((later) => later > time);
  if (next <= 0) return row(next === 0 ? 0 : times.length - 1);
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return between(row(next - 1), row(next), share);
}

/** The least of 1, 5, 10, 50... times a power of ten that is at least `size`. @param {number} size */
export function roundStep(size) {
  const power = 10 ** Math.ceil(Math.log10(size));
  return power / 2 >= size ? power / 2 : power;
}
