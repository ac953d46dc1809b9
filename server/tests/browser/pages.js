// Steps that the tests of the match pages share.

import assert from "node:assert/strict";
import { eventually, open, start } from "./support.js";

export const NASTY = "<img src=x onerror=alert(1)>";

export const PHONE = { viewport: { width: 390, height: 844 } };

/** Starts `referee gui` on a free port. */
export const startGui = (t) => start(t, ["gui", "--no-open", "--http", "127.0.0.1:0"]);

/** Starts `referee gui`, and opens `path` once the page has heard from it. */
export async function gui(t, path = "/setup", options = {}) {
  const referee = await startGui(t);
  const page = await open(t, referee.url + path, options);
  if (path === "/setup") await says(page, "#command", "referee run ttt1");
  return { ...referee, page };
}

export const text = async (page, selector) =>
  (await page.locator(selector).allTextContents()).join("\n");

/** Waits until `selector` holds `words`, a string or a pattern. */
export async function says(page, selector, words) {
  await page.locator(selector, { hasText: words }).first().waitFor();
}

/** Changes the system's theme, and waits for the page, which follows it a moment later. */
export async function useTheme(page, colorScheme) {
  await page.emulateMedia({ colorScheme });
  // A page of feedback has no switch, and its styles follow at once.
  await page.locator(`html[data-theme=${colorScheme}], html:not(:has(#theme))`).waitFor();
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const cell = (page, row, col) => page.locator(`.cell[data-row="${row}"][data-col="${col}"]`);

/** What a screen reader says of each element that `selector` finds. */
export const labels = (page, selector) =>
  page.locator(selector).evaluateAll((found) => found.map((one) => one.ariaLabel));

export const preset = (page, name) =>
  page.locator(".pick", { has: page.getByText(name, { exact: true }) }).click();

/**
 * Does `act`, after which `page` loads a page by itself, and waits for that. Returns what `act`
 * does. A `goto` that came sooner could be interrupted by that load.
 */
export async function loadsAfter(page, act) {
  const [, result] = await Promise.all([page.waitForEvent("load"), act()]);
  return result;
}

/** Makes a request that must be carried out. */
export async function post(url, path, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
  assert.ok(response.ok, await response.clone().text());
  return response;
}

/** Makes a request as `page` does, with the control link if it has opened that. */
export const callFrom = (page, path, body) =>
  page.evaluate(async ([path, body]) => (await import("/assets/lib/api.js")).call(path, body), [path, body]);

/** Starts a match without the form, and returns its id. */
export async function startMatch(url, body) {
  const response = await post(url, "/api/matches", body);
  assert.equal(response.status, 201);
  return (await response.json()).id;
}

/** Takes a seat for the browser that `page` is in, without the form. */
export const sitDown = (page, id, seat) =>
  page.evaluate(
    async ([id, seat]) => (await import("/assets/lib/match-client.js")).takeSeat(id, seat),
    [id, seat],
  );

/** The newest match as the referee has it. */
export async function latest(url) {
  const get = async (path) => (await fetch(url + path)).json();
  const [{ id }] = await get("/api/matches");
  return get(`/api/matches/${id}`);
}

/** Waits until this page may move, and returns true, or until `selector` says `ending`, and returns false. */
export async function myTurn(page, selector, ending) {
  const found = await eventually("a turn", async () => {
    if (await page.locator(".cell.legal").count()) return "turn";
    return ending.test(await text(page, selector)) && "end";
  });
  return found === "turn";
}

/** Makes every state of a live match reach `page` late. */
export const delayStates = (page) =>
  page.routeWebSocket(/\/live$/, (socket) => {
    const referee = socket.connectToServer();
    referee.onMessage((state) => setTimeout(() => socket.send(state), 300));
    referee.onClose((code, reason) => setTimeout(() => socket.close({ code, reason }), 300));
  });

/** Does `act`, which must make a move, and waits until the page shows it. */
export async function answer(page, act) {
  // Only the pieces count. A selection is cleared at once, before the referee has heard the move.
  const pieces = () =>
    page.locator(".cell").evaluateAll((cells) => cells.map((c) => c.dataset.content).join());
  const before = await pieces();
  const [response] = await Promise.all([page.waitForResponse(/\/answer$/), act()]);
  assert.equal(response.status(), 204);
  await eventually("the board to change", async () => (await pieces()) !== before);
}
