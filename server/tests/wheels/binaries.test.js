// Whether each wheel's program needs no more of a laptop than the wheel's name says.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { output, unpack } from "./wheels.js";

const all = (pattern, text) => [...text.matchAll(pattern)].map((found) => found[1]);

test("every wheel asks for the Python that function bots need", () => {
  for (const tag of ["manylinux", "win_amd64", "macosx"]) assert.match(unpack(tag).metadata, /^Requires-Python: >=3\.9$/m);
});

test("the Linux program needs only glibc 2.17", () => {
  const { name, program } = unpack("manylinux");
  assert.match(name, /-py3-none-.*manylinux2014_x86_64/);
  const headers = output("objdump", "-p", program);
  const versions = all(/GLIBC_2\.(\d+)/g, headers);
  assert.ok(versions.length > 0 && Math.max(...versions) <= 17, String(versions));
  for (const library of all(/NEEDED +(\S+)/g, headers)) assert.match(library, /^(lib(c|m|dl|pthread|util|rt)\.so|ld-linux)/);
});

test("the Windows program needs only libraries that Windows 10 has", () => {
  const libraries = all(/DLL Name: (\S+)\.dll/gi, output("objdump", "-p", unpack("win_amd64").program));
  assert.ok(libraries.length > 0);
  const ofWindows = /^(api-ms-win-.*|advapi32|bcrypt(primitives)?|combase|crypt32|iphlpapi|kernel32|ntdll|ole(aut)?32|psapi|shell32|user32|userenv|ws2_32)$/i;
  for (const library of libraries) assert.match(library, ofWindows);
});

// The numbers by which a Mach-O file names processors, and its load commands.
const [INTEL, ARM] = [0x1000007, 0x100000c];
const [LOAD_DYLIB, CODE_SIGNATURE, VERSION_MIN, BUILD_VERSION] = [0xc, 0x1d, 0x24, 0x32];

/** The program for each processor in a universal Mach-O file. */
function programsIn(file) {
  assert.equal(file.readUInt32BE(0), 0xcafebabe);
  const entry = (_, index) => {
    const [processor, , offset, size] = [0, 4, 8, 12].map((field) => file.readUInt32BE(8 + 20 * index + field));
    return [processor, file.subarray(offset, offset + size)];
  };
  return new Map(Array.from({ length: file.readUInt32BE(4) }, entry));
}

/** The bytes of each load command of a Mach-O `program` that is of this `kind`. */
function loadCommands(program, kind) {
  const commands = [];
  for (let at = 32, left = program.readUInt32LE(16); left > 0; left--) {
    const command = program.subarray(at, at + program.readUInt32LE(at + 4));
    if (command.readUInt32LE(0) === kind) commands.push(command);
    at += command.length;
  }
  return commands;
}

test("the macOS program is for both processors, and needs only the macOS that the name says", () => {
  const { name, program } = unpack("macosx");
  const programs = programsIn(readFileSync(program));
  assert.deepEqual([...programs.keys()].sort(), [INTEL, ARM]);
  for (const [processor, tag] of [[INTEL, "x86_64"], [ARM, "arm64"]]) {
    const one = programs.get(processor);
    const needed = loadCommands(one, BUILD_VERSION)[0]?.readUInt32LE(12) ?? loadCommands(one, VERSION_MIN)[0].readUInt32LE(8);
    assert.match(name, new RegExp(`macosx_${needed >> 16}_${(needed >> 8) & 0xff}_${tag}`));
    for (const library of loadCommands(one, LOAD_DYLIB)) {
      assert.match(library.toString("latin1", library.readUInt32LE(8)), /^\/usr\/lib\/lib(System|iconv|charset)\./);
    }
  }
});

test("the program for Apple silicon is signed, or macOS would kill it as it starts", () => {
  const program = programsIn(readFileSync(unpack("macosx").program)).get(ARM);
  const signedBytes = loadCommands(program, CODE_SIGNATURE)[0].readUInt32LE(8);
  // The signature's first part is its code directory, which has a hash of each page before it.
  const directory = program.subarray(signedBytes + program.readUInt32BE(signedBytes + 16));
  const [magic, , , flags, hashes, , , pages, limit] = Array.from({ length: 9 }, (_, at) => directory.readUInt32BE(4 * at));
  const [AD_HOC, pageSize] = [2, 2 ** directory[39]];
  assert.deepEqual([magic, flags & AD_HOC, limit, pages], [0xfade0c02, AD_HOC, signedBytes, Math.ceil(limit / pageSize)]);
  for (let page = 0; page < pages; page++) {
    const bytes = program.subarray(page * pageSize, Math.min((page + 1) * pageSize, limit));
    assert.deepEqual(createHash("sha256").update(bytes).digest(), directory.subarray(hashes + 32 * page).subarray(0, 32));
  }
});
