// A student's forfeits: against whom, why, and the game to step through.

import { call } from "../lib/api.js";
import { byId, fill, h, refill } from "../lib/dom.js";
import { attempt } from "../lib/page.js";
import { describeExit, nameList, number, withoutFlags } from "../lib/words.js";
import { GameStepper } from "../tournament/games.js";

/** @import { StudentState } from "./student.js" */

/** @typedef {{ opponents: string[], cause: string, detail_words: string | null, batch: number, game: number }} Forfeit */

/** The least time between two fetches of the list, in milliseconds. */
const PERIOD_MS = 2000;

const stepper = new GameStepper(byId("stepper"));

/** @type {StudentState | null} */
let state = null;

/** What the list was last fetched for. A latecomer changes the numbers of the batches in it. */
let fetchedFor = "";
let isFetching = false;

/** @param {Forfeit} forfeit */
function item({ opponents, cause, detail_words: detail, batch, game }) {
  const stepThrough = async () => {
    stepper.showOne(await call(`/api/class/games/${batch}/${game}`));
    for (const other of byId("forfeit-list").querySelectorAll("button")) {
      other.ariaPressed = String(other === button);
    }
    byId("stepper").scrollIntoView({ block: "nearest" });
  };
  const button = h("button", { click: () => attempt(stepThrough) }, "Step through");
  const words = h(
    "span",
    { class: "grow" },
    `In game ${number(game)} against `,
    ...nameList(opponents),
    `, your program ${describeExit(cause)}.`,
    // It is not made a sentence, since it may start with a cell such as d4.
    detail && h("small", {}, withoutFlags(detail)),
  );
  return h("li", {}, words, button);
}

async function fetchList() {
  if (!state || isFetching) return;
  const { id, players, student, results } = state;
  const wanted = `${id} ${players} ${results.forfeits}`;
  if (wanted === fetchedFor) return;
  isFetching = true;
  const path = `/api/class/forfeits?${new URLSearchParams({ name: student.name })}`;
  /** @type {Forfeit[] | null} */
  const forfeits = results.forfeits ? await call(path).catch(() => null) : [];
  if (forfeits) {
    fetchedFor = wanted;
    byId("forfeits").hidden = !forfeits.length;
    refill(byId("forfeit-list"), forfeits, () => forfeits.map(item));
    byId("unlisted").hidden = forfeits.length >= results.forfeits;
    fill(byId("unlisted"), `These are ${number(forfeits.length)} of ${number(results.forfeits)}.`);
  }
  setTimeout(() => {
    isFetching = false;
    fetchList();
  }, PERIOD_MS);
}

/** @param {StudentState | null} latest Null while the referee cannot be asked. */
export function showForfeits(latest) {
  state = latest;
  fetchList();
}
