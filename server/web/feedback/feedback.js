// A student's page of feedback: the lost games, from the data inside it.

import { byId } from "../lib/dom.js";
import * as reviewer from "../lib/review.js";
import { GameStepper } from "../tournament/games.js";

const { games } = JSON.parse(byId("data").textContent ?? "");
new GameStepper(byId("games"), "Lost games", reviewer).offer(games);
