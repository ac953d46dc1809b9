// A reader who does what a tutorial says, in an empty folder and with nothing installed.
//
// The reader runs each line of an `sh` block, and expects what a `text` block then shows. Any other
// block is a file, whose name ends the sentence before it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lexer } from "marked";
import { eventually, folder, launch } from "../browser/support.js";
import { CHECKOUT } from "../wheels/wheels.js";

/** What a reader does on `page`, in order. */
function stepsOf(page) {
  const tokens = lexer(readFileSync(join(CHECKOUT, "docs", page), "utf8")).filter(({ type }) => type !== "space");
  return tokens.flatMap(({ type, lang, text }, at) => {
    if (type !== "code") return [];
    if (lang === "text") return [{ shown: text }];
    if (lang === "sh") return text.split(/(?<!\\)\n/).map((command, line) => ({ command, startsBlock: line === 0 }));
    const file = tokens[at - 1].text.match(/ as\s`(.+)`:$/)?.[1];
    assert.ok(file, `${page} does not say where to save this:\n${text}`);
    return [{ file, text }];
  });
}

/** `text` without what differs from run to run: its numbers, and so the widths of its columns. */
const withoutNumbers = (text) => text.replace(/[-+]?\d([\d.,]*\d)?/g, "0").replace(/\s+/g, " ").trim();

export class Reader {
  cwd = folder();
  /** What the latest block of commands has printed. */
  printed = "";
  /** What the reader writes in place of a word such as LINK. */
  placeholders = {};
  #home = folder();
  /** The `source` lines so far. Each command has a shell of its own, which repeats them. */
  #sourced = [];
  #test;
  #steps;

  constructor(t, page) {
    [this.#test, this.#steps] = [t, stepsOf(page)];
  }

  /** Follows the page up to the command that has `words` in it. */
  async followUntil(words) {
    while (!this.#steps[0]?.command?.includes(words)) {
      assert.ok(this.#steps.length, `the page has no more commands with ${words}`);
      await this.followOne();
    }
  }

  async followToTheEnd() {
    while (this.#steps.length) await this.followOne();
  }

  /** Takes one step. If it is a command, `input` is typed into it. */
  async followOne(input = "") {
    const { command, shown, file, text } = this.#steps[0];
    if (command) {
      const { child, closed } = this.#launchNext();
      child.stdin.end(input);
      assert.equal((await closed)[0], 0, `${command}\n${this.printed}`);
      if (command.startsWith("source ")) this.#sourced.push(command);
      return;
    }
    this.#steps.shift();
    if (file) return writeFileSync(join(this.cwd, file), `${text}\n`);
    for (const part of shown.split("…")) {
      assert.ok(withoutNumbers(this.printed).includes(withoutNumbers(part)), `${part}\nis not in\n${this.printed}`);
    }
  }

  /** Starts the next command, which serves pages. Gives its `url`, `closed` and `pressCtrlC()`. */
  async startOne() {
    const { child, closed, output } = this.#launchNext();
    const url = await eventually("its address", () => {
      assert.equal(child.exitCode, null, output());
      return output().match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
    });
    return { url, output, closed, pressCtrlC: () => child.kill("SIGINT") && closed };
  }

  /** Saves a picture for the tutorials, if UPDATE_PICTURES is set. */
  async photograph(page, name) {
    const path = join(CHECKOUT, "docs/pictures", name);
    if (process.env.UPDATE_PICTURES) await page.screenshot({ path, animations: "disabled" });
  }

  #launchNext() {
    const { command, startsBlock } = this.#steps.shift();
    const typed = command.replace(/\b[A-Z]+\b/g, (word) => this.placeholders[word] ?? word);
    // With `exec`, a signal reaches the program and not its shell.
    const script = [...this.#sourced, typed.replace(/^referee /, "exec $&")].join("\n");
    const env = { HOME: this.#home, PATH: "/usr/bin:/bin", BROWSER: "true" };
    const child = launch(this.#test, "bash", ["-ec", script], { cwd: this.cwd, env });
    if (startsBlock) this.printed = "";
    let output = "";
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.setEncoding("utf8").on("data", (text) => {
        output += text;
        this.printed += text;
      });
    }
    return { child, closed: once(child, "close"), output: () => output };
  }
}
