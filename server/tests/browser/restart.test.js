// Tabs that lose the referee: while they load, or because it is ended and started again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { callFrom, loadsAfter, press, says, sitDown, startGui, startMatch, text } from "./pages.js";
import { eventually, open, start } from "./support.js";

const hostOf = ({ url }) => new URL(url).host;

test("a dead board takes no move, and its tab turns to the next referee's match", async (t) => {
  const first = await startGui(t);
  const players = [{ kind: "human" }, { kind: "random" }];
  const id = await startMatch(first.url, { players });
  const [page, pinned] = [await open(t, `${first.url}/watch`), await open(t, `${first.url}/watch?match=${id}`)];
  const form = await open(t, (await first.controlLink()).replace("/#", "/class/new#"));
  await form.fill("#names", "Ann\nBo");
  await sitDown(page, id, 1);
  await says(page, "#turn", "Your move");
  await first.kill();
  await says(page, "#idle:visible", "The referee does not answer");
  assert.ok(await page.locator("#turn").isHidden());

  const { url, controlLink } = await start(t, ["gui", "--no-open", "--http", hostOf(first)]);
  await says(pinned, "#idle:visible", "That match is gone");
  await startMatch(url, { preset: "connect4", players });
  await says(page, "#rules:visible", "Connect Four");
  assert.equal(await text(page, "#problem"), "");
  await says(form, "#guest:visible", "Only the holder of the control link");
  await (await form.context().newPage()).goto(await controlLink());
  await press(form, "Open the lobby");
  await says(form, "#present", "0 of 2 connected");
});

test("a page that is about to reload does not act on the next referee's answers", async (t) => {
  const first = await start(t, ["gui", "--no-open", "--http", "0.0.0.0:0"]);
  const page = await open(t, await first.controlLink());
  await callFrom(page, "/api/matches", { players: [{ kind: "human" }, { kind: "human" }] });
  await page.locator("#running").getByRole("button", { name: "Stop" }).waitFor();
  await first.kill();
  // The slow reload leaves time to ask for the stopped matches, which the old link no longer allows.
  await page.route(`${first.url}/`, (route) => setTimeout(() => route.continue(), 500));
  await loadsAfter(page, () => start(t, ["gui", "--no-open", "--http", `0.0.0.0:${new URL(first.url).port}`]));
  await page.locator("#guest").waitFor();
  assert.deepEqual(page.problems, []);
});

test("a page that lost a script says so, and works after a reload", async (t) => {
  const { url } = await startGui(t);
  const page = await open(t, url);
  await page.route("**/words.js", (route) => route.abort("connectionreset"), { times: 1 });
  await page.goto(`${url}/setup`);
  await says(page, "#not-loaded:visible", "Reload it");
  await page.reload();
  await says(page, "#command", "referee run ttt1");
  assert.equal(await page.locator("#not-loaded").count(), 0);
});

test("a finished match stays on its page until the command is run again", async (t) => {
  const first = await start(t, "run --hold --no-log --http 0".split(" "));
  const page = await open(t, first.url);
  await press(page, "Play");
  await first.exited;
  await says(page, "#controls", "The match is over.");
  await start(t, ["run", "othello", "--hold", "--no-log", "--http", hostOf(first)]);
  await says(page, "#rules", "Othello");
});

test("a class's tabs drop the old results and say that an old key is wrong", async (t) => {
  const args = "serve --tables 1 --port 0 --seat-keys --http".split(" ");
  const first = await start(t, [...args, "0"]);
  const keyOf = ({ printed }) => printed().match(/ key (\w+)/)[1];
  const student = await open(t, `${first.url}/student?name=Table+1#key=${keyOf(first)}`);
  const projector = await open(t, first.url);
  await says(student, "#key-verdict", "That is your key");
  await says(projector, "#status", "The tables are open");
  await first.kill();
  await says(student, "#attendance", "The referee does not answer");
  await says(projector, "#status", "This is the last known state");

  const second = await loadsAfter(projector, () => start(t, [...args, hostOf(first)]));
  await says(student, "#key-verdict", "That is not your key in this class");
  await says(projector, "#status", "The tables are open");
  const link = await second.controlLink();
  await loadsAfter(projector, () => projector.goto(link));
  await projector.getByLabel("show the key and link of Table 1").click();
  await eventually("the new key", async () => (await text(projector, "dialog")).includes(keyOf(second)));
});
