// Turning what the user did to an item into fields of the problem.

import { DEGREE } from "./geometry.js";
import { anchorOf, shifted, turned } from "./handles.js";
import { isCar, isObstacle, timetable } from "./items.js";
import { edit, send } from "./link.js";
import { snapAngle, tidy } from "./snapping.js";
import { selectedItem, state, update } from "./store.js";

/** Whether the goal is a pose, and not a slot or a region. @param {Table} data */
export function hasGoalPose(data) {
  return !data.goal?.region && ["x", "y", "heading_deg"].some((key) => key in Object(data.goal));
}

/** Whether the item is a bare list of corners in the file. @param {Item} item */
function isOutline(item) {
  return item.form === "boundary" || item.form === "region";
}

/** Only the fields that differ, so that the rest of the file is left alone. @param {Item} item @param {Table} value */
function changes(item, value) {
  if (isOutline(item)) return { [item.field]: value.points };
  const data = state.scene?.data ?? {};
  const leavesSlot = item.form === "start" && Boolean(data.start?.slot);
  const isNewPose =
    leavesSlot ||
    (item.form === "goal" && !hasGoalPose(data)) ||
    (item.form === "start" && !data.layout && data.start?.x === undefined);
  /** @type {Table} */
  const fields = leavesSlot ? { "start.slot": null } : {};
  // A layout's road reaches to the goal only while the start is in the slot.
  if (leavesSlot && data.layout) {
    fields["layout.aisle_length"] = state.scene?.derived.layout?.aisle_length;
  }
  for (const [key, entry] of Object.entries(value)) {
    if (isNewPose || JSON.stringify(entry) !== JSON.stringify(item.value[key])) {
      fields[`${item.field}.${key}`] = isCar(item) ? tidy(entry) : entry;
    }
  }
  return fields;
}

/** Send fields. The held item stays on the screen until the new scene has come. @param {Table} fields */
async function editHeld(fields) {
  const held = state.held;
  const reply = await edit(fields);
  if (state.held === held) update({ held: null });
  return reply;
}

/** @param {Item} item @param {Table} value */
export function change(item, value) {
  return editHeld(changes(item, value));
}

/** Add an item that was drawn, and select it. @param {Item} item */
export async function add(item) {
  const value = isOutline(item) ? item.value.points : (item.value.row ?? item.value);
  const reply = await editHeld({ [item.field]: value });
  const list = item.field.replace(/new$/, "");
  const added = state.items.findLast((other) => other.field.startsWith(list) && !other.locked);
  if (!reply.error && added) update({ selected: added.field });
}

/** Move the selected item by a step in metres, and turn it by degrees. @param {Point} shift @param {number} turn */
export function nudge(shift, turn) {
  const field = state.selected;
  send("edit", () => {
    const item = state.items.find((other) => other.field === field);
    if (!item || item.locked) return {};
    const value = shifted(item, shift);
    if (turn && value.points) Object.assign(value, turned(value, turn * DEGREE));
    else if (turn && item.form !== "circle") {
      value.heading_deg = snapAngle(((value.heading_deg ?? 0) + turn) * DEGREE, false);
    }
    return { fields: changes(item, value) };
  });
}

export function removeSelected() {
  const item = selectedItem();
  if (!item || item.locked || isCar(item)) return;
  update({ selected: "" });
  edit({ [item.form === "region" ? "goal" : item.field]: null });
}

/** The actions of an item's buttons, by id. @param {Item} item */
export function actionsFor(item) {
  /** @type {Record<string, () => unknown>} */
  const actions = item.form === "slot" ? slotActions(/** @type {Slot} */ (item.value)) : {};
  if (!item.locked && isObstacle(item) && !timetable(item) && !item.value.repeat) {
    actions.make_move = () => change(item, moving(item));
  }
  if (!item.locked && !isCar(item)) actions.delete = removeSelected;
  return actions;
}

/** The same obstacle in its own frame, on a way of 5 m in 5 s. @param {Item} item */
function moving(item) {
  const [[x, y], heading] = [anchorOf(item), item.value.heading_deg ?? 0];
  const [dx, dy] = [Math.cos(heading * DEGREE), Math.sin(heading * DEGREE)];
  const motion = [0, 5].map((t) => [t, tidy(x + t * dx), tidy(y + t * dy), heading]);
  return { ...shifted(item, [-x, -y]), ...(heading && { heading_deg: 0 }), motion };
}

/** @param {Slot} slot @returns {Record<string, () => unknown>} */
function slotActions(slot) {
  const { data } = /** @type {Scene} */ (state.scene);
  if (data.layout) return slot.aimed ? {} : { aim: () => edit({ goal: null }) };
  /** The list that the file already uses, with this slot filled or freed. @param {boolean} occupied */
  const occupancy = (occupied) => {
    const listsFree = "free" in data.car_park;
    const [key, number] = [listsFree ? "free" : "occupied", Number(slot.name)];
    const others = [data.car_park[key] ?? []].flat().filter((other) => Number(other) !== number);
    const place = others.findLastIndex((other) => Number(other) < number) + 1;
    const listed = occupied === listsFree ? others : others.toSpliced(place, 0, number);
    return { [`car_park.${key}`]: listed };
  };
  return {
    aim: () => edit({ "goal.slot": Number(slot.name), ...(slot.occupied && occupancy(false)) }),
    [slot.occupied ? "free" : "fill"]: () => edit(occupancy(!slot.occupied)),
    any: () => edit({ "goal.slot": "any" }),
  };
}
