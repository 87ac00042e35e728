// The dashboard's building blocks. Text only ever becomes text nodes.

/** @typedef {Node | string} Content */

/** @param {string} tag @param {string} className @param {Content[]} children */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Leaves an unchanged part alone, so that focus and selection survive.
 * @param {string} id @param {Element[]} children
 */
export function show(id, ...children) {
  if (byId(id).innerHTML !== children.map((child) => child.outerHTML).join("")) byId(id).replaceChildren(...children);
}

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), 4);
  return `${Number((count / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** @param {string} tone @param {string} text */
export const chip = (tone, text) => element("span", `chip ${tone}`, text);

/** @param {number} value @param {number} max */
export const progress = (value, max) => Object.assign(document.createElement("progress"), { max: max || 1, value });

/** @param {Content[]} head @param {(Content | number)[][]} rows */
export function table(head, rows) {
  if (rows.length === 0) return element("p", "faint", "None so far.");
  /** @param {string} tag @param {(Content | number)[]} cells */
  const row = (tag, cells) => element("tr", "", ...cells.map((cell, column) =>
    element(tag, typeof rows[0][column] === "number" ? "number" : "", typeof cell === "number" ? cell.toLocaleString("en") : cell)));
  return element("table", "", row("th", head), ...rows.map((cells) => row("td", cells)));
}

/**
 * Lines over the last two minutes.
 * @param {string} label @param {number[][]} lines
 */
export function chart(label, lines) {
  const [left, right, top, bottom] = [44, 476, 8, 112];
  /** @param {string} tag @param {Record<string, string | number>} attributes @param {Content[]} children */
  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.append(...children);
    return made;
  }
  const greatest = Math.max(...lines.flat()) || 1;
  const unit = 10 ** Math.floor(Math.log10(greatest));
  const ceiling = Math.ceil(greatest / unit) * unit;
  /** @param {number} value */
  const y = (value) => bottom - (bottom - top) * value / ceiling;
  const grid = [0, ceiling / 2, ceiling].flatMap((value) => [
    shape("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    shape("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value.toLocaleString("en"))]);
  const paths = lines.map((values, index) => shape("polyline", {
    class: `line-${index}`,
    points: values.map((value, at) => `${left + (right - left) * at / (values.length - 1)},${y(value)}`).join(" "),
  }));
  return shape("svg", { viewBox: "0 0 480 132", role: "img", "aria-label": label }, ...grid, ...paths,
    shape("text", { x: left, y: 128 }, "2 min ago"), shape("text", { x: right, y: 128, "text-anchor": "end" }, "now"));
}
