// A ladder on the internet: the example Caddyfile, run by Caddy with its own local certificate.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { bot, classOf, enter, ladderArgs, linkOf, wasRefused } from "./ladder.js";
import { press, says } from "./pages.js";
import { REFEREE, eventually, findProgram, folder, launch, open } from "./support.js";

const EXAMPLES = `${import.meta.dirname}/../../../examples/ladder`;

/** The browser does not know Caddy's own authority. `submit` is told of it, and checks it. */
const TRUSTING = { ignoreHTTPSErrors: true };

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Starts `program`, and waits until it prints `words`. */
async function startUntil(t, words, program, args, options) {
  const child = launch(t, program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  let printed = "";
  child.stderr.on("data", (data) => (printed += data));
  await eventually(words, () => printed.includes(words) || assert.equal(child.exitCode, null, printed));
  return { child, printed: () => printed };
}

/** Starts Caddy for `site`, in front of `upstream`. It logs every request. */
async function startCaddy(t, site, upstream) {
  assert.ok(findProgram("caddy"), "no caddy is on PATH: install it");
  const home = folder();
  const example = readFileSync(`${EXAMPLES}/Caddyfile`, "utf8");
  const own = example.replace("ladder.example.edu {", `${site} {\nbind 127.0.0.1\nlog`).replace("127.0.0.1:7400", upstream);
  // It must change nothing on this machine, and open no other port.
  const options = "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n}\n";
  writeFileSync(`${home}/Caddyfile`, options + own);
  const env = { ...process.env, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home };
  const caddy = await startUntil(t, "certificate obtained successfully", "caddy", ["run"], { cwd: home, env });
  return { ...caddy, authority: `${home}/caddy/pki/authorities/local/root.crt` };
}

test("the whole site works through Caddy, and no key reaches its log", async (t) => {
  const [[outer, inner], cwd] = [await freePorts(2), classOf("Ann", "Bo")];
  const [site, upstream] = [`https://localhost:${outer}`, `127.0.0.1:${inner}`];
  const startLadder = () => startUntil(t, "deadline", REFEREE, ladderArgs(upstream, "--url", site, "--games", "2"), { cwd });
  const [caddy, ladder] = [await startCaddy(t, site, upstream), await startLadder()];
  const control = ladder.printed().match(/https:\S+#control=\w+/)[0];

  const board = await open(t, site, TRUSTING);
  await says(board, "#summary", "0 of 2");
  const ann = await open(t, linkOf(cwd, 0), TRUSTING);
  await enter(ann, bot("a"));
  await says(ann, "#fetch", `${site}/starters/`);
  // The page is told of changes only through its WebSocket.
  await says(board, "#standings", "Ann v1");

  const submit = (env) =>
    spawnSync(REFEREE, ["submit", "bot.py", "--to", linkOf(cwd, 1)], { cwd, encoding: "utf8", env: { ...process.env, ...env } });
  writeFileSync(`${cwd}/bot.py`, bot("b") + "#".repeat(2 ** 21));
  assert.match(submit({}).stderr, /certificate/);
  assert.ok(!existsSync(`${cwd}/ladder/uploads/2`));
  const trusting = { SSL_CERT_FILE: caddy.authority };
  assert.match(submit(trusting).stdout, /version 1 has passed its trial/);
  await says(board, "#standings", "Bo v1");
  await ann.locator("#lost-games a").first().click();
  await ann.locator(".review").waitFor();

  // Caddy answers by itself while the ladder is down.
  ladder.child.kill("SIGKILL");
  await once(ladder.child, "exit");
  await says(board, "#problem", "does not answer");
  assert.match(submit(trusting).stderr, /502 Bad Gateway, but not from a ladder/);
  await startLadder();
  const teacher = await open(t, control, TRUSTING);
  await teacher.fill("#new-deadline", "2020-01-01T12:00");
  await press(teacher, "Set the deadline");
  await press(teacher, "Go ahead");
  await says(board, "#final-standings", "Ann");
  await wasRefused(board, 502);

  assert.match(caddy.printed(), /"uri":"\/api\/ladder\/versions\?file=bot.py"/);
  for (const link of [control, linkOf(cwd, 0), linkOf(cwd, 1)]) {
    assert.ok(!caddy.printed().includes(link.split("=")[1]), "a secret is in Caddy's log");
  }
});

test("systemd accepts the example's unit", () => {
  const unit = `${folder()}/referee-ladder.service`;
  writeFileSync(unit, readFileSync(`${EXAMPLES}/referee-ladder.service`, "utf8").replace("/opt/referee/bin/referee", REFEREE));
  const { status, stderr, error } = spawnSync("systemd-analyze", ["verify", unit], { encoding: "utf8" });
  assert.equal(status, 0, stderr ?? String(error));
  // It only warns of a key or a value that it does not know.
  assert.doesNotMatch(stderr, /referee-ladder\.service/);
});
