// Starting a match from a page, in place of the one that the class is watching.

import { call } from "./api.js";
import { confirmed } from "./dialog.js";
import { h, refill } from "./dom.js";
import { controlMatch, takeSeat } from "./match-client.js";
import { attempt } from "./page.js";

/** @import { Site } from "./api.js" */
/** @import { MatchListing } from "./types.js" */

let isStarting = false;

/** @param {MatchListing[]} matches */
const running = (matches) => matches.filter((one) => one.status !== "over" && !one.of_class);

/**
 * Starts a match and opens the Watch page. A match that it would stop is asked about first.
 * @param {() => Promise<{ players: { kind: string }[] } | null>} makeRequest Null starts nothing.
 * @param {boolean} seatsHumans Whether this browser takes every human seat.
 */
export async function launch(makeRequest, seatsHumans) {
  if (isStarting) return;
  isStarting = true;
  await attempt(async () => {
    const request = await makeRequest();
    if (!request) return;
    const toStop = running(await call("/api/matches")).filter(({ featured }) => featured);
    for (const { id, title, players } of toStop) {
      const what = `${title}; ${players.join(", ")}. Its finished games stay in its log.`;
      if (!(await confirmed("Stop the match that is running?", what, "Stop it and start"))) return;
      await controlMatch(id, "stop");
    }
    const { id } = await call("/api/matches", request);
    for (const [at, { kind }] of request.players.entries()) {
      if (kind === "human" && seatsHumans) await takeSeat(id, at + 1);
    }
    location.assign("/watch");
  });
  isStarting = false;
}

/**
 * Lists the matches that are running.
 * @param {HTMLElement} parent
 * @param {MatchListing[]} matches
 * @param {Site} site
 */
export function showRunning(parent, matches, site) {
  const line = (/** @type {MatchListing} */ { id, title, players, featured, status }) =>
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, h("strong", {}, "Running: "), `${title}; ${players.join(", ")}`),
      featured && status === "waiting" && h("a", { class: "button", href: "/join" }, "Join"),
      h("a", { class: "button", href: `/watch?match=${id}` }, "Watch"),
      site.control && h("button", { click: () => attempt(() => controlMatch(id, "stop")) }, "Stop"),
    );
  const shown = running(matches);
  parent.hidden = !shown.length;
  const inputs = shown.map(({ id, players, status }) => [id, players, status]);
  refill(parent, [inputs, site.control], () => shown.map(line));
}
