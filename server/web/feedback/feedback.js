// A student's page of feedback: the lost games, from the data inside it.

import { byId, pageData } from "../lib/dom.js";
import * as reviewer from "../lib/review.js";
import { GameStepper } from "../tournament/games.js";

const { games } = pageData();
new GameStepper(byId("games"), "Lost games", reviewer).offer(games);
