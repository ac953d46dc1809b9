// A site on a network address: its control link, a guest on another machine, and the slips.
// `npm run test:lesson` runs it, as root.

import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, press, says, text } from "../pages.js";
import { CHROMIUM, REFEREE, eventually, folder, launch, open, start } from "../support.js";
import { scan } from "./camera.js";
import { TEACHER_IP, classroom } from "./network.js";

const SITE = `http://${TEACHER_IP}:7400`;
const WHEEL = "referee-0.1.0-py3-none-win_amd64.whl";

/** A long name, whose script makes its link longer still, and its QR code dense. */
const LONG = "Александра Владимировна Петрова-Водкина-Задунайская";

/** The two machines of test `t`, and what is done on each. */
function machines(t) {
  const { onTeachers, onStudents } = classroom(t);
  const [teachersBrowser, studentsBrowser] = [onTeachers(CHROMIUM), onStudents(CHROMIUM)];
  const [referee, shell, teachersFolder, studentsFolder] = [onTeachers(REFEREE), onStudents("/bin/sh"), folder(), folder()];
  copyFileSync(join(import.meta.dirname, "../../../../examples/player.py"), join(studentsFolder, "player.py"));
  writeFileSync(join(teachersFolder, WHEEL), "a wheel");
  return {
    /** Starts the site, always in the same folder, and opens its control link there. */
    async startSite() {
      const site = await start(t, "gui --no-open --http 0.0.0.0:7400 --wheels .".split(" "), teachersFolder, referee);
      const link = await site.controlLink();
      return { ...site, secret: link.split("=")[1], teacher: await open(t, link, {}, teachersBrowser) };
    },
    visit: (url) => open(t, url, PHONE, studentsBrowser),
    type: (command) => launch(t, shell, ["-c", `exec ${command}`], { cwd: studentsFolder, stdio: "ignore" }),
  };
}

/** Fills in the form for a class of this `kind`, and presses each of `buttons`. */
async function openClass({ teacher, url }, kind, names, ...buttons) {
  await teacher.goto(`${url}/class/new?kind=${kind}`);
  await teacher.locator("#keys-row").waitFor();
  await teacher.fill("#names", names.join("\n"));
  await teacher.fill("#length", "2");
  await teacher.fill("#pause", "0");
  for (const button of buttons) await press(teacher, button);
  await says(teacher, "#present", `of ${names.length} connected`);
}

/** What is on each slip: the `address` to open, the `command`, and the `link` in its QR code. */
async function slips({ teacher, url }) {
  await teacher.goto(`${url}/class/handout`);
  await press(teacher, "Show the slips");
  await teacher.locator(".slip").first().waitFor();
  const found = [];
  for (let number = 1; number <= (await teacher.locator(".slip").count()); number++) {
    const slip = `.slip:nth-child(${number})`;
    await says(teacher, slip, "On Windows, write py for python3.");
    const [address, command] = await teacher.locator(`${slip} code`).allTextContents();
    found.push({ address, command, link: await scan(teacher, slip) });
  }
  await teacher.goto(`${url}/class`);
  return found;
}

/**
 * The status and the text of the answer to each of `requests`, made from `page` as its scripts would.
 * A request is a path, and for a POST a body.
 */
async function ask(page, requests) {
  const answers = await page.evaluate(async (requests) => {
    const headers = { "content-type": "application/json", authorization: `Bearer ${localStorage.control}` };
    const one = async ([path, body]) => {
      const response = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
      return { path, status: response.status, text: await response.text() };
    };
    return Promise.all(requests.map(one));
  }, requests);
  // The browser logs each refusal as an error.
  const refused = answers.filter(({ status }) => status >= 400).length;
  await eventually("the refusals", () => page.problems.length >= refused && page.problems.splice(0, refused));
  return answers;
}

test("a slip lets its student in from another machine, for the whole course", async (t) => {
  const { startSite, visit, type } = machines(t);
  let site = await startSite();
  await openClass(site, "practice", ["Ann", LONG], "Open the tables");
  const printed = await slips(site);
  const [ann, other] = printed;
  const keyOn = ({ link }) => link.split("#key=")[1];
  assert.equal(ann.address, `${SITE}/student`);
  assert.equal(ann.command, `python3 player.py ${TEACHER_IP} 7401 ${keyOn(ann)} --again`);

  // Ann types her slip's address and its key. The other student scans the code.
  const annsPage = await visit(ann.address);
  await annsPage.getByRole("link", { name: "Ann" }).click();
  await annsPage.fill("#key", keyOn(ann));
  const othersPage = await visit(other.link);
  await says(othersPage, "#name", LONG);
  for (const [page, { command }] of [[annsPage, ann], [othersPage, other]]) {
    await says(page, "#key-verdict", "That is your key");
    assert.equal(await text(page, "#command"), command);
  }
  const withWrongKey = type(ann.command.replace(keyOn(ann), keyOn(other)));
  assert.ok(await eventually("the wrong key to be refused", () => withWrongKey.exitCode));
  const annsProgram = type(ann.command);
  await says(annsPage, "#results", "Drawn");

  // The teacher's machine restarts. Ann's program waits, and comes back by itself.
  await site.kill();
  site = await startSite();
  await site.teacher.goto(`${site.url}/class/new`);
  await press(site.teacher, "Reopen the last class");
  await says(site.teacher, "#missing", `Missing: ${LONG}.`);
  assert.deepEqual(await slips(site), printed);

  // The same slips are good for a tournament.
  await openClass(site, "tournament", ["Ann", LONG], "Open the lobby", "Close it and open");
  assert.deepEqual(await slips(site), printed);
  type(other.command);
  await says(site.teacher, "#present", "2 of 2 connected");
  await press(site.teacher, "Start the round");
  await says(site.teacher, "#status", "Final standings");
  await says(await visit(ann.link), "#attendance", "It has played all of its games.");
  assert.equal(annsProgram.exitCode, null);
});

test("a guest watches, and only the control link controls or shows a key", async (t) => {
  const { startSite, visit, type } = machines(t);
  const site = await startSite();
  await openClass(site, "tournament", ["Ann", "Bo"], "Open the lobby");
  const printed = await slips(site);
  printed.forEach(({ command }) => type(command));
  const guest = await visit(`${SITE}/class`);
  await says(guest, "#present", "2 of 2 connected");
  assert.equal(await guest.locator("main button:visible").count(), 0);
  const streamed = [];
  guest.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => streamed.push(String(payload))));
  await guest.goto(`${SITE}/student?name=Ann`);
  await says(guest, "#attendance", "the teacher to start the round");

  // The control link works from another machine too, as from the teacher's phone.
  const phone = await visit(`${SITE}/class#control=${site.secret}`);
  await press(phone, "Start the round");
  assert.equal(phone.url(), `${SITE}/class`);
  await says(guest, "#wire .in", "move");
  await guest.getByRole("link", { name: "Report" }).click();
  await says(guest, "#standings", "Ann");

  const newMatch = { preset: "ttt1", players: [{ kind: "remote" }, { kind: "random" }] };
  const made = await ask(phone, [["/api/matches", newMatch], ["/api/class/stored"]]);
  const [{ id }, [{ folder }]] = made.map((answer) => JSON.parse(answer.text));
  const match = `/api/matches/${id}`;
  const [seatKeys] = await ask(phone, [[`${match}/keys`]]);
  const newClass = { kind: "practice", names: "Eve", settings: {} };
  const actions = ["start", "free", "add", "remove", "reset_scores", "close"];
  const forbidden = [
    ...["keys", "stored", "recent"].map((name) => [`/api/class/${name}`]),
    ...["", "/report.html", "/standings.csv"].map((file) => [`/api/report${file}?folder=${folder}`]),
    ...actions.map((action) => ["/api/class/control", { action, name: "Ann" }]),
    ["/api/class", { ...newClass, replace: true }],
    ["/api/class/check", newClass],
    ["/api/class/roster", {}],
    ["/api/tournament/keys"],
    ["/api/tournament/start", {}],
    ["/api/matches", newMatch],
    ["/api/stopped"],
    ["/api/stopped", { id }],
    ["/api/logs", {}],
    [`${match}/keys`],
    [`${match}/control`, { action: "stop" }],
    [`${match}/seats/1`, {}],
    [`${match}/seats/1/free`, {}],
    [`${match}/seats/1/link`, {}],
  ];
  for (const { path, status } of await ask(guest, forbidden)) assert.equal(status, 403, path);

  const allowed = [
    ...["/class", "/class/handout", "/class/new", "/student?name=Ann", "/join", "/report", "/api/site"],
    ...["", "/state", "/forfeits?name=Ann", "/games/0/1"].map((path) => `/api/class${path}`),
    ...["", "/report.html", "/standings.csv"].map((file) => `/api/report${file}`),
    ...["/api/tournament/games", "/api/matches", match, "/api/logs", `/wheels/${WHEEL}`],
  ];
  const answers = await ask(guest, allowed.map((path) => [path]));
  for (const { path, status } of answers) assert.equal(status, 200, path);
  const seen = [...streamed, ...answers.map((answer) => answer.text)].join("\n");
  const secrets = [site.secret, JSON.parse(seatKeys.text)[0], ...printed.map(({ link }) => link.split("#key=")[1])];
  assert.ok(streamed.some((message) => message.includes("hello")));
  for (const secret of secrets) assert.ok(/^\w{8,}$/.test(secret) && !seen.includes(secret), secret);

  await guest.goto(`${SITE}/class/handout`);
  await press(guest, "Show the slips");
  await says(guest, "#problem", "needs the control link");
  await eventually("the refusal", () => guest.problems.splice(0).length);
});
