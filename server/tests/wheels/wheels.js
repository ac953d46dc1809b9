// What the tests of the wheels share. `.ci/wheels` builds the wheels, and runs these tests.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "../browser/pages.js";
import { folder, open, start } from "../browser/support.js";

export const CHECKOUT = resolve(import.meta.dirname, "../../..");
export const WHEELS = join(CHECKOUT, "target/wheels");

/** It guards against hangs. Under Wine, making a virtual environment is slow. */
const COMMAND_TIMEOUT_MS = 400_000;

/** The stdout of a program, which must succeed. */
export const output = (program, ...args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 });

/** Runs a program to its end, which must be a success, and gives its stdout. `options` are those of `spawn`. */
export function succeeds(program, args, options) {
  return new Promise((done, fail) => {
    const child = execFile(program, args, { timeout: COMMAND_TIMEOUT_MS, ...options }, (error, stdout) =>
      error ? fail(new Error(`${error.message}\n${stdout}`)) : done(stdout),
    );
    child.stdin.end();
  });
}

/** The wheel that has `tag` in its name: its `name`, its `metadata`, and the path of its `program`. */
export function unpack(tag) {
  const names = readdirSync(WHEELS).filter((name) => name.includes(tag));
  assert.equal(names.length, 1, `wheels with ${tag}: ${names}`);
  const [name, into] = [names[0], folder()];
  const wheel = join(WHEELS, name);
  output("unzip", "-qj", wheel, "*.data/scripts/*", "-d", into);
  const [program, ...others] = readdirSync(into);
  assert.deepEqual(others, []);
  return { name, program: join(into, program), metadata: output("unzip", "-p", wheel, "*/METADATA") };
}

/** The commands that a teacher's site shows to a student whose browser is `userAgent`. */
export async function installCommands(t, userAgent) {
  const args = ["gui", "--no-open", "--http", "127.0.0.1:0", "--wheels", WHEELS];
  const { url } = await start(t, args, folder(), unpack("manylinux").program);
  const page = await open(t, `${url}/join`, { userAgent });
  await page.getByText("Install referee on your laptop").click();
  return (await text(page, "#install-command")).split("\n");
}
