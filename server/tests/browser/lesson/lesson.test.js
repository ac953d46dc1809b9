// A whole lesson, with the students on another machine. `npm run test:lesson` runs it, as root.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { press, says, text } from "../pages.js";
import { CHROMIUM, REFEREE, eventually, folder, launch, open, run, start } from "../support.js";
import { scan } from "./camera.js";
import { TEACHER_IP, classroom } from "./network.js";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const ZOE = "Zoë <b>O'Neil</b> & Co";

test("practice, then a tournament with an absence and a latecomer, all from one site", async (t) => {
  const { onTeachers, onStudents, setCable } = classroom(t);
  const [teachersBrowser, studentsBrowser] = [onTeachers(CHROMIUM), onStudents(CHROMIUM)];
  const shell = onStudents("/bin/sh");
  const referee = await start(t, "gui --no-open --http 0.0.0.0:7400".split(" "), folder(), onTeachers(REFEREE));
  const teacher = await open(t, await referee.controlLink(), {}, teachersBrowser);
  const printed = await eventually("the address", () => referee.printed().match(/students open (\S+)/)?.[1]);
  assert.equal(printed, `http://${TEACHER_IP}:7400/join`);

  /** Pastes a command of the student's page into their terminal. */
  const paste = async ({ page, cwd }, selector) => {
    const env = { ...process.env, no_proxy: "*" };
    return launch(t, shell, ["-c", `exec ${await text(page, selector)}`], { cwd, env, stdio: "ignore" });
  };
  const linkOf = async (name) => {
    await teacher.getByLabel(`show the key and link of ${name}`).click();
    const link = await scan(teacher, "dialog");
    await press(teacher, "Close");
    return link;
  };
  /** A student scans their code, and runs what their page says. */
  const arrive = async (name) => {
    const student = { page: await open(t, await linkOf(name), PHONE, studentsBrowser), cwd: folder() };
    await says(student.page, "#name", name);
    await once(await paste(student, "#fetch"), "exit");
    await says(student.page, "#key-verdict", "That is your key");
    return student;
  };

  // Practice. The printed address leads a student to the list of names.
  await teacher.getByRole("link", { name: "Practice tables" }).click();
  await teacher.locator("#keys-row").waitFor();
  const roster = `\ufeffID;Name\r\n1;Ann\r\n2;${ZOE}\r\n3;Cy\r\n`;
  await teacher.setInputFiles("#file", { name: "class.csv", mimeType: "text/csv", buffer: Buffer.from(roster) });
  await eventually("the names", async () => (await teacher.inputValue("#names")) === `Ann\n${ZOE}\nCy`);
  await teacher.fill("#length", "2");
  await teacher.fill("#pause", "0.1");
  await press(teacher, "Open the tables");
  await says(teacher, "#present", "0 of 3 connected");
  assert.equal(await scan(teacher, "#invite"), `http://${TEACHER_IP}:7400/student`);
  const guest = await open(t, printed, {}, studentsBrowser);
  await guest.getByRole("link", { name: "Cy" }).click();
  await says(guest, "#command", `python3 player.py ${TEACHER_IP} 7403 KEY --again`);

  const ann = await arrive("Ann");
  const annsSlip = await linkOf("Ann");
  let annsBot = await paste(ann, "#command");
  await says(ann.page, "#attendance", "Your program is playing against alphabeta");
  await says(ann.page, "#wire .in", "move");
  await says(ann.page, "#results", "Drawn");
  await says(teacher, "#boards", "Ann");
  annsBot.kill();
  await says(ann.page, "#attendance", /dropped out|not connected/);

  // A guest can look at everything, and has no button.
  await guest.goto(`http://${TEACHER_IP}:7400/class`);
  await says(guest, "#present", "0 of 3 connected");
  assert.equal(await guest.locator("main button:visible").count(), 0);

  // The tournament. Ann's tab turns to it, and her key and her command are the same.
  await teacher.goto(`${referee.url}/class/new`);
  await teacher.locator("#already").waitFor();
  await teacher.getByLabel("A tournament", { exact: true }).check();
  await teacher.fill("#length", "2");
  await teacher.fill("#pause", "0.1");
  await press(teacher, "Open the lobby");
  await press(teacher, "Close it and open");
  await says(teacher, "#status", "In the lobby");
  await says(ann.page, "#about", "Round robin");
  await says(ann.page, "#key-verdict", "That is your key");
  assert.equal(await linkOf("Ann"), annsSlip);
  annsBot = await paste(ann, "#command");
  const zoe = await arrive(ZOE);
  const player = `${zoe.cwd}/player.py`;
  writeFileSync(player, readFileSync(player, "utf8").replace('random.choice(turn["legal"])', "[9, 9]"));
  await paste(zoe, "#command");
  await says(guest, "#present", "2 of 3 connected");
  await press(teacher, "Start the round");
  await says(guest, "#status", "Nobody who is here has a game to play. The round waits for Cy.");
  await says(guest, "#standings", "Never connected.");
  await says(zoe.page, "#forfeit-list", "In game 2 against Ann, your program made an illegal move.");
  await zoe.page.getByRole("button", { name: "Step through" }).first().tap();
  await says(zoe.page, "#stepper", `Ann wins because ${ZOE} made an illegal move.`);

  // A latecomer and the absent student catch up, with their games beside the standings.
  await teacher.fill("#late-name", "Di");
  await press(teacher, "Add");
  for (const name of ["Di", "Cy"]) await paste(await arrive(name), "#command");
  await says(teacher, "#boards", "Cy");
  await says(teacher, "#status", "Final standings");
  await says(ann.page, "#attendance", "It has played all of its games.");
  const out = `logs/${readdirSync(`${referee.cwd}/logs`).find((name) => name.startsWith("class-"))}`;
  const { standings } = JSON.parse(run(["standings", out, "--json"], referee.cwd));
  assert.deepEqual(standings.map(({ games }) => games), [6, 6, 6, 6]);
  assert.deepEqual(await teacher.locator("#standings tbody th").allTextContents(), standings.map(({ name }) => name));
  assert.match(readFileSync(`${referee.cwd}/${out}/report.html`, "utf8"), /"complete":true/);

  // The network goes silent, and comes back.
  setCable("down");
  await says(guest, "#problem", "The referee does not answer");
  setCable("up");
  await eventually("the page to recover", async () => (await text(guest, "#problem")) === "");
  await says(guest, "#status", "Final standings");
  assert.equal(annsBot.exitCode, null);
});
