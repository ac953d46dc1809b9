// Choosing a log to replay: from the log folder, or from the reader's own files.

import { call } from "../lib/api.js";
import { byId, field, fill, h } from "../lib/dom.js";
import { attempt } from "../lib/page.js";
import { count, size } from "../lib/words.js";

/** @typedef {{ name: string, bytes: number, title?: string, planned?: number, players?: string[] }} LogListing */

/** The referee's limit. Past it, a browser would report a broken connection and not the reason. */
const MAX_DROPPED_MIB = 256;

/** @param {string} log */
const link = (log) => `/replay?${new URLSearchParams({ log })}`;

/** @param {LogListing} log */
function row({ name, bytes, title, planned = 0, players = [] }) {
  const about = title ? `${title}; ${count(planned, "game")}; ${players.join(", ")}` : "No header";
  return h(
    "tr",
    {},
    h("td", {}, h("a", { href: link(name) }, name), h("div", { class: "quiet small" }, about)),
    h("td", { class: "number quiet" }, size(bytes)),
  );
}

export async function showPicker() {
  byId("picker").hidden = false;
  const { logs, total } = await call("/api/logs");
  fill(byId("logs"), ...logs.map(row));
  const more = total > logs.length ? `These are the newest of ${count(total, "log")}.` : "";
  byId("logs-note").textContent = total
    ? more
    : "The log folder is empty. Every match writes a log there.";
}

/** @param {File | undefined} file */
function upload(file) {
  if (!file) return;
  attempt(async () => {
    if (file.size > MAX_DROPPED_MIB * 2 ** 20) {
      throw new Error(`the log is over ${MAX_DROPPED_MIB} MiB; put it in the log folder`);
    }
    byId("reading").textContent = `Verifying ${file.name}…`;
    const { name } = await call("/api/logs", file).finally(() => fill(byId("reading")));
    location.assign(`${link(name)}&${new URLSearchParams({ file: file.name })}`);
  });
}

field("file").addEventListener("change", () => upload(field("file").files?.[0]));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  upload(event.dataTransfer?.files[0]);
});
