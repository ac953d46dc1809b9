// Replaying logs.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { press, says, text } from "./pages.js";
import { CHROMIUM, eventually, folder, open, run, sealedLine, start } from "./support.js";

/** Plays a match into match.jsonl, and serves its folder. */
async function serveLog(t, flags) {
  const cwd = folder();
  run(
    `run ${flags} --seed replay --player random --player random --log match.jsonl`.split(" "),
    cwd,
  );
  const lines = readFileSync(`${cwd}/match.jsonl`, "utf8").trim().split("\n");
  return { lines, ...(await start(t, ["gui", "--no-open", "--http", "0", "--logs", "."], cwd)) };
}

/** Waits until the board holds the first `ply` moves of a line of the log. */
async function shows(page, line, ply = Infinity) {
  const turns = JSON.parse(line).turns.slice(0, ply);
  const due = turns.map(({ seat, move }) => `${move}: ${"XO"[seat - 1]}`).sort();
  await eventually(due, async () => {
    const labels = await page
      .locator(".cell")
      .evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));
    return String(labels.flatMap((label) => label.match(/^.*: [XO]/) ?? []).sort()) === String(due);
  });
}

test("a log is picked, and stepped and scrubbed through", async (t) => {
  const { url, lines } = await serveLog(t, "ttt5 --block winning --when-broke credit --games 600");
  const page = await open(t, `${url}/replay`);
  await page.getByRole("link", { name: "match.jsonl" }).click();
  await says(page, "#verdict", "✓ Verified600 games");
  await press(page, "Next turn");
  await page.keyboard.press("ArrowRight");
  await shows(page, lines[1], 2);
  await page.keyboard.press("End");
  await shows(page, lines[1]);
  await page.keyboard.press("ArrowRight");
  await shows(page, lines[2], 0);
  await page.fill("#game", "513");
  await shows(page, lines[513]);
  const tokens = JSON.parse(lines[513]).tokens.map((amount) => amount.toLocaleString("en"));
  await says(page, "#score", new RegExp(`%${tokens[0]}random.*%${tokens[1]}Draws`));
  await page.fill("#ply", "3");
  await page.waitForURL(/game=513&ply=3/);
  await page.reload();
  await shows(page, lines[513], 3);
  await press(page, "Play");
  await says(page, "#ply-text", /^(Turn [5-9] of|The end)/);
});

test("a dropped log that was changed does not verify, and says where", async (t) => {
  const { url, lines } = await serveLog(t, "ttt2 --games 5");
  const record = JSON.parse(lines[3]);
  const changed = lines.with(3, JSON.stringify({ ...record, winner: record.winner === 1 ? 2 : 1 }));
  const page = await open(t, `${url}/replay`);
  await says(page, "#logs", "match.jsonl");
  await page.evaluate(
    (log) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([log], "changed.jsonl"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    "\ufeff" + changed.join("\r\n\r\n"),
  );
  await says(page, "#verdict", /Does not verify.*game 3: "winner".*changed\.jsonl/);
  await page.keyboard.press("PageDown");
  await shows(page, lines[2]);
  await page.getByRole("link", { name: "Show game 3" }).click();
  await shows(page, lines[3]);
  await page.setInputFiles("#file", {
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("<b>hello"),
  });
  await says(page, "#verdict", /Does not verifyNot a match log.*<b>hello.*notes\.txt/);
  await page.goto(`${url}/replay?log=missing.jsonl`);
  await says(page, "#problem", "no such log");
});

test("a log of 100,000 games opens a game at a time", async (t) => {
  const { url, lines: few, cwd } = await serveLog(t, "ttt2 --games 10");
  // With no coin, ten games played over and over make a valid log.
  const games = Array.from({ length: 1e5 }, (_, at) => sealedLine({ ...JSON.parse(few[1 + (at % 10)]), game: at + 1 }, "replay"));
  const lines = [sealedLine({ ...JSON.parse(few[0]), games: 1e5 }), ...games];
  const digest = createHash("sha256").update(`${lines.join("\n")}\n`).digest("hex");
  lines.push(JSON.stringify({ ...JSON.parse(few[11]), digest }));
  writeFileSync(`${cwd}/match.jsonl`, lines.join("\n"));
  const page = await open(t, `${url}/replay`);
  await page.setInputFiles("#file", `${cwd}/match.jsonl`);
  await says(page, "#verdict", "Verified100,000 games");
  await page.goto(`${url}/replay?log=match.jsonl&game=99999&ply=end`);
  await shows(page, lines[99_999]);
  await page.fill("#game", "51200");
  await shows(page, lines[51_200]);
  // What keeps the page from freezing is that it is never given much.
  const { bytes, elements } = await page.evaluate(() => ({
    bytes: performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
    elements: document.querySelectorAll("*").length,
  }));
  assert.ok(bytes < 200_000 && elements < 500, `${bytes} bytes, ${elements} elements`);
  assert.equal(await text(page, "#game-text"), "of 100,000");
});

test("a link is whole when it has loaded, as a headless screenshot needs", async (t) => {
  const { url, lines, cwd } = await serveLog(t, "ttt2 --games 2");
  const flags = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
  ];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const link = `${url}/replay?log=match.jsonl&game=2&ply=1`;
  const dumped = spawnSync(CHROMIUM, [
    ...flags,
    `--user-data-dir=${cwd}/profile`,
    "--dump-dom",
    link,
  ]);
  assert.ok(
    dumped.stdout.includes(`aria-label="${JSON.parse(lines[2]).turns[0].move}: O, last"`),
    String(dumped.stderr),
  );
});

test("the verdict gives a log's digest, and says when there is none or it is wrong", async (t) => {
  const { url, lines, cwd } = await serveLog(t, "--games 2");
  writeFileSync(`${cwd}/open.jsonl`, lines.slice(0, -1).join("\n"));
  writeFileSync(`${cwd}/edited.jsonl`, lines.join("\n").replace('"name":"random"', '"name":"me"'));
  const page = await open(t, `${url}/replay?log=match.jsonl`);
  await says(page, "#verdict", `Digest ${JSON.parse(lines.at(-1)).digest}`);
  await page.goto(`${url}/replay?log=open.jsonl`);
  await says(page, "#verdict", /^Unfinished.*Checked:.*Not checked: whether lines were removed/);
  await page.goto(`${url}/replay?log=edited.jsonl`);
  await says(page, "#verdict", "✗ Does not verifyLine 1: the header was edited");
  const released = readFileSync(new URL("../samples/log-v1-nim.jsonl", import.meta.url), "utf8").trim().split("\n");
  for (const [kept, heading] of [[released, "Legal, but with no digest"], [released.slice(0, -1), "Unfinished"]]) {
    writeFileSync(`${cwd}/old.jsonl`, kept.join("\n"));
    await page.goto(`${url}/replay?log=old.jsonl`);
    await says(page, "#findings h2:not(.good)", heading);
    await says(page, "#verdict", "the header or a game was edited in a way that the rules allow");
  }
});

const asFile = (name, lines) => ({ name, mimeType: "text/plain", buffer: Buffer.from(lines.join("\n")) });

test("an edited game is named and shown, with or without the closing line", async (t) => {
  const { url, lines, cwd } = await serveLog(t, "--games 4");
  const edited = (edit) => {
    const record = JSON.parse(lines[3]);
    edit(record.turns);
    return JSON.stringify(record);
  };
  const legal = edited((turns) => ([turns[0], turns[2]] = [turns[2], turns[0]]));
  const illegal = edited((turns) => (turns[3].move = turns[0].move));
  const page = await open(t, `${url}/replay`);
  for (const [line, kept, ply, position] of [
    [legal, lines.length, Infinity, "The end"],
    [legal, -1, Infinity, "The end"],
    [illegal, -1, 3, "Turn 4, which breaks the rules"],
  ]) {
    writeFileSync(`${cwd}/edited.jsonl`, lines.with(3, line).slice(0, kept).join("\n"));
    await page.goto(`${url}/replay?log=edited.jsonl`);
    await says(page, "#verdict", /Does not verifyLine 4: game 3.* was edited/);
    assert.ok(await page.isHidden("#faulty"));
    await page.getByRole("link", { name: "Show game 3" }).click();
    await page.locator("#faulty").waitFor();
    await shows(page, line, ply);
    await says(page, "#ply-text", position);
  }
  await page.setInputFiles("#file", [asFile("open.jsonl", lines.slice(0, -1)), asFile("edited.jsonl", lines.with(3, legal))]);
  await says(page, "#dropped h1", "0 of 2 files verified");
  await press(page, "Show game 3");
  await page.waitForURL(/log=dropped.*game=3/);
  await shows(page, legal);
});

test("a tear is named, and comes before all else on a phone", async (t) => {
  const { url, lines } = await serveLog(t, "--games 3");
  const page = await open(t, `${url}/replay`, { viewport: { width: 390, height: 844 } });
  const top = async (selector) => (await page.locator(selector).boundingBox()).y;
  for (const [line, rest] of [[2, "#picker"], [4, "#match"]]) {
    const torn = [...lines.slice(0, line - 1), lines[line - 1].slice(0, 40)];
    await page.setInputFiles("#file", asFile("torn.jsonl", torn));
    await says(page, "#verdict h2", `Torn at line ${line}`);
    assert.ok((await top("#verdict")) < (await top(rest)));
  }
});

test("files that are dropped together are each checked, the failures first", async (t) => {
  const { url, lines } = await serveLog(t, "--games 3");
  const page = await open(t, `${url}/replay`);
  await says(page, "#logs", "; 3 games; random");
  // The referee keeps eight, so the first is gone by the time that it is opened.
  const sound = Array.from({ length: 8 }, (_, at) => asFile(`${at}.jsonl`, lines));
  const files = [...sound, asFile("gap.jsonl", lines.toSpliced(2, 1)), asFile("empty.jsonl", [])];
  await page.setInputFiles("#file", files);
  await says(page, "#dropped h1", "8 of 10 files verified");
  const verdicts = await page.locator("#dropped .verdict").allTextContents();
  assert.match(verdicts[0], /^gap\.jsonl.*Does not verify.*game 2: it is missing/);
  assert.match(verdicts[1], /^empty\.jsonl.*Does not verify/);
  await press(page, "Replay 0.jsonl");
  await says(page, "#verdict", /Verified3 games.*0\.jsonl/);
});

test("the keys do the same after a slider or the game's number was used", async (t) => {
  const { url, lines } = await serveLog(t, "--size 4 --games 30");
  const page = await open(t, `${url}/replay?log=match.jsonl`);
  for (const control of ["#ply", "#game", "#game-number"]) {
    await page.fill("#game-number", "5");
    await page.press("#game-number", "Enter");
    await shows(page, lines[5]);
    await page.press(control, "PageDown");
    await shows(page, lines[6]);
    if (control === "#game-number") continue;
    await page.press(control, "ArrowRight");
    await shows(page, lines[7], 0);
    await page.press(control, "ArrowRight");
    await shows(page, lines[7], 1);
    await page.press(control, "PageUp");
    await shows(page, lines[6]);
  }
});

test("the page recovers from being offline, and catches up with a log that was replaced", async (t) => {
  const { url, lines, cwd } = await serveLog(t, "--games 3");
  const page = await open(t, `${url}/replay?log=match.jsonl&ply=end`);
  await page.context().setOffline(true);
  await press(page, "Next turn");
  await says(page, "#problem", "does not answer");
  assert.equal(await page.inputValue("#game-number"), "1");
  await press(page, "First turn");
  await shows(page, lines[1], 0);
  await page.keyboard.press("PageDown");
  await page.waitForFunction(() => document.querySelector("#game-number").value === "1");
  await page.context().setOffline(false);
  await shows(page, lines[2]);
  assert.equal(await text(page, "#problem"), "");

  // A review that came from the new log would reload the page too.
  await page.locator("#review").waitFor();
  rmSync(`${cwd}/match.jsonl`);
  run("run --games 5 --player Ann=random --player random --log match.jsonl".split(" "), cwd);
  await fetch(`${url}/api/logs/match.jsonl`);
  await page.keyboard.press("PageDown");
  await says(page, "#score", "Ann");
  assert.equal(await page.inputValue("#game-number"), "3");
});

test("each seat's link is shown as it was at that turn, with its changes", async (t) => {
  const { url, lines, cwd } = await serveLog(t, "--games 2 --link 1:delay=0.001");
  // Only the Wire page changes a link in mid-game, so the changes are written in.
  const record = JSON.parse(lines[1]);
  record.links.push(
    { ply: 1, seat: 2, action: "freeze" },
    { ply: 2, seat: 2, action: "thaw" },
    { ply: 2, seat: 1, action: "set", split: 3 },
    { ply: 3, seat: 2, action: "cut" },
  );
  writeFileSync(`${cwd}/changed.jsonl`, [lines[0], sealedLine(record, "replay"), lines[2]].join("\n"));
  const page = await open(t, `${url}/replay?log=changed.jsonl`);
  const [slow, split, perfect] = [
    "Its link has a delay of 0.001 s each way.",
    "Its link has at most 3 bytes a write.",
    "Its link has no delay and no limits.",
  ];
  const standing = () => page.locator("#links ul .small").allTextContents();
  for (const due of [
    [slow, perfect],
    [slow, "Its link is frozen. "],
    [split, perfect],
    [split, "Its connection is cut. "],
    [split, perfect],
  ]) {
    assert.deepEqual(await standing(), due);
    await page.keyboard.press("ArrowRight");
  }
  await page.locator("#links").getByRole("button", { name: "Turn 2" }).click();
  await shows(page, lines[1], 1);
  assert.match(await text(page, "#links [aria-current=true]"), /^Turn 2random.*'s link is frozen\.$/);
  await page.keyboard.press("PageDown");
  await shows(page, lines[2]);
  assert.deepEqual(await standing(), [slow, perfect]);
});
