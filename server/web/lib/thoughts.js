// What a player thought on a turn, in a log that keeps that or the turns' times.

import { h } from "./dom.js";
import { count, number } from "./words.js";

/** @import { Turn } from "./types.js" */

/** @param {number} ms */
const duration = (ms) => (ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${(ms / 1000).toFixed(2)} s`);

/**
 * The figures and the comment of a turn. False if it has none.
 * @param {Turn} turn
 */
export function thought({ ms, info: { score, depth, nodes, comment } = {} }) {
  const parts = [
    score !== undefined && `score ${score > 0 ? "+" : ""}${score}`,
    depth !== undefined && `depth ${number(depth)}`,
    nodes !== undefined && count(nodes, "node"),
    ms !== undefined && duration(ms),
  ];
  const figures = parts.filter(Boolean).join(" · ");
  if (!figures && !comment) return false;
  return h("span", { class: "thought small" }, figures, comment && h("bdi", { class: "quiet" }, comment));
}
