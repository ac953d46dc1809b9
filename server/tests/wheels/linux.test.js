// A student on Debian installs from the teacher's site, with Debian's own Python.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { folder } from "../browser/support.js";
import { CHECKOUT, installCommands, succeeds } from "./wheels.js";

test("the page's commands install a referee that plays a function bot and a game in Python", async (t) => {
  const commands = await installCommands(t, "Mozilla/5.0 (X11; Linux x86_64)");
  const [home, cwd] = [folder(), folder()];
  const shell = (...lines) =>
    succeeds("bash", ["-ec", lines.join("\n")], { cwd, env: { HOME: home, PATH: "/usr/bin:/bin" } });
  // The last command alone is what Debian refuses.
  await assert.rejects(shell(`python3 -m ${commands.at(-1)}`), /externally-managed-environment|No module named pip/);
  await shell(...commands);
  // A student does it again when the teacher has a new wheel, whose version may be the same.
  assert.match(await shell(...commands), /Successfully installed referee/);

  mkdirSync(`${cwd}/bot`);
  const inNewTerminal = async (command) => shell(commands[1], command);
  await inNewTerminal("referee starter python --game connect4 --out bot/bot.py");
  for (const game of ["connect4 --player bot/bot.py", `${CHECKOUT}/examples/games/kalah.py --player mcts:level=1`]) {
    const summary = JSON.parse(await inNewTerminal(`referee run ${game} --player random --games 2 --json`));
    assert.equal(summary.games, 2);
    assert.deepEqual(summary.players.map((player) => player.forfeits), [0, 0]);
  }
});
