// What the class's page and a student's say of each student, and what fits on a projector.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, press, says, text } from "./pages.js";
import { ANSWERS, PROJECTOR, openClass } from "./students.js";
import { eventually, folder, open, run } from "./support.js";

const FIRST = ["María Fernanda", "Muhammad Abdullah", "Александра Владимировна", "Jean-Baptiste", "Oluwaseun Adebayo"];
const LAST = ["García López", "Konstantinopoulou", "Kowalczyk-Nowak", "de la Fontaine", "Guðmundsdóttir", "Al-Rashid"];
const THIRTY = FIRST.flatMap((first) => LAST.map((last) => `${first} ${last}`));

const tileOf = (name) => `#lobby-entries li:has(.name:text-is("${name}"))`;

/** The name and the text of the file that pressing `button` saves. */
async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

for (const kind of ["tournament", "practice"]) {
  test(`the lobby of a ${kind} fits thirty long names, and names who is missing`, async (t) => {
    const { page, arrive } = await openClass(t, kind, THIRTY, { move_time: "0" });
    // At a practice table each program has an opponent launched for it, so few are started.
    const here = THIRTY.slice(kind === "practice" ? 29 : 3);
    for (const name of here) arrive(name, ANSWERS.never);
    await says(page, "#present", `${here.length} of 30 connected`);
    const ending = kind === "practice" ? " and 23 more." : `${THIRTY[1]} and ${THIRTY[2]}.`;
    const missing = await text(page, "#missing");
    assert.ok(missing.startsWith(`Missing: ${THIRTY[0]}, `) && missing.endsWith(ending), missing);
    const isOnScreen = (tiles) => tiles.filter((tile) => tile.getBoundingClientRect().bottom <= innerHeight).length;
    assert.equal(await page.locator("#lobby-entries li").evaluateAll(isOnScreen), 30);
  });
}

test("a class's report keeps wins, losses and the interval on every screen", async (t) => {
  const cwd = folder();
  const players = THIRTY.map((name) => `--player=${name}=remote`).slice(2);
  run(["tournament", ...players, ..."--player random --player random --port 0 --join-time 0.1 --out out".split(" ")], cwd);
  const page = await open(t, `file://${cwd}/out/report.html`, PROJECTOR);
  const headings = () => page.locator("#standings table").first().locator("thead th:visible").allTextContents();
  await page.locator("#standings").waitFor();
  assert.deepEqual(await headings(), ["#", "Player", "Points", "Played", "Won", "Drawn", "Lost", "Forfeits", "Elo", "95%"]);
  await page.setViewportSize(PHONE.viewport);
  assert.deepEqual(await headings(), ["#", "Player", "Points", "W–D–L", "Elo", "95%"]);
});

for (const closesAtOnce of [false, true]) {
  test(`only the student who left is marked${closesAtOnce ? ", if the class is closed at once" : ""}`, async (t) => {
    const { page, ask, arrive, url, cwd } = await openClass(t, "tournament", ["Ann", "Bo", "Cy", "Di"], { games: "2" });
    for (const name of ["Ann", "Bo", "Cy", "Di"]) arrive(name, ANSWERS.yields, name === "Ann" ? 1 : Infinity);
    await says(page, "#present", "4 of 4 connected");
    await page.evaluate(() => {
      const marks = (globalThis.marks = new Set());
      const note = () => document.querySelectorAll(".absence").forEach((row) => marks.add(row.textContent));
      new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
    });
    await press(page, "Start the round");
    if (closesAtOnce) {
      await eventually("nothing to play", async () => (await ask("/api/class/state")).idle);
      await ask("/api/class/control", { action: "close" });
    } else {
      await says(page, ".absence", "Left before the end.");
      assert.deepEqual(await page.evaluate(() => [...globalThis.marks]), ["4 games unplayed. Left before the end."]);
    }
    const report = await open(t, `${url}/report`);
    await says(report, "#standings > p", "Could not play Ann, who was away.");
    assert.equal(await text(report, ".absence"), "4 games unplayed. Left before the end.");
    const [{ folder }] = await ask("/api/class/stored");
    assert.match(run(["standings", `logs/${folder}`], cwd), /^Ann: Left before the end\.$/m);
  });
}

test("the count of games follows a batch, and a latecomer takes none away", async (t) => {
  const { page, ask, arrive } = await openClass(t, "tournament", ["Ann", "Bo"], { games: "10", move_time: "0" });
  const playUntil = (last) => {
    const answer = (turn) => (turn.game <= last ? ANSWERS.yields(turn) : null);
    return ["Ann", "Bo"].map((name) => arrive(name, answer));
  };
  const first = playUntil(3);
  await press(page, "Start the round");
  await says(page, "#count", /^3 of 10 games/);
  // A batch that is taken up again has games in the standings.
  await ask("/api/class/control", { action: "free", name: "Ann" });
  await page.locator("#standings").waitFor();
  first.forEach((end) => end());
  playUntil(5);
  await says(page, "#count", /^5 of 10 games/);
  await page.fill("#late-name", "Cy");
  await press(page, "Add");
  await says(page, "#count", "of 30 games");
  assert.equal(await text(page, "#count"), "5 of 30 games");
  assert.ok(await page.locator("#standings").isVisible());
});

test("a practice table says what is wrong with a program, for as long as it runs", async (t) => {
  const settings = { games: "1000", move_time: "0.3", players: [{ kind: "random" }] };
  const { page, arrive, url } = await openClass(t, "practice", ["Ann", "Bo", "Cy"], settings);
  const student = await open(t, `${url}/student?name=Ann`, PHONE);
  const crashAndRestart = (_, socket) => {
    socket.destroy();
    arrive("Cy", crashAndRestart);
  };
  const endAnn = arrive("Ann", ANSWERS.never);
  const endBo = arrive("Bo", ANSWERS.illegal);
  arrive("Cy", crashAndRestart);
  await says(page, `${tileOf("Ann")}.faulty`, "keeps timing out");
  await says(page, `${tileOf("Bo")}.faulty`, "keeps making illegal moves");
  await says(page, `${tileOf("Cy")}.faulty`, "keeps dropping out");
  await says(student, "#attendance .bad", "Your program keeps timing out.");

  endAnn();
  await says(page, tileOf("Ann"), /dropped out|not here/);
  await says(student, "#attendance", /dropped out|not connected/);
  endBo();
  arrive("Bo", ANSWERS.yields);
  await says(page, `${tileOf("Bo")}.playing`, "playing");
});

test("a tournament stops saying that a program keeps timing out when it has gone", async (t) => {
  const settings = { games: "8", move_time: "0.2", players: [{ kind: "random" }] };
  const { page, arrive } = await openClass(t, "tournament", ["Ann"], settings);
  // Each answer comes only with the next turn, which shows that the program is still there.
  const end = arrive("Ann", (turn) => (turn.id > 1 ? ANSWERS.yields({ id: turn.id - 1 }) : null));
  await press(page, "Start the round");
  await says(page, `${tileOf("Ann")}.stuck`, "keeps timing out");
  end();
  await says(page, tileOf("Ann"), "not here");
});

test("the end of a round links to its report and its standings", async (t) => {
  const { page, ask, arrive, url } = await openClass(t, "tournament", ["Ann", "Zoë"], { games: "2" });
  const student = await open(t, `${url}/student?name=Ann`, PHONE);
  for (const name of ["Ann", "Zoë"]) arrive(name, ANSWERS.legal);
  await says(student, "#attendance", "Your program is connected");
  assert.ok(await student.locator("#report-links").isHidden());
  await press(page, "Start the round");
  for (const reader of [page, student]) {
    const [name, table] = await saved(reader, reader.getByRole("link", { name: "Standings (CSV)" }));
    assert.equal(name, "standings.csv");
    assert.match(table, /^\ufeffrank,name.*\n1,Ann,1,2,.*\n1,Zoë,1,2,/);
    await reader.getByRole("link", { name: "Report" }).click();
    await says(reader, "#report #status", "Final standings");
    await says(reader, "#games", "wins");
  }

  // An earlier tournament's is only for the teacher.
  await ask("/api/class/control", { action: "close" });
  const [{ folder }] = await ask("/api/class/stored");
  await page.goto(`${url}/report?folder=${folder}`);
  const [name, report] = await saved(page, page.getByRole("button", { name: "Save the report" }));
  assert.ok(name === "report.html" && report.includes('"complete":true'));
  await student.goto(`${url}/report?folder=${folder}`);
  await says(student, "#problem", "needs the control link");
  await eventually("the refusal", () => student.problems.splice(0).length);
});
