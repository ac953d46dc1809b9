// Completes or blocks a line of four, and otherwise plays near the edge, where discs are weakest.

import { createInterface } from "node:readline";

/** Whether a disc of `mark` on this cell would make four in a line. */
function makesFour(board, [row, column], mark) {
  const run = (down, right) => {
    let length = 0;
    while (board[row + (length + 1) * down]?.[column + (length + 1) * right] === mark) length += 1;
    return length;
  };
  const directions = [[0, 1], [1, 0], [1, 1], [1, -1]];
  return directions.some(([down, right]) => run(down, right) + run(-down, -right) >= 3);
}

console.log(JSON.stringify({ type: "hello", protocol: 1 }));
for await (const line of createInterface({ input: process.stdin })) {
  const { type, id, legal, board, seat } = JSON.parse(line);
  if (type !== "turn") continue;
  legal.sort((one, other) => Math.abs(other[1] - 3) - Math.abs(one[1] - 3));
  const ending = (mover) => legal.find((cell) => makesFour(board, cell, String(mover)));
  console.log(JSON.stringify({ type: "move", id, move: ending(seat) ?? ending(3 - seat) ?? legal[0] }));
}
