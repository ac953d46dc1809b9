// Checking the reader's own files. One is opened at once, and several get a verdict each.

import { call } from "../lib/api.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { attempt } from "../lib/page.js";
import { count, number, sentence } from "../lib/words.js";
import { isVerified, lastGame, placeOfFault, verdict } from "./verdict.js";

/** @import { Log } from "./verdict.js" */

/** @typedef {{ file: File, outcome: Log | Error }} Check */

/** The referee's limit. Past it, a browser would report a broken connection and not the reason. */
const MAX_DROPPED_MIB = 256;

/**
 * @param {File} file
 * @returns {Promise<Log>}
 */
async function upload(file) {
  if (file.size > MAX_DROPPED_MIB * 2 ** 20) {
    throw new Error(`the log is over ${MAX_DROPPED_MIB} MiB; put it in the log folder`);
  }
  byId("reading").textContent = `Verifying ${file.name}…`;
  return call("/api/logs", file).finally(() => fill(byId("reading")));
}

/**
 * It is sent again even if it has been checked, since the referee keeps only the last few.
 * @param {File} file
 * @param {boolean} [isAtFault] Whether to open it at the game that is at fault.
 */
async function replay(file, isAtFault) {
  const log = await upload(file);
  const place = isAtFault ? placeOfFault(log) : {};
  location.assign(`/replay?${new URLSearchParams({ log: log.name, file: file.name, ...place })}`);
}

/** @param {Check} check */
const hasFailed = ({ outcome }) => outcome instanceof Error || !isVerified(outcome);

/** @param {Check} check */
function entry({ file, outcome }) {
  const name = h("strong", {}, h("bdi", {}, file.name));
  if (outcome instanceof Error) {
    const why = h("p", { class: "small" }, sentence(outcome.message));
    return h("div", { class: "verdict" }, h("p", {}, name), h("h2", { class: "bad" }, "✗ Not checked"), why);
  }
  const attributes = { "aria-label": `Replay ${file.name}`, click: () => attempt(() => replay(file)) };
  const button = lastGame(outcome) > 0 && h("button", attributes, "Replay");
  const top = h("div", { class: "row spread" }, name, button);
  const toFault = outcome.faulty && h("button", { click: () => attempt(() => replay(file, true)) }, `Show game ${outcome.faulty.game}`);
  return h("div", { class: "verdict" }, top, ...verdict(outcome, toFault));
}

/** @param {File[]} files */
async function checkAll(files) {
  /** @type {Check[]} */
  const checks = [];
  for (const file of files) checks.push({ file, outcome: await upload(file).catch((error) => error) });
  const [failed, valid] = [checks.filter(hasFailed), checks.filter((check) => !hasFailed(check))];
  const heading = h("h1", {}, `${number(valid.length)} of ${count(files.length, "file")} verified`);
  fill(byId("dropped"), heading, ...[...failed, ...valid].map(entry));
  byId("dropped").hidden = false;
  scrollTo(0, 0);
}

/** @param {FileList | null | undefined} given */
function take(given) {
  const files = [...(given ?? [])];
  if (files.length) attempt(() => (files.length === 1 ? replay(files[0]) : checkAll(files)));
}

field("file").addEventListener("change", () => {
  take(field("file").files);
  // Otherwise the same files, once corrected, could not be chosen again.
  field("file").value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  take(event.dataTransfer?.files);
});
