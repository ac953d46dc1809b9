// The Windows wheel under Wine: a student installs it from the teacher's site, and uses it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { after, before, test } from "node:test";
import { bot, classOf, ladderArgs, linkOf } from "../browser/ladder.js";
import { says, startMatch, text } from "../browser/pages.js";
import { eventually, folder, launch, open, start } from "../browser/support.js";
import { CHECKOUT, installCommands, output, succeeds, unpack } from "./wheels.js";

const PYTHON = `${CHECKOUT}/target/windows-python`;
const REFEREE = unpack("win_amd64").program;
const BROWSER = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)";
// This is no `folder()`, since Wine can be ended only while its prefix exists.
const prefix = mkdtempSync(`${tmpdir()}/referee-wine-`);
const stubs = folder();
const windowsPath = (path) => `Z:${path.replaceAll("/", "\\")}`;
const searchPath = (...folders) => folders.map(windowsPath).join(";");

// Every program that the tests start has these. Without the overrides, Wine would offer to download
// .NET and a browser.
Object.assign(process.env, {
  WINEPREFIX: prefix,
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree=;mshtml=;winemenubuilder.exe=",
  WINEPATH: searchPath(stubs, PYTHON, dirname(REFEREE)),
  PIP_COMPILE: "0",
  PIP_NO_INDEX: "1",
  PIP_FIND_LINKS: windowsPath(`${PYTHON}/packages`),
  TZ: "Asia/Tokyo",
});

before(() => {
  // The server outlasts each command, and would otherwise hold the first one's pipes open.
  const quietly = (program, ...args) => assert.equal(spawnSync(program, args, { stdio: "ignore" }).status, 0, program);
  quietly("wineserver", "--persistent=120");
  quietly("wine", "wineboot", "--init");
  quietly("wine", "winecfg", "-v", "win10");
  // Windows gives each user a PATH of their own, which pipx adds to.
  quietly("wine", "reg", "add", "HKCU\\Environment", "/v", "PATH", "/d", "C:\\WindowsApps", "/f");
  const compile = (...args) => output("x86_64-w64-mingw32-gcc", ...args);
  const library = `${prefix}/drive_c/windows/system32/bcryptprimitives.dll`;
  compile("-shared", "-o", library, `${import.meta.dirname}/bcryptprimitives.c`);
  // This is a laptop after python.org's installer: it has `py`, and the other names are stubs.
  writeFileSync(`${stubs}/stub.c`, "int main(void) { return 9009; }");
  for (const name of ["python", "python3"]) compile("-o", `${stubs}/${name}.exe`, `${stubs}/stub.c`);
  copyFileSync(`${PYTHON}/python.exe`, `${PYTHON}/py.exe`);
  // Windows refuses a student a symbolic link, so pipx copies. Wine 8 would only claim to make one.
  const refuseLinks = "import os\ndef refuse(*_, **__): raise OSError('no links')\nos.symlink = refuse\n";
  writeFileSync(`${PYTHON}/Lib/site-packages/sitecustomize.py`, refuseLinks);
});

after(() => {
  spawnSync("wineserver", ["--kill"]);
  spawnSync("wineserver", ["--wait"]);
  rmSync(prefix, { recursive: true });
});

/** Runs a line in the Command Prompt, and gives its stdout. */
function prompt(cwd, line, env = process.env) {
  const script = `${folder()}/line.bat`;
  writeFileSync(script, `@${line}\r\n`);
  return succeeds("wine", ["cmd", "/c", windowsPath(script)], { cwd, env });
}

/** A student's folder. Its name has what Windows user names often have. */
function studentFolder() {
  const path = `${folder()}/Zoë's bots`;
  mkdirSync(path);
  return path;
}

function assertPlayed(json, games) {
  const summary = JSON.parse(json);
  assert.equal(summary.games, games);
  assert.deepEqual(summary.players.map((player) => player.forfeits), [0, 0]);
}

test("a match is played, and its log has the local time and verifies on both systems", async () => {
  const cwd = studentFolder();
  const hourInTokyo = () => output("date", "+%Y%m%d-%H").trim();
  const began = hourInTokyo();
  assertPlayed(await prompt(cwd, "referee run connect4 --player alphabeta:level=2 --player random --games 4 --json"), 4);
  const [log] = readdirSync(`${cwd}/logs`);
  assert.ok([began, hourInTokyo()].some((hour) => log.startsWith(hour)), log);
  await prompt(cwd, `referee verify logs\\${log}`);
  await succeeds(unpack("manylinux").program, ["verify", `logs/${log}`], { cwd });
});

test("the starter, a function bot and a game in Python all play", async () => {
  const cwd = studentFolder();
  await prompt(cwd, "referee starter python --out player.py");
  await prompt(cwd, "referee starter python --game connect4 --out bot.py");
  assertPlayed(await prompt(cwd, "referee run connect4 --player player.py --player .\\bot.py --games 2 --json"), 2);
  copyFileSync(`${CHECKOUT}/examples/games/kalah.py`, `${cwd}/kalah.py`);
  assertPlayed(await prompt(cwd, "referee run kalah.py --player bot.py --player mcts:level=1 --json"), 1);
  await prompt(cwd, "referee check player.py");
});

test("a student debugs the starter of a handout, and predicts its mark with no sandbox", async () => {
  const cwd = studentFolder();
  writeFileSync(`${cwd}/task.toml`, "[[opponent]]\r\nplayer = 'alphabeta'\r\nneed = 0\r\nmarks = 7\r\n");
  await prompt(cwd, "referee class-copy task.toml --out handout");
  const inHandout = (line) => prompt(`${cwd}/handout`, line);
  assertPlayed(await inHandout("referee run task.toml --player bot.py --json"), 20);
  assert.match(await inHandout("referee debug --player bot.py --no-debugger"), /turns a draw into a loss/);
  assert.match(await inHandout("referee grade task.toml bot.py"), /submission +7 /);
});

test("a tournament is played from a snapshot of a bot, and again after an edit", async () => {
  const cwd = studentFolder();
  mkdirSync(`${cwd}/mine`);
  await prompt(cwd, "referee starter python --out mine\\player.py");
  const command = "referee tournament ttt1 --player mine --player random --player alphabeta --games 2 --out week1 --json";
  await prompt(cwd, command);
  writeFileSync(`${cwd}/mine/player.py`, "# An edit.\r\n", { flag: "a" });
  const { standings } = JSON.parse(await prompt(cwd, command));
  assert.deepEqual(standings.map(({ games, forfeits }) => [games, forfeits]), Array(3).fill([4, 0]));
  assert.equal(readdirSync(`${cwd}/week1/retired`).length, 2);
  assert.ok(existsSync(`${cwd}/week1/report.html`));
});

/** A bot that never answers, and has a child. Both have `marker` in their command lines. */
const STUCK_BOT = `
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; open('started', 'w'); time.sleep(600)", sys.argv[1]])
time.sleep(600)
`;

/** The ids of the running processes that have `marker` in their command lines. */
function processesWith(marker) {
  const has = (id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").filter((id) => /^\d+$/.test(id) && has(id));
}

for (const [how, signal, status] of [["at Ctrl-C", "SIGINT", 130], ["when it is killed", "SIGKILL", null]]) {
  test(`a launched bot and its child end with the referee ${how}`, async (t) => {
    const [cwd, marker] = [studentFolder(), `stuck-${process.pid}-${signal}`];
    writeFileSync(`${cwd}/stuck.py`, STUCK_BOT);
    const args = ["run", "ttt1", "--player", `stdio:py stuck.py ${marker}`, "--move-time", "600"];
    const referee = launch(t, "wine", [REFEREE, ...args], { cwd, stdio: "ignore" });
    await eventually("the bot's child", () => existsSync(`${cwd}/started`));
    // They are the referee, its agent, the bot and the child.
    assert.equal(processesWith(marker).length, 4);
    referee.kill(signal);
    assert.equal((await once(referee, "exit"))[0], status);
    await eventually("them all to end", () => processesWith(marker).length === 0);
  });
}

test("the site plays a match against the starter, and replays its log", async (t) => {
  const cwd = studentFolder();
  const { url } = await start(t, [REFEREE, "gui", "--no-open", "--http", "127.0.0.1:0"], cwd, "wine");
  await startMatch(url, { players: [{ kind: "remote" }, { kind: "random" }] });
  const page = await open(t, `${url}/join`, { userAgent: BROWSER });
  await says(page, "#command", /^py player\.py 127\.0\.0\.1 \d+/);
  await prompt(cwd, "referee starter python --out player.py");
  // With --again it would wait for another match.
  await prompt(cwd, (await text(page, "#command")).replace(" --again", ""));
  const [log] = readdirSync(`${cwd}/logs`).filter((name) => name.endsWith(".jsonl"));
  await page.goto(`${url}/replay?log=${log}`);
  await says(page, "main", "Verified");
});

test("a bot is submitted to the Linux wheel's ladder, whose database then opens here too", async (t) => {
  const [server, cwd] = [classOf("Ann"), studentFolder()];
  const ladder = await start(t, ladderArgs("127.0.0.1:0"), server, unpack("manylinux").program);
  mkdirSync(`${cwd}/mine/lib`, { recursive: true });
  writeFileSync(`${cwd}/mine/bot.py`, `import lib.helper\r\n${bot("a")}`);
  writeFileSync(`${cwd}/mine/lib/helper.py`, "");
  assert.match(await prompt(cwd, `referee submit mine --to "${linkOf(server, 0)}"`), /version 1 has passed its trial/);
  await says(await open(t, ladder.url), "#recent", "Ann");
  await ladder.kill();
  assert.match(await prompt(server, "referee verify ladder"), /verified [1-9]\d* games/);
});

test("the page's commands put referee on the PATH", async (t) => {
  const beforeInstalling = { ...process.env, WINEPATH: searchPath(stubs, PYTHON) };
  const type = (line) => prompt(stubs, line, beforeInstalling);
  await assert.rejects(type("referee --version"));
  for (const line of await installCommands(t, BROWSER)) await type(line);
  assert.match(await type("referee --version"), /^referee \d/);
});
