// A class that a test opens, and its students' programs. They are sockets of the test's own
// process, so that thirty of them start at once.

import assert from "node:assert/strict";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { open, start } from "./support.js";

export const PROJECTOR = { viewport: { width: 1280, height: 720 } };

/** Ways to answer a turn. Each gives the message to send, if any. */
export const ANSWERS = {
  legal: ({ id, legal }) => ({ type: "move", id, move: legal[0] }),
  illegal: ({ id }) => ({ type: "move", id, move: [9, 9] }),
  yields: ({ id }) => ({ type: "yield", id }),
  never: () => null,
};

/**
 * Plays at `port` until it has had so many `matches`, or test `t` ends. `answer` is given each turn,
 * and the socket. Returns a function that ends the program.
 */
export function program(t, port, answer, matches = Infinity) {
  let socket;
  const join = () => {
    const own = (socket = connect({ port, host: "127.0.0.1", noDelay: true }));
    const send = (message) => message && own.write(`${JSON.stringify(message)}\n`);
    // A test may end the referee first.
    const lines = createInterface(own.on("error", () => {})).on("error", () => {});
    lines.on("line", (line) => {
      const message = JSON.parse(line);
      if (message.type === "turn") send(answer(message, own));
      if (message.type !== "bye") return;
      own.end();
      if (--matches > 0) join();
    });
    send({ type: "hello", protocol: 1 });
  };
  const end = () => {
    matches = 0;
    socket.destroy();
  };
  t.after(end);
  join();
  return end;
}

/**
 * Starts `referee gui`, opens a class of this `kind` without the form, and shows it on the teacher's
 * `page`. `ask` makes a request with the control link, and `arrive` starts a student's `program`.
 */
export async function openClass(t, kind, names, settings) {
  const referee = await start(t, "gui --no-open --http 127.0.0.1:0 --port 0".split(" "));
  const secret = new URL(await referee.controlLink()).hash;
  const headers = { "content-type": "application/json", authorization: `Bearer ${secret.split("=")[1]}` };
  const ask = async (path, body) => {
    const response = await fetch(referee.url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  };
  await ask("/api/class", { kind, names: names.join("\n"), settings: { pause: "0", ...settings } });
  const { lobby } = await ask("/api/class/state");
  const arrive = (name, ...how) => program(t, lobby.find((entry) => entry.name === name).port, ...how);
  return { ...referee, ask, arrive, page: await open(t, `${referee.url}/class${secret}`, PROJECTOR) };
}
