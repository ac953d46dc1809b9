// A student's own page: where they stand, their versions, and the way to upload another.

import { Refusal } from "../lib/api.js";
import { byId, field, h, refill, setText } from "../lib/dom.js";
import { poll } from "../lib/latest.js";
import { data } from "../lib/page.js";
import { showStarterWith } from "../lib/starter.js";
import { number, playerName, sentence } from "../lib/words.js";
import { POLL_MS, provisionalTag, ratingWords, showAbout } from "./about.js";
import { showHistory } from "./history.js";
import { forgetKey, key, useKey } from "./key.js";
import { showUpload, takeUploads } from "./upload.js";
import { showVersions } from "./versions.js";

/** @import { Me } from "./types.js" */

/** How soon the page asks again while a version is being tried. */
const TRIAL_POLL_MS = 700;

let refresh = () => {};
let trialTimer = 0;

/** @param {Me} me */
function standing({ alias, rank, ranked, final_rank: finalRank, versions }) {
  const playing = versions.find((version) => version.plays);
  const shownAs = alias && h("span", { class: "quiet" }, " The leaderboard calls you ", playerName(alias), ".");
  if (!playing?.rating || !rank) return ["You have no version that plays.", shownAs];
  const { version, rating } = playing;
  return [
    finalRank !== null && h("strong", {}, `You are number ${finalRank} in the final standings. `),
    `Version ${version} is rated `,
    h("strong", {}, ratingWords(rating)),
    rating.provisional && " ",
    rating.provisional && provisionalTag(),
    `, and is number ${number(rank)} of ${number(ranked)} on the leaderboard.`,
    shownAs,
  ];
}

/** @param {Me} me */
function show(me) {
  if (byId("student").hidden) byId("how").toggleAttribute("open", !me.versions.length);
  [byId("student").hidden, byId("no-key").hidden] = [false, true];
  showAbout(me.about);
  refill(byId("name"), me.name, () => [playerName(me.name)]);
  refill(byId("standing"), me, () => standing(me));
  showUpload(me);
  showVersions(me, refresh);
  showHistory(me);
  clearTimeout(trialTimer);
  if (me.versions.some(({ state }) => state === "trying")) trialTimer = window.setTimeout(refresh, TRIAL_POLL_MS);
}

/** @param {Error} error */
function askForKeyAfter(error) {
  if (!(error instanceof Refusal && error.status === 403)) return false;
  [byId("student").hidden, byId("no-key").hidden] = [true, false];
  setText(byId("why-no-key"), sentence(error.message));
  return true;
}

byId("enter").addEventListener("submit", () => {
  location.hash = `key=${field("link").value.split("key=").pop()?.replace(/\W/g, "")}`;
});
byId("forget").addEventListener("click", forgetKey);

byId("no-key").hidden = Boolean(key);
if (key) {
  useKey();
  refresh = poll("/api/ladder/me", show, askForKeyAfter, POLL_MS);
  takeUploads(refresh);
  const link = `${location.origin}${location.pathname}#key=${key}`;
  showStarterWith(data.rules, ({ file }) => [
    "upload it on this page. With referee installed, this does it too. Your key is in it, so show it to nobody:",
    `referee submit ${file} --to "${link}"`,
  ]);
}
