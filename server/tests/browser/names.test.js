// Long names are whole, and wrap between their words, on every screen.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { says, startGui } from "./pages.js";
import { folder, open, run } from "./support.js";

const NAMES = [
  "Anna Magdalena Wilhelmina Bach",
  "Anna Magdalena Wilhelmina Berg",
  "Екатерина Андреевна Соколова",
  "فاطمة بنت عبد العزيز الأنصاري",
  "alphabeta",
];

const SCREENS = [
  { width: 1920, height: 1080 },
  { width: 1024, height: 768 },
  { width: 390, height: 844 },
];

/** The words of names that are broken over two lines, or that stick out of what holds them. */
function spoiltWords() {
  return [...document.querySelectorAll(".name")].flatMap((name) => {
    const holder = name.closest("th, p, li, .turn, .seats, .player").getBoundingClientRect();
    const isSpoilt = ({ 0: word, index }) => {
      const range = new Range();
      range.setStart(name.firstChild, index);
      range.setEnd(name.firstChild, index + word.length);
      const { left, right } = range.getBoundingClientRect();
      const lines = new Set([...range.getClientRects()].map(({ top }) => Math.round(top)));
      return lines.size > 1 || left < holder.left - 1 || right > holder.right + 1;
    };
    return [...name.textContent.matchAll(/\S+/g)].filter(isSpoilt).map(([word]) => word);
  });
}

async function checkScreens(page) {
  for (const screen of SCREENS) {
    await page.setViewportSize(screen);
    assert.deepEqual(await page.evaluate(spoiltWords), [], `at ${screen.width}`);
    const overflow = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length;
    assert.equal(await page.locator("html, #standings .scroll").evaluateAll(overflow), 0);
  }
}

test("the report shows whole names, and says who was absent", async (t) => {
  const cwd = folder();
  const rows = NAMES.map((name, at) => `${name},${at === 1 ? "remote" : "random"}\n`);
  writeFileSync(`${cwd}/class.csv`, `name,player\n${rows.join("")}`);
  const flags = "--roster class.csv --games 1 --port 0 --join-time 2 --out out";
  run(["tournament", ...flags.split(" ")], cwd);
  const page = await open(t, pathToFileURL(`${cwd}/out/report.html`).href);
  await says(page, "#standings tr", `${NAMES[1]}–0 of 4`);
  await says(page, "#standings .absence", "4 games unplayed. Never connected.");
  await says(page, "#standings > p", `Could not play ${NAMES[1]}, who was away.`);
  await says(page, "#warnings", "1 game a pairing cannot share the first move");
  for (const table of ["#standings", "#cross", "#time-and-forfeits"]) {
    const shown = await page.locator(`${table} th .name`).allTextContents();
    assert.deepEqual(shown.toSorted(), NAMES.toSorted());
  }
  const arabic = page.locator("#standings th .name", { hasText: NAMES[3] });
  assert.equal(await arabic.evaluate((name) => getComputedStyle(name).direction), "rtl");
  await checkScreens(page);

  await page.setViewportSize(SCREENS[1]);
  await page.locator("#standings").evaluate((standings) => (standings.style.width = "55%"));
  assert.deepEqual(await page.evaluate(spoiltWords), []);
});

test("a match's score and turn show whole names", async (t) => {
  const { url, cwd } = await startGui(t);
  const page = await open(t, `${url}/replay`);
  for (const [log, flags] of Object.entries({ plain: [], betting: ["--betting", "--block=best"] })) {
    const players = NAMES.slice(2).map((name) => `--player=${name}=random`);
    run(["run", "--size=4", "--seats=3", ...flags, ...players, `--log=${log}.jsonl`], cwd);
    await page.setInputFiles("#file", `${cwd}/${log}.jsonl`);
    await says(page, "#verdict", `${log}.jsonl`);
    assert.deepEqual(await page.locator("#score .name").allTextContents(), NAMES.slice(2));
    await checkScreens(page);
  }
});
