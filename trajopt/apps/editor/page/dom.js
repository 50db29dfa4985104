// Making elements. Text always goes in as text, never as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Table} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text @param {() => unknown} action @param {string} id */
export function button(text, action, id = "") {
  return make("button", { type: "button", onclick: action, ...(id && { id }) }, text);
}

/**
 * Give a box new children, but only if their `key` has changed: a button that is replaced between
 * press and release loses its click.
 * @param {HTMLElement} box @param {unknown} key @param {() => (Node | string)[]} children
 */
export function fill(box, key, children) {
  const text = JSON.stringify(key);
  if (box.dataset.key === text) return;
  box.dataset.key = text;
  const focused =
    box.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  box.replaceChildren(...children());
  if (focused) document.getElementsByName(focused)[0]?.focus();
}

/** A line drawing on a grid of 24 by 24. @param {string} outline An SVG path. */
export function icon(outline) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

/** Clear a canvas, and give a pen that draws in CSS pixels. @param {HTMLCanvasElement} canvas */
export function cleared(canvas) {
  const ratio = window.devicePixelRatio;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    Math.round(size * ratio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.lineJoin = pen.lineCap = "round";
  pen.font = '12px system-ui, "Microsoft YaHei", sans-serif';
  return pen;
}

/** Give a function that asks for `draw` to run once, before the next frame. @param {() => void} draw */
export function onNextFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}
