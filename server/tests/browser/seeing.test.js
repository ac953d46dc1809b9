// Every board can be seen and used: the keyboard's focus shows, and it fits a phone either way up.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { says, sitDown, startGui, startMatch, useTheme } from "./pages.js";
import { REFEREE, eventually, launch, open, start } from "./support.js";

const EXAMPLES = resolve(import.meta.dirname, "../../../examples/games");
const FILES = readdirSync(EXAMPLES).filter((name) => name.endsWith(".py"));

const SCREENS = [
  { width: 390, height: 844 },
  { width: 844, height: 390 },
  { width: 667, height: 375 },
];

/** The least width of a cell in pixels. Fifteen or more in a row can only fill the screen's short side. */
const LEAST_CELL = { gomoku: 21, hex: 18 };
const FINGER = 32;

/** How thick a line round `element` the focus draws: the pixels that it changes much, over its outline. */
async function focusThickness(page, element) {
  await element.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await element.boundingBox();
  const shot = async () => [...(await page.screenshot({ clip: { x: x - 6, y: y - 6, width: width + 12, height: height + 12 } }))];
  const before = await shot();
  // After a key, the browser shows the focus.
  await page.keyboard.press("Shift");
  await element.focus();
  const after = await shot();
  await element.blur();
  const count = async (files) => {
    const brightness = async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.filter = "grayscale(1)";
      canvas.drawImage(image, 0, 0);
      return canvas.getImageData(0, 0, image.width, image.height).data.filter((_, at) => at % 4 === 0);
    };
    const [one, other] = await Promise.all(files.map(brightness));
    return one.filter((value, at) => Math.abs(value - other[at]) > 90).length;
  };
  return (await page.evaluate(count, [before, after])) / (2 * (width + height));
}

/** Checks that the whole board is on each screen with no scrolling, in cells that a finger can hit. */
async function checkFit(page, name) {
  for (const screen of SCREENS) {
    await page.setViewportSize(screen);
    const { boxes, pageWidth } = await page.evaluate(() => ({
      boxes: [...document.querySelectorAll("#board :is(.board, .cell, .tally, button)")].map((one) => ({
        ...one.getBoundingClientRect().toJSON(),
        isCell: one.matches(".cell"),
      })),
      pageWidth: document.documentElement.scrollWidth,
    }));
    const where = `${name} at ${screen.width}×${screen.height}`;
    assert.ok(boxes.length && pageWidth <= screen.width, where);
    for (const { left, top, right, bottom, width, isCell } of boxes) {
      assert.ok(left >= 0 && top >= 0 && right <= screen.width && bottom <= screen.height, `${where} is cut off`);
      assert.ok(!isCell || width >= (LEAST_CELL[name] ?? FINGER), `${where} has a cell of ${width} px`);
    }
  }
}

test("every game's board shows the focus in both themes, and fits a phone", async (t) => {
  const { url } = await start(t, ["gui", "--no-open", "--http", "127.0.0.1:0", ...FILES.map((name) => `${EXAMPLES}/${name}`)]);
  const page = await open(t, `${url}/setup`, { reducedMotion: "reduce" });
  const presets = await page.evaluate(() => JSON.parse(document.getElementById("data").textContent).presets);
  const shown = presets.filter(({ name, rules }) => rules.file || /^(ttt1|gomoku|nim|connect4|othello)$/.test(name));
  assert.equal(shown.length, FILES.length + 5);
  for (const { name: preset, rules } of shown) {
    const name = rules.file?.replace(".py", "") ?? preset;
    const id = await startMatch(url, { preset, players: [{ kind: "human" }, { kind: "human" }], featured: false });
    for (const seat of [1, 2]) await sitDown(page, id, seat);
    await page.goto(`${url}/watch?match=${id}`);
    await page.locator("#board :is(.cell.legal, button)").first().waitFor();
    await checkFit(page, name);
    // A cell with a piece on it is the hardest to see a ring on.
    const withPiece = page.locator("#board .cell:has(.mark:not(.hint))");
    const element = ((await withPiece.count()) ? withPiece : page.locator("#board :is(.cell, button)")).first();
    for (const colorScheme of ["dark", "light"]) {
      await useTheme(page, colorScheme);
      const thickness = await focusThickness(page, element);
      assert.ok(thickness >= 1.5, `the focus on ${name} is ${thickness} px thick in the ${colorScheme} theme`);
    }
  }
});

test("the Nim page fits a phone", async (t) => {
  const page = await open(t, `${(await startGui(t)).url}/nim`);
  await says(page, "#turn", "Your move");
  await checkFit(page, "nim");
});

test("a student's page fits a phone", async (t) => {
  const referee = await start(t, ["serve", "othello", "--tables", "1", "--port", "0", "--http", "0", "--pause", "1"]);
  const port = await eventually("the table", () => referee.printed().match(/listening on \S+:(\d+)/)?.[1]);
  launch(t, REFEREE, ["agent", "--connect", `127.0.0.1:${port}`, "--player", "random"], { stdio: "ignore" });
  const page = await open(t, `${referee.url}/student`);
  await page.locator("#names a").first().click();
  await says(page, "#turn", "to move");
  await checkFit(page, "othello");
});
