// Building pages. Text only ever goes in as text, so a player's name cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element. An attribute that is false or null is left out; a function is an event listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | (() => unknown)>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * An element of an SVG picture.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Replaces what is in `parent`.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds `parent` only if `inputs` have changed, so that focus and typing are not disturbed.
 * @param {Element} parent
 * @param {unknown} inputs
 * @param {() => Child[]} build
 */
export function refill(parent, inputs, build) {
  const key = JSON.stringify(inputs);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  fill(parent, ...build());
}

/**
 * Sets the text only if it has changed, so that a selection stays and a screen reader is quiet.
 * @param {Element} element
 * @param {string} text
 */
export const setText = (element, text) => refill(element, text, () => [text]);

/**
 * The element with this id, which the page must have.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * The input or select with this id.
 * @param {string} id
 */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Scrolls a list so that `item` is in its middle, without moving the page.
 * @param {Element} list
 * @param {Element | null | undefined} item
 */
export function scrollListTo(list, item) {
  // The rest of the page is drawn first, since it may change the list's size.
  queueMicrotask(() => {
    if (!item) return;
    const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
    list.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2;
  });
}

/** The JSON that the referee put in the page for its script. */
export const pageData = () => JSON.parse(byId("data").textContent ?? "");
