// Starting a match from a page, in place of the one that the class is watching.

import { call } from "./api.js";
import { confirmed } from "./dialog.js";
import { h, refill } from "./dom.js";
import { controlMatch, stopMatch, takeSeat } from "./match-client.js";
import { attempt } from "./page.js";

/** @import { Site } from "./api.js" */
/** @import { MatchListing } from "./types.js" */

let isStarting = false;

/** @type {MatchListing[]} The running matches that the page lists. */
let listed = [];

/** @param {MatchListing[]} matches */
const running = (matches) => matches.filter((one) => one.status !== "over" && !one.of_class);

/**
 * Stops the match that everybody is watching, after asking. False if the answer is no.
 * @param {string} yes The label of the button that goes ahead.
 * @param {string} [spared] The first id of a match that may go on.
 */
export async function stopFeatured(yes, spared) {
  // Another match may have been started while the question was open, and gets a question of its own.
  for (;;) {
    const match = running(await call("/api/matches")).find((one) => one.featured && one.first_id !== spared);
    if (!match) return true;
    const what = `${match.title}; ${match.players.join(", ")}. Its finished games stay in its log.`;
    if (!(await confirmed("Stop the match that is running?", what, yes))) return false;
    await controlMatch(match.id, "stop");
  }
}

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
    if (!request || !(await stopFeatured("Stop it and start"))) return;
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
  const stop = (/** @type {string} */ id) =>
    attempt(() => stopMatch({ id, of_class: false }, () => listed.some((one) => one.id === id)));
  const line = (/** @type {MatchListing} */ { id, first_id: firstId, title, players, featured, status }) =>
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, h("strong", {}, "Running: "), `${title}; ${players.join(", ")}`),
      featured && status === "waiting" && h("a", { class: "button", href: "/join" }, "Join"),
      h("a", { class: "button", href: `/watch?match=${firstId}` }, "Watch"),
      site.control && h("button", { click: () => stop(id) }, "Stop"),
    );
  listed = running(matches);
  parent.hidden = !listed.length;
  const inputs = listed.map(({ id, players, status }) => [id, players, status]);
  refill(parent, [inputs, site.control], () => listed.map(line));
}
