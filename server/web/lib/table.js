// The parts of a table of numbers.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** @param {string} text */
export const numeric = (text, className = "") => h("td", { class: `number ${className}` }, text);

/** @param {string} text */
export const column = (text, className = "number") => h("th", { scope: "col", class: className }, text);

/**
 * @param {Child[]} heading
 * @param {Child[]} rows
 */
export const headAndBody = (heading, rows) => [h("thead", {}, h("tr", {}, ...heading)), h("tbody", {}, ...rows)];
