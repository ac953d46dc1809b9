// What every page of a ladder has: the game and the deadline at its top, and its words for a rating.

import { onRestart } from "../lib/api.js";
import { byId, h, refill, setText } from "../lib/dom.js";
import { data } from "../lib/page.js";
import { count } from "../lib/words.js";

/** @import { About, Rating } from "./types.js" */

/** How often a page asks for what it shows. A class keeps these pages open for weeks. */
export const POLL_MS = 5000;

const MOMENT = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

/**
 * A moment on the reader's own clock.
 * @param {number} seconds Since 1970.
 */
export const moment = (seconds) => MOMENT.format(seconds * 1000);

/** @param {Rating} rating */
export const ratingWords = ({ elo, elo_error: error }) => `${Math.round(elo)} ± ${Math.round(error)}`;

export const provisionalTag = () => h("span", { class: "tag", title: "It has too few games so far" }, "provisional");

/**
 * @param {number} match
 * @param {number} game
 */
export const gameLink = (match, game) => `/ladder/game?match=${match}&game=${game}`;

/** @param {number} seconds */
function timeLeft(seconds) {
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(seconds / unit));
  if (minutes < 1) return "under a minute";
  return days > 1 ? count(days, "day") : hours > 1 ? count(hours, "hour") : count(minutes, "minute");
}

/** @param {About} about */
export function showAbout({ game, deadline, closed }) {
  setText(byId("ladder-game"), game);
  const left = deadline && !closed && ` · ${timeLeft(deadline.time - Date.now() / 1000)} left`;
  refill(byId("deadline"), [deadline, closed, left], () =>
    deadline
      ? [closed ? "Uploads closed on " : "Deadline: ", h("strong", {}, deadline.words), left]
      : ["No deadline is set"],
  );
}

showAbout(data.about);
// Keys and results outlive a restart, so a reload would only lose what the reader was doing.
onRestart(() => {});
