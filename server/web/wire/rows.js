// The rows of the sequence diagram: an arrow for a line, and a note for what lay between lines.

import { h } from "../lib/dom.js";
import { count, size } from "../lib/words.js";

/** @import { Line, Note, Part } from "./types.js" */

/** The most reads of one line whose sizes are listed. */
const MAX_LISTED = 8;

/** @param {number} micros */
function duration(micros) {
  if (micros < 1e3) return `${micros} µs`;
  return micros < 1e6 ? `${(micros / 1e3).toFixed(1)} ms` : `${(micros / 1e6).toFixed(2)} s`;
}

/**
 * As in "2 reads over 40.3 ms: 41 + 1 B".
 * @param {Part[]} parts
 */
function describeReads(parts) {
  if (parts.length === 1) return `Part of a read of ${size(parts[0].read)}`;
  const sizes = parts.slice(0, MAX_LISTED).map((part) => part.bytes);
  const listed = sizes.join(" + ") + (parts.length > MAX_LISTED ? " + …" : "");
  const time = duration(parts[parts.length - 1].after_us);
  return `${count(parts.length, "read")} over ${time}: ${listed} B`;
}

/**
 * The text of a line, cut where its reads ended. It stays whole if the sizes do not fit it, as when
 * white space was trimmed or a key was masked with more or fewer characters.
 * @param {string} text
 * @param {Part[]} parts
 */
function cutAtReads(text, parts) {
  const bytes = new TextEncoder().encode(`${text}\n`);
  const total = parts.reduce((sum, part) => sum + part.bytes, 0);
  if (parts.length < 2 || total !== bytes.length) return [text];
  // A read may end within a character, which the decoder then gives with the next.
  const decoder = new TextDecoder();
  let end = 0;
  return parts.map((part, at) => {
    const piece = decoder.decode(bytes.subarray(end, (end += part.bytes)), { stream: true });
    const title = `Read ${at + 1}: ${size(part.bytes)}, after ${duration(part.after_us)}`;
    return h("span", { class: "piece", title }, piece.replace("\n", "\\n"));
  });
}

/**
 * An arrow between the referee's lifeline and a seat's, with the line under it.
 * @param {Line} line
 */
export function lineRow({ seat, to_player, text, bytes, round_trip_us, parts = [] }) {
  const type = text.match(/"type"\s*:\s*"(\w{1,20})"/)?.[1] ?? "no type";
  const facts = [size(bytes), round_trip_us !== null && `round trip ${duration(round_trip_us)}`];
  return h(
    "li",
    { class: to_player ? "out" : "in", "data-seat": seat },
    h(
      "div",
      { class: "arrow" },
      h("span", { class: "visually-hidden" }, `${to_player ? "To" : "From"} seat ${seat}: `),
      h("strong", {}, type),
      h("span", { class: "quiet" }, ` ${facts.filter(Boolean).join(" · ")}`),
    ),
    h("code", {}, ...cutAtReads(text, parts)),
    parts.length > 0 && h("small", { class: "reads" }, describeReads(parts)),
  );
}

/** @param {Note} note */
export const noteRow = ({ seat, kind, text }) =>
  h(
    "li",
    { class: "note", "data-kind": kind, "data-seat": seat },
    h("span", {}, h("strong", {}, `Seat ${seat}`), `: ${text}`),
  );
