// A class from one lesson to the next: reopening it, replacing it, and removing a student.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press, says, text } from "./pages.js";
import { REFEREE, eventually, folder, launch, open, start } from "./support.js";

/** Starts a site in `cwd`, and opens its class form as the teacher. */
async function lesson(t, cwd, host = "127.0.0.1") {
  const referee = await start(t, ["gui", "--no-open", "--port", "0", "--http", `${host}:0`], cwd);
  const page = await open(t, (await referee.controlLink()).replace("/#", "/class/new#"));
  return { ...referee, page };
}

/** Runs a program for `name`, which joins again and again. */
async function join(t, page, name) {
  const port = await page.getByLabel(`show the key and link of ${name}`).textContent();
  const args = ["agent", "--player", "random", "--connect", `127.0.0.1:${port}`, "--again"];
  return launch(t, REFEREE, args, { stdio: "ignore" });
}

test("a refused form closes nothing, and one button brings the tables back after a crash", async (t) => {
  const cwd = folder();
  const { page, url, kill } = await lesson(t, cwd);
  await page.getByLabel("Practice tables", { exact: true }).check();
  await page.fill("#names", "Ann\nTypo");
  await page.fill("#pause", "0");
  await press(page, "Open the tables");
  await page.fill("#late-name", "Bo");
  await press(page, "Add");
  await page.getByLabel("show the key and link of Typo").click();
  await press(page, "Remove from the class");
  await press(page, "Remove");
  await eventually("Typo to go", async () => (await text(page, "#lobby-entries a")) === "Ann\nBo");
  const program = await join(t, page, "Ann");
  await says(page, "#lobby-entries", /won \d+ of/);

  await page.goto(`${url}/class/new`);
  await eventually("the names", async () => (await page.inputValue("#names")) === "Ann\nBo");
  await page.fill("#names", "Cy\ncy");
  await press(page, "Open the tables");
  await says(page, "#refusal", "repeats the name");
  await eventually("the refusal", () => page.problems.length && page.problems.splice(0));
  await page.reload();
  await says(page, "#practices", "Open now");
  assert.equal(await page.inputValue("#names"), "Cy\ncy");
  await press(page, "Use the last class's 2 names");
  assert.equal(await page.inputValue("#names"), "Ann\nBo");

  program.kill("SIGSTOP");
  await kill();
  const next = await lesson(t, cwd);
  await eventually("the names", async () => (await next.page.inputValue("#names")) === "Ann\nBo");
  await press(next.page, "Reopen the last class");
  await says(next.page, "#lobby-entries", /not here · won \d+ of/);
  program.kill("SIGCONT");
  await says(next.page, "#present", "1 of 2 connected");
});

test("a tournament with no keys comes back with none, and ends once its absentee is removed", async (t) => {
  const { page, url } = await lesson(t, folder(), "0.0.0.0");
  await page.fill("#names", "Ann\nBo\nCy");
  await page.fill("#length", "2");
  await page.fill("#pause", "0");
  await page.uncheck("#seat_keys");
  await press(page, "Open the lobby");
  await press(page, "Start the round");
  await press(page, "Close the class");
  await press(page, "Close it");
  await says(page, "#stored", "Unfinished");
  await page.check("#seat_keys");
  await page.locator("#stored").getByRole("button", { name: "Reopen" }).click();
  for (const name of ["Ann", "Cy"]) await join(t, page, name);
  await says(page, "#status", "Nobody who is here has a game to play. The round waits for Bo.");

  await press(page, "Remove a student");
  assert.equal(await page.locator("dialog select").inputValue(), "Bo");
  await press(page, "Cancel");
  await press(page, "Remove a student");
  await press(page, "Remove");
  await says(page, "#status", "Final standings");
  await page.goto(`${url}/class/new`);
  await says(page, "#stored", "Finished");
  await page.locator("#stored").getByRole("link", { name: "Report" }).click();
  await says(page, "#standings", "Cy");
  assert.doesNotMatch(await text(page, "#standings tbody"), /Bo/);
});
