// What every page starts with: the theme, its data, and the place where problems are shown.

import { store, stored } from "./api.js";
import { byId, h, pageData } from "./dom.js";
import { sentence } from "./words.js";

// No module runs unless all of them have arrived, and a browser never asks twice for one. So the
// words about a failed load are in the HTML, and getting here is what takes them away.
byId("not-loaded").remove();

export const data = pageData();

export const query = new URLSearchParams(location.search);

const system = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (stored("theme") ?? (system.matches ? "dark" : "light")) === "dark";

function showTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  byId("theme").textContent = isDark() ? "Light theme" : "Dark theme";
}
byId("theme").addEventListener("click", () => {
  store("theme", isDark() ? "light" : "dark");
  showTheme();
});
system.addEventListener("change", showTheme);
showTheme();

// A page's script sends what its form says. The browser's own submission would reload the page.
addEventListener("submit", (event) => event.preventDefault());

/**
 * Shows a problem at the top of the page, or with "" takes it away.
 * @param {string} text
 */
export function showProblem(text) {
  byId("problem").textContent = sentence(text);
}

/**
 * Does something that the referee may refuse, and shows why if it does.
 * @param {() => Promise<unknown>} action
 */
export async function attempt(action) {
  showProblem("");
  try {
    await action();
  } catch (error) {
    showProblem(error instanceof Error ? error.message : String(error));
  }
}

/**
 * A button that copies some text.
 * @param {string} label
 * @param {() => string | Promise<string>} text
 */
export function copyButton(label, text) {
  const copy = async () => {
    await toClipboard(await text());
    button.textContent = "Copied";
    button.focus();
    setTimeout(() => (button.textContent = label), 1500);
  };
  const button = h("button", { type: "button", click: () => attempt(copy) }, label);
  return button;
}

// A `.command` in a page's HTML is there to be pasted into a terminal.
for (const command of document.querySelectorAll(".command")) {
  command.append(copyButton("Copy", () => command.querySelector("code")?.textContent ?? ""));
}

/**
 * Browsers give `navigator.clipboard` only to loopback and HTTPS, so a class needs `execCommand`.
 * @param {string} text
 */
async function toClipboard(text) {
  if (
    await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    )
  )
    return;
  const area = document.body.appendChild(h("textarea", { class: "visually-hidden" }, text));
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (!copied) throw new Error("this browser does not allow copying; select the text instead");
}

/**
 * A secret that is not in the page until it is clicked, since the page is on a projector.
 * @param {string} what
 * @param {() => string | Promise<string>} reveal
 */
export function masked(what, reveal) {
  const MASK = "••••••••";
  const toggle = async () => {
    const shows = button.textContent === MASK;
    button.textContent = shows ? await reveal() : MASK;
    button.ariaLabel = shows ? null : `Show ${what}`;
  };
  const attributes = { type: "button", class: "secret", title: "Click to show or hide" };
  const button = h("button", { ...attributes, click: () => attempt(toggle) }, MASK);
  button.ariaLabel = `Show ${what}`;
  return button;
}
