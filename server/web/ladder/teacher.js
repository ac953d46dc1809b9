// The teacher's page: who has nothing that works, each student's key, and the deadline.

import { Refusal, call, onRestart } from "../lib/api.js";
import { confirmed, showDialog } from "../lib/dialog.js";
import { byId, field, h, refill, setText } from "../lib/dom.js";
import { poll } from "../lib/latest.js";
import { attempt, copyButton } from "../lib/page.js";
import { count, isolated, number, playerName } from "../lib/words.js";
import { POLL_MS, moment, provisionalTag, ratingWords, showAbout } from "./about.js";

/** @import { Class, Student } from "./types.js" */

/** @type {Class | undefined} */
let latest;

/** The deadline that the field was last filled with. What is typed stays until that changes. */
let filledWith = /** @type {string | undefined} */ (undefined);

/** @param {object} action */
const control = (action) => attempt(() => call("/api/ladder/control", action).finally(refresh));

/** @param {Student} student */
const linkOf = async ({ id }) => (await call(`/api/ladder/students/${id}/link`)).link;

/** @param {Student} student */
async function renewKey(student) {
  const consequence = "Their present link stops working at once. Their versions and ratings stay.";
  if (!(await confirmed(`Give ${isolated(student.name)} a new key?`, consequence, "Renew the key"))) return;
  await attempt(async () => {
    await call("/api/ladder/control", { action: "renew_key", student: student.id });
    const words = h("p", {}, "Send it to them. It is in students.csv too.");
    const heading = h("h2", {}, playerName(student.name), " has a new link");
    await showDialog([heading, words, copyButton("Copy the new link", () => linkOf(student))], ["Close"]);
  });
}

/** @param {Student} student */
async function remove({ id, name }) {
  const consequence = "They leave the leaderboard and the final, and their link stops working. You can restore them.";
  if (await confirmed(`Remove ${isolated(name)}?`, consequence, "Remove")) await control({ action: "remove", student: id });
}

/** @param {Student} student */
function latestUpload({ latest: upload }) {
  if (!upload) return "Has uploaded nothing";
  const { version, time, state, problem } = upload;
  const outcome = { trying: "is being tried", working: "works", failed: "failed" }[state];
  return `Version ${version}, of ${moment(time)}, ${outcome}${state === "failed" ? `. ${problem}` : ""}`;
}

/** @param {Student} student */
function buttons(student) {
  if (student.removed) return [h("button", { click: () => control({ action: "restore", student: student.id }) }, "Restore")];
  return [
    copyButton("Copy link", () => linkOf(student)),
    h("button", { click: () => renewKey(student) }, "Renew key"),
    h("button", { click: () => remove(student) }, "Remove"),
  ];
}

/** @param {Student} student */
function facts(student) {
  const { name, alias, removed, version, rating } = student;
  const plays = rating && `Version ${version} plays: ${ratingWords(rating)} after ${count(rating.games, "game")} `;
  const isLatestPlaying = student.latest?.version === version;
  return [
    h("strong", {}, playerName(name)),
    h("span", { class: "quiet small" }, ` ${alias} `),
    removed && h("span", { class: "tag bad" }, "removed"),
    plays && h("small", {}, plays, rating.provisional && provisionalTag()),
    !isLatestPlaying && h("small", { class: "quiet" }, latestUpload(student)),
  ];
}

/**
 * The items are kept while ratings change, so that no button is replaced under a click.
 * @param {Student[]} students
 */
function showStudents(students) {
  const item = (/** @type {Student} */ student) =>
    h("li", { class: "student" }, h("div", { class: "grow" }), h("div", { class: "row" }, ...buttons(student)));
  refill(byId("students"), students.map(({ id, name, removed }) => [id, name, removed]), () => students.map(item));
  students.forEach((student, at) => refill(byId("students").children[at].children[0], student, () => facts(student)));
}

/** @param {Student[]} students */
function showMissing(students) {
  const present = students.filter(({ removed }) => !removed);
  const missing = present.filter(({ version }) => version === null);
  const some = `${number(missing.length)} of ${number(present.length)} ${missing.length === 1 ? "has" : "have"} nothing that works`;
  setText(byId("missing-heading"), missing.length ? some : "Everyone has a version that works");
  const item = (/** @type {Student} */ one) => h("li", {}, playerName(one.name), h("small", { class: "quiet" }, latestUpload(one)));
  // Those who have tried need help, so they come first.
  refill(byId("missing"), missing, () => missing.toSorted((one, other) => Number(!one.latest) - Number(!other.latest)).map(item));
}

/** @param {Class} state */
function show(state) {
  const { about, aliases, zone, problem, students } = (latest = state);
  [byId("teacher").hidden, byId("no-link").hidden] = [false, true];
  showAbout(about);
  setText(byId("held-up"), problem ? `The games are held up: ${problem}` : "");
  setText(byId("zone"), zone);
  const local = about.deadline?.local ?? "";
  if (local !== filledWith) field("new-deadline").value = filledWith = local;
  byId("no-deadline").hidden = !about.deadline;
  field("aliases").checked = aliases;
  byId("report").hidden = !state.has_report;
  showMissing(students);
  showStudents(students);
}

/** @param {Error} error */
function askForLinkAfter(error) {
  if (!(error instanceof Refusal && error.status === 403)) return false;
  [byId("teacher").hidden, byId("no-link").hidden] = [true, false];
  return true;
}

/** @param {string | null} deadline */
async function moveDeadline(deadline) {
  const question = deadline ? `Set the deadline to ${deadline.replace("T", " ")} (${latest?.zone})?` : "Have no deadline?";
  const consequence = latest?.about.closed
    ? "Unless that time has passed too, uploads open again. The present final is set aside, and a fresh one is played at the new deadline."
    : `Every page shows the change at once.${deadline ? " If that time has passed, uploads close now." : ""}`;
  if (await confirmed(question, consequence, "Go ahead")) await control({ action: "move_deadline", deadline });
}

byId("deadline-form").addEventListener("submit", () => moveDeadline(field("new-deadline").value));
byId("no-deadline").addEventListener("click", () => moveDeadline(null));
byId("aliases").addEventListener("change", () => control({ action: "show_aliases", aliases: field("aliases").checked }));

const refresh = poll("/api/ladder/students", show, askForLinkAfter, POLL_MS);
onRestart(refresh);
