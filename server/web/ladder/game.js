// One game of the ladder to step through. Its players and the teacher get the review too.

import { call } from "../lib/api.js";
import { byId, fill, h, setText } from "../lib/dom.js";
import { attempt, query } from "../lib/page.js";
import * as reviewer from "../lib/review.js";
import { GameStepper } from "../tournament/games.js";
import { gameLink, moment } from "./about.js";
import { useKey } from "./key.js";

/** @typedef {import("../tournament/games.js").SampleGame & { own_seats: number[], games: number, time: number }} Game */

const [match, number] = ["match", "game"].map((name) => Math.max(Math.floor(Number(query.get(name))) || 1, 1));
const path = `/api/ladder/games/${match}/${number}`;
const stepper = new GameStepper(byId("stepper"), "", reviewer);

/** @param {Game} game */
function show(game) {
  byId("game").hidden = false;
  setText(byId("game-title"), `A game of ${moment(game.time)}`);
  const link = (/** @type {number} */ other) =>
    other === number ? h("strong", {}, `Game ${other}`) : h("a", { href: gameLink(match, other) }, `Game ${other}`);
  fill(byId("other-games"), ...Array.from({ length: game.games }, (_, at) => link(at + 1)));
  stepper.showThoughts();
  stepper.showOne(game);
}

/** @param {Game} game */
async function showReview({ own_seats: seats }) {
  if (!seats.length) return;
  setText(byId("review-state"), "Searching for the mistakes…");
  /** @type {reviewer.Review | null} */
  const review = await call(`${path}/review`).finally(() => setText(byId("review-state"), ""));
  if (!review) return setText(byId("review-state"), "The referee has no search for this game, so there is no review.");
  stepper.addReview(review, review.mistakes.find(({ seat, decisive }) => decisive && seats.includes(seat))?.ply);
}

useKey();
attempt(async () => {
  const game = await call(path);
  show(game);
  await showReview(game);
});
