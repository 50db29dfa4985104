// All that the page knows, and who wants to hear when a part of it changes.

export const state = {
  scene: /** @type {Scene | null} */ (null),
  items: /** @type {Item[]} */ ([]),
  status: /** @type {Status | null} */ (null),
  answer: /** @type {Answer | null} */ (null),
  pinned: /** @type {Answer | null} */ (null),
  /** The field of the selected item. */
  selected: "",
  /** The item that is being dragged or drawn, until Python has answered the edit. */
  held: /** @type {Item | null} */ (null),
  /** The input that has text which Python has not answered yet. */
  typing: /** @type {{name: string, text: string} | null} */ (null),
  /** The answers of a comparison of costs. */
  rivals: /** @type {Answer[]} */ ([]),
  tool: "select",
  /** Of the shape that is being drawn. */
  corners: /** @type {Point[]} */ ([]),
  snaps: true,
  ruler: /** @type {Point[]} */ ([]),
  ground: /** @type {Ground | null} */ (null),
  /** The picture under the plan, and its lower left and upper right corners. */
  underlay: /** @type {{picture: HTMLImageElement, extent: Point[]} | null} */ (null),
  /** The player's time, in seconds. */
  time: 0,
  /** Changes whenever the plan is panned, zoomed or resized. */
  viewCount: 0,
};

/** @type {{parts: string[], listener: () => void}[]} */
const listeners = [];

/** @param {(keyof typeof state)[]} parts @param {() => void} listener */
export function watch(parts, listener) {
  listeners.push({ parts, listener });
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const { parts, listener } of listeners) {
    if (parts.some((part) => part in changes)) listener();
  }
}

/** Whether the answer is that of another problem than the one on the screen. */
export function isStale() {
  return Boolean(state.status?.stale || state.held || state.typing);
}

/** The items as they are on the screen: the held one replaces its original. */
export function shownItems() {
  const { held, items } = state;
  return held ? [...items.filter((item) => item.field !== held.field), held] : items;
}

export function selectedItem() {
  return shownItems().find((item) => item.field === state.selected);
}
