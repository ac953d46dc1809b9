// The Wire page's links, and what its diagram shows beneath the lines.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { says, text } from "./pages.js";
import { open, start } from "./support.js";

const SERVE = "serve --player remote --player random --port 0 --move-time 0 --no-log".split(" ");

/** Connects to seat 1 of `referee` until test `t` is over. */
function caller(t, referee) {
  const port = Number(referee.printed().match(/seat 1 listening on 127.0.0.1:(\d+)/)[1]);
  const socket = connect({ host: "127.0.0.1", port, noDelay: true }).resume();
  // The referee is killed at the end, which may reset the connection.
  socket.on("error", () => {});
  t.after(() => socket.destroy());
  return socket;
}

test("a teacher changes, freezes and cuts a link, and a guest only sees it", async (t) => {
  const referee = await start(t, [...SERVE, "--games", "2", "--http", "0.0.0.0:0"]);
  const page = await open(t, (await referee.controlLink()).replace("/#", "/wire#"));
  const guest = await open(t, `${referee.url}/wire`);
  const link = page.getByRole("group", { name: "The link of seat 1" });
  const press = (name) => link.getByRole("button", { name }).click();
  await link.getByLabel("Split").fill("12");
  await page.keyboard.press("Enter");
  await says(guest, "#links", "At most 12 bytes a write.");
  assert.equal(await guest.locator("#links :is(input, button):visible").count(), 0);

  const player = caller(t, referee);
  player.write('{"type":"hello","protocol":1}\n{"type":');
  await says(page, "#lines .note", /Seat 1: connected from port \d+/);
  await says(page, "#lines .note", "Seat 1: joined as remote");
  await says(page, "#lines .reads", /3 reads over .*: 12 \+ 12 \+ 6 B/);
  const pieces = await text(page, "#lines .piece");
  assert.deepEqual(pieces.split("\n"), ['{"type":"hel', 'lo","protoco', 'l":1}\\n']);
  await says(page, ".diagram > p", "Seat 1 has sent 8 B with no newline yet.");

  await press("Freeze");
  await says(guest, "#links", "Frozen.");
  await press("Thaw");
  await says(guest, "#lines .note", "Seat 1: link is thawed");
  const reset = once(player, "error");
  await press("Cut");
  await page.getByRole("button", { name: "Cut it" }).click();
  assert.equal((await reset)[0].code, "ECONNRESET");
  await says(guest, "#lines .note", "Seat 1: reset by the cut");
  await page.reload();
  assert.equal(await link.getByLabel("Split").inputValue(), "12");
});

test("a diagram of one seat draws no other, and says when its match is gone", async (t) => {
  let kill;
  const referee = await start({ after: (end) => (kill = end) }, [...SERVE, "--http", "0"]);
  const page = await open(t, `${referee.url}/watch`);
  await page.evaluate(async () => {
    const { WireDiagram } = await import("/assets/wire/diagram.js");
    const [{ id }] = await (await fetch("/api/matches")).json();
    const parent = document.body.appendChild(document.createElement("div"));
    new WireDiagram(parent, { seat: 1 }).show(await (await fetch(`/api/matches/${id}`)).json());
  });
  caller(t, referee);
  await says(page, "#lines", "welcome");
  assert.equal(await page.locator(".diagram [data-seat='2']").count(), 0);

  const headers = { "referee-run": (await fetch(`${referee.url}/api/site`)).headers.get("referee-run") };
  await kill();
  await says(page, ".diagram > p", "The referee does not answer.");
  // A real restart would reload the page, and take this diagram with it.
  await page.route("**/api/matches", (route) => route.fulfill({ json: [], headers }));
  await says(page, ".diagram > p", "This match is gone.");
});
