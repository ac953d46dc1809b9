// Two machines on one cable, as network namespaces. Making them needs root.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { folder } from "../support.js";

export const TEACHER_IP = "10.9.0.1";
const STUDENTS_IP = "10.9.0.2";

const ip = (words) => execFileSync("ip", words.split(" "));

/**
 * Makes the teacher's machine and the students', for test `t`. Each is a function that gives the
 * path of a program which runs the given one there. `setCable` takes "up" or "down".
 */
export function classroom(t) {
  const [teacher, students] = ["teacher", "students"].map((who) => `referee-${who}-${process.pid}`);
  for (const name of [teacher, students]) {
    ip(`netns add ${name}`);
    t.after(() => ip(`netns delete ${name}`));
  }
  ip(`link add cable netns ${teacher} type veth peer name cable netns ${students}`);
  for (const [name, address] of [[teacher, TEACHER_IP], [students, STUDENTS_IP]]) {
    // An automatic IPv6 address would appear a second or two from now. Chromium takes that for a
    // change of network, and drops whatever it is loading.
    ip(`-n ${name} link set cable addrgenmode none`);
    ip(`-n ${name} address add ${address}/24 dev cable`);
    for (const device of ["lo", "cable"]) ip(`-n ${name} link set ${device} up`);
  }
  const machine = (name) => {
    const programs = folder();
    return (program) => {
      const path = join(programs, basename(program));
      writeFileSync(path, `#!/bin/sh\nexec ip netns exec ${name} '${program}' "$@"\n`, { mode: 0o755 });
      return path;
    };
  };
  // The teacher's end goes down, so that the students' machine is told nothing.
  const setCable = (state) => ip(`-n ${teacher} link set cable ${state}`);
  return { onTeachers: machine(teacher), onStudents: machine(students), setCable };
}
