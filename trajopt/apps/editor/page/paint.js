// Drawing shapes, cars and labels of the scene on a canvas.

import { bounds, place, placeAll, rectangle } from "./geometry.js";
import { toScreen, view } from "./view.js";

export const [BLUE, RED, GREEN, ORANGE] = ["#0072B2", "#D55E00", "#009E73", "#E69F00"];
export const SERIES = [BLUE, RED, GREEN, "#1A1A1A", "#B0508F", "#A36D00", "#6B6B6B"];
export const [PURPLE, INK, GREY, SILVER] = ["#B0508F", "#1A1A1A", "#6B6B6B", "#B4B4B4"];

/** Fill and stroke the pen's path. @param {Pen} pen @param {Style} style */
function finish(pen, { fill, stroke, width = 1.5, dash = [] }) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill("evenodd");
  }
  if (stroke) {
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width });
    pen.setLineDash(dash);
    pen.stroke();
  }
}

/** Draw rings whose points are pixels. @param {Pen} pen @param {Point[][]} rings @param {Style} style */
export function paintPixels(pen, rings, style, closed = true) {
  pen.beginPath();
  for (const ring of rings) {
    for (const [index, [x, y]] of ring.entries()) pen[index ? "lineTo" : "moveTo"](x, y);
    if (closed) pen.closePath();
  }
  finish(pen, closed ? style : { ...style, fill: undefined });
}

/** @param {Pen} pen @param {Point[][]} rings @param {Style} style */
export function paintRings(pen, rings, style, closed = true) {
  const pixels = rings.map((ring) => ring.map(toScreen));
  paintPixels(pen, pixels, style, closed);
}

/** @param {Pen} pen @param {Point} pixel @param {number} radius In pixels. @param {Style} style */
export function paintDot(pen, [x, y], radius, style) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  finish(pen, style);
}

/** @param {Pen} pen @param {Shape} shape @param {Style} style */
export function paintShape(pen, { rings, closed, radius }, style) {
  if (rings[0].length === 1) {
    paintDot(pen, toScreen(rings[0][0]), Math.max(radius * view.scale, 2), style);
    return;
  }
  if (radius) paintRings(pen, rings, { stroke: style.fill, width: 2 * radius * view.scale });
  paintRings(pen, rings, closed ? style : { ...style, width: 3 }, closed);
}

/** Text with a white rim. @param {Pen} pen @param {string} text @param {Point} pixel */
export function paintLabel(pen, text, [x, y], colour = INK) {
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineWidth: 3 });
  Object.assign(pen, { strokeStyle: "#fffd", fillStyle: colour });
  pen.setLineDash([]);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** An arrowhead that is `size` pixels long. @param {Pen} pen @param {Pose} pose @param {string} colour */
export function paintArrow(pen, pose, colour, size = 8) {
  const half = size / view.scale / 2;
  const head = [
    [-half, half],
    [half, 0],
    [-half, -half],
  ];
  paintRings(pen, [placeAll(head, pose)], { stroke: colour, width: 2 }, false);
}

/**
 * A vehicle from above. It has wheels if it is given a `steering` angle.
 * @param {Pen} pen @param {Car} car @param {Pose[]} poses @param {Style} style @param {number} [steering]
 */
export function paintCar(pen, car, poses, style, steering) {
  for (const [body, pose] of poses.entries()) {
    paintRings(pen, [placeAll(car.outlines[body], pose)], style);
    if (body) paintRings(pen, [[pose, poses[body - 1]]], { stroke: style.stroke }, false);
  }
  const nose = 0.5 * (car.wheelbase + bounds(car.outlines[0])[2]);
  const size = Math.min(0.25 * car.width * view.scale, 12);
  paintArrow(pen, [...place([nose, 0], poses[0]), poses[0][2]], style.stroke ?? INK, size);
  paintDot(pen, toScreen(poses[0]), 2.5, { fill: style.stroke });
  if (steering === undefined) return;
  const tyre = rectangle(-0.12 * car.wheelbase, 0.12 * car.wheelbase, 0.12 * car.width);
  for (const side of [-0.42 * car.width, 0.42 * car.width]) {
    const front = placeAll(tyre, [car.wheelbase, side, steering]);
    const rear = placeAll(tyre, [0, side, -car.rear_steering_ratio * steering]);
    paintRings(pen, [placeAll(front, poses[0]), placeAll(rear, poses[0])], { fill: INK });
  }
}
