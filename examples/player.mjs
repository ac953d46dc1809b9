// A player for referee. Write your strategy in `chooseMove`; the rest can stay as it is.
//
//     referee run --player "cmd:node player.mjs"       the referee starts it
//     node player.mjs HOST PORT [KEY] [--again]        it joins a referee that is running
//
// With --again it joins again after each match. Print whatever you like: it talks over a socket.

import console from "node:console";
import { createHash, randomUUID } from "node:crypto";
import { connect } from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const NAME = "javascript-starter";

/** @typedef {{game: string, seats: number, size?: number, line?: number}} Rules */
/** @typedef {{seat: number, legal: any[], history?: any[], board?: string[],
 *   piles?: number[]}} Turn */

/**
 * Returns one of turn.legal: [row, col] from 0, or [pile, take] in Nim.
 *
 * turn.board is like ["1..", ".2.", "..."], where your marks are the digit turn.seat.
 * turn.rules.line marks in a line win. Nim has turn.piles in place of a board.
 * In a teacher's own game a move may be any JSON, and turn.history has the moves so far.
 *
 * @param {Turn & {rules: Rules}} turn
 * @returns {unknown}
 */
function chooseMove(turn) {
  return turn.legal[Math.floor(random() * turn.legal.length)];
}

let seed = "";

/** Use this instead of Math.random(), so that the referee's --seed reproduces your games. */
function random() {
  seed = createHash("sha256").update(seed).digest("hex");
  return parseInt(seed.slice(0, 12), 16) / 16 ** 12;
}

/**
 * Takes the seat and answers every turn.
 *
 * @param {string} host
 * @param {number} port
 * @param {string} key
 * @returns {Promise<string | null>} What went wrong, or null once the referee has said bye.
 */
function playMatch(host, port, key) {
  return new Promise((resolve) => {
    // TCP keep-alive makes a dead connection fail, rather than hang.
    const keepAlive = { keepAlive: true, keepAliveInitialDelay: 5000 };
    const socket = connect({ host, port, noDelay: true, timeout: 5000, ...keepAlive });
    socket.on("timeout", () => socket.destroy(new Error("timed out")));
    // The timeout is only for connecting: the wait for a turn may be long.
    socket.on("connect", () => socket.setTimeout(0));
    const send = (/** @type {object} */ message) => socket.write(JSON.stringify(message) + "\n");
    const lines = createInterface({ input: socket });
    /** @type {Rules} */
    let rules;
    send({ type: "hello", protocol: 1, name: NAME, key: key || null });
    lines.on("error", (error) => resolve(error.message));
    lines.on("close", () => resolve("the referee closed the connection"));
    lines.on("line", (line) => {
      const message = JSON.parse(line);
      if (message.type === "welcome") {
        rules = message.rules;
      } else if (message.type === "start") {
        seed = message.seed ?? randomUUID();
      } else if (message.type === "turn") {
        try {
          send({ type: "move", id: message.id, move: chooseMove({ ...message, rules }) });
        } catch (bug) {
          // The referee shows only the last lines of output, so repeat the error after the trace.
          console.error(bug, `\nchooseMove failed: ${bug}`);
          process.exit(1);
        }
      } else if (message.type === "error" || message.type === "notice") {
        console.error("referee:", message.message);
        // With no key, our own dead connection may hold the seat, so a retry can work.
        if (message.code === "bad_key" || (message.code === "seat_taken" && key)) process.exit(1);
      } else if (message.type === "bye") {
        resolve(null);
        socket.destroy();
      }
    });
  });
}

const again = process.argv.includes("--again");
const [
  host = process.env.REFEREE_HOST ?? "127.0.0.1",
  port = process.env.REFEREE_PORT ?? "7401",
  key = process.env.REFEREE_KEY ?? "",
] = process.argv.slice(2).filter((word) => word !== "--again");
if (host.split(":").length === 2 || !/^\d+$/.test(port)) {
  console.error("usage: node player.mjs HOST PORT [KEY] [--again]");
  process.exit(1);
}
do {
  const problem = await playMatch(host, Number(port), key);
  if (problem !== null) {
    console.error(`no match at ${host}:${port}: ${problem}`);
    if (!again) process.exit(1);
    await sleep(1000);
  }
} while (again);
