// The wheels that a site offers, and the commands that install them.

import assert from "node:assert/strict";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, gui, says, text } from "./pages.js";
import { folder, open, start } from "./support.js";

const WINDOWS = { userAgent: "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" };
const MAC = { userAgent: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" };

/** A folder with a wheel for each system, each holding its own name, and an older one for Windows. */
function wheelFolder() {
  const wheels = folder();
  const tags = ["win_amd64", "manylinux2014_x86_64", "manylinux2014_aarch64", "macosx_11_0_universal2"];
  const names = ["referee-0.9.0-py3-none-win_amd64.whl", ...tags.map((tag) => `referee-0.2.0-py3-none-${tag}.whl`)];
  for (const name of names) writeFileSync(`${wheels}/${name}`, name);
  utimesSync(`${wheels}/${names[0]}`, 1, 1);
  return wheels;
}

test("a student gets the wheel and the commands for their own system, or for another", async (t) => {
  const { url } = await start(t, ["gui", "--no-open", "--http", "127.0.0.1:0", "--wheels", wheelFolder()]);
  const page = await open(t, `${url}/join`, WINDOWS);
  await page.getByText("Install referee on your laptop").click();
  await says(page, "#install-command:visible", `py -m pipx install --force "${url}/wheels/referee-0.2.0-py3-none-win_amd64.whl"`);
  assert.equal(await text(page, "#system option"), "Linux\nLinux (aarch64)\nmacOS\nWindows");
  await says(page, "#fetch", /^curl\.exe /);
  await says(page, "#command", /^py player\.py /);

  await page.selectOption("#system", "Linux");
  await says(page, "#install-command", /venv[^]*activate[^]*pip install .*manylinux2014_x86_64\.whl/);
  await says(page, "#install-hint", "python3-venv");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#wheel")]);
  assert.equal(readFileSync(await download.path(), "utf8"), "referee-0.2.0-py3-none-manylinux2014_x86_64.whl");
});

test("a class's student page offers them too, and fits a phone", async (t) => {
  const words = "serve ttt1 --tables 1 --player remote --player random --port 0 --http 0 --wheels";
  const { url } = await start(t, [...words.split(" "), wheelFolder()]);
  const page = await open(t, `${url}/student`, { ...MAC, ...PHONE });
  await page.locator("#names > *").first().click();
  await page.getByText("Install referee on your laptop").click();
  await says(page, "#install-command:visible", "macosx_11_0_universal2.whl");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a site with no wheels offers none", async (t) => {
  const { page } = await gui(t, "/join");
  await says(page, "#fetch", "player.py");
  await page.evaluate(async () => (await import("/assets/lib/install.js")).showInstall());
  assert.ok(await page.locator("#install").isHidden());
});
