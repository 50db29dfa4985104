// The shapes of the page's data. What Python sends is made in ../messages.py.

type Point = number[]; // x, y
type Pose = number[]; // x, y, θ in radians
type Table = Record<string, any>; // as in a problem file, and perhaps not valid
type Pen = CanvasRenderingContext2D;

interface Shape {
  rings: Point[][];
  closed: boolean;
  radius: number;
  look: string;
}

interface Car {
  outlines: Point[][];
  axles: number[];
  wheelbase: number;
  width: number;
  rear_steering_ratio: number;
  speed_unit: string;
}

interface Slot {
  name: string;
  corners: Point[];
  occupied: boolean;
  aimed: boolean;
}

interface Backdrop {
  car: Car;
  start: Pose[];
  goal: Pose[] | null;
  boundary: Point[] | null;
  solids: Shape[];
  slots: Slot[];
  lanes: { start: Point; end: Point; oneWay: boolean }[];
}

interface Scene {
  data: Table;
  written: Table;
  derived: Record<string, Table>;
  editable: string[];
  weights: Record<string, number>;
  backdrop: Backdrop | null;
  errors: { field: string; text: string; line: string }[];
  faults: { rings: Point[][]; at: Point; text: string }[];
}

interface Motion {
  t: number[];
  v: number[];
  delta: number[];
  a: number[];
  poses: Pose[][]; // by body, and then by row
  car: Car;
}

interface Answer {
  status: string;
  title: string;
  name: string;
  message: string;
  slot?: string | null;
  preset?: string | null;
  pin?: string;
  seconds?: number;
  metrics: { name: string; text: string }[];
  motion: Motion | null;
  mark?: { at: Point; proved: boolean } | null;
  cues: { time: number; text: string }[];
}

interface Status {
  file: string;
  revision: number;
  unsaved: boolean;
  missing: boolean;
  conflict: boolean;
  recovered: boolean;
  canUndo: boolean;
  canRedo: boolean;
  teaching: boolean;
  stage: string;
  slots: number[] | null;
  task: Task | null;
  failure: string;
  stale: boolean;
}

interface Task {
  number: number;
  name: string;
  running: boolean;
  step: string;
  done: number;
  total: number;
  path: string;
  error: string;
}

interface FormField {
  name: string;
  default: unknown;
  choices: unknown[];
}

/** Something that can be selected. `field` is its place in the problem, such as "obstacles.2". */
interface Item {
  field: string;
  form: string;
  value: Table;
  locked: boolean;
}

/** A point of an item to drag. `move` and `remove` give the item's new value. */
interface Handle {
  at: Point;
  kind: "corner" | "add" | "turn";
  move(to: Point, snaps: boolean): Table;
  remove?(): Table;
}

interface Style {
  fill?: string;
  stroke?: string;
  width?: number;
  dash?: number[];
}

interface Frame {
  time: number;
  picture: string;
  wheels: Record<string, Point>;
}

interface Marks {
  picture: string;
  size: number[];
  video: string | null;
  method: string;
  landmarks: { pixel: Point; ground: Point | null }[];
  distance: number | null;
  frames: Frame[];
}

/** From ../ground.py. It has a homography once it is calibrated, and a `drive` once that is fitted. */
interface Ground {
  marks: Marks | null;
  edition: string;
  mostBytes: number;
  isLoose?: boolean;
  note: string;
  toPixels?: number[][];
  origin?: Point;
  extent?: Point[];
  drive?: Motion;
  start?: number;
  rows?: string[][];
}
