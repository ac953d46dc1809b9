// Putting a picture together from the first of its game, and what each turn changed.

/** @import { Picture, PictureChange } from "./types.js" */

/**
 * @param {Picture} start
 * @param {PictureChange[]} changes One for each turn that has been taken.
 * @returns {Picture}
 */
export function pictureAfter(start, changes) {
  if (!changes.length) return start;
  const cells = [...start.cells];
  let { rows, columns } = start;
  for (const change of changes) {
    [rows, columns] = change.size ?? [rows, columns];
    cells.length = rows * columns;
    for (const [index, cell] of change.cells) cells[index] = cell;
  }
  const { bands = [], note, chance } = changes[changes.length - 1];
  return { ...start, rows, columns, cells, bands, note, chance };
}
