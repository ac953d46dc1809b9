// Fills the board from the middle outwards, and never looks at what its opponent is doing.

import { createInterface } from "node:readline";

console.log(JSON.stringify({ type: "hello", protocol: 1 }));
for await (const line of createInterface({ input: process.stdin })) {
  const { type, id, legal } = JSON.parse(line);
  if (type !== "turn") continue;
  const [move] = legal.sort((one, other) => Math.abs(one[1] - 3) - Math.abs(other[1] - 3));
  console.log(JSON.stringify({ type: "move", id, move }));
}
