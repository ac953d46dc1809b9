// What differs between the shapes of board: the names of their cells, and where the cells are.

/** @import { Picture, Place, Shape } from "./types.js" */

/** The distance between two rows of hexagons, in widths of a hexagon. */
const HEX_ROW_HEIGHT = Math.sqrt(3) / 2;

/**
 * The name of a shape in the style sheets. The JSON calls a board of two-sided discs `cloth`.
 * @param {Shape} shape
 */
export const styleName = (shape) => (shape === "cloth" ? "discs" : shape);

/**
 * `a` to `z`, and then `aa`, as in a spreadsheet.
 * @param {number} column
 * @returns {string}
 */
function letters(column) {
  const last = String.fromCharCode("a".charCodeAt(0) + (column % 26));
  return column < 26 ? last : letters(Math.floor(column / 26) - 1) + last;
}

/**
 * What is written beside a cell's row and its column.
 * @param {Shape} shape
 * @param {Place} place
 */
export function coordinates(shape, [row, column]) {
  if (shape === "grid") return { rowName: String(row), columnName: String(column) };
  const columnName = shape === "rack" ? String(column + 1) : letters(column);
  return { rowName: String(row + 1), columnName };
}

/**
 * The name of the cell at `index` in the picture's `cells`. Cells of piles have none.
 * @param {Picture} picture
 * @param {number} index
 */
export function cellName({ shape, rows, columns }, index) {
  const row = Math.floor(index / columns);
  const { rowName, columnName } = coordinates(shape, [row, index % columns]);
  if (shape === "piles") return "";
  if (shape === "rack") return `column ${columnName}, height ${rows - row}`;
  return shape === "grid" ? `${rowName},${columnName}` : columnName + rowName;
}

/**
 * What to call the move that one click on a cell makes. It can start a sentence.
 * @param {Picture} picture
 * @param {number} index
 */
export function clickName(picture, index) {
  if (picture.shape === "rack") return `Column ${(index % picture.columns) + 1}`;
  return picture.shape === "piles" ? "That move" : `Cell ${cellName(picture, index)}`;
}

/**
 * A board's width and height, and the centre of each cell, all in widths of a cell.
 * @param {Picture} picture
 */
export function geometry({ shape, rows, columns }) {
  const [rowShift, rowHeight] = shape === "hex" ? [0.5, HEX_ROW_HEIGHT] : [0, 1];
  return {
    width: columns + (rows - 1) * rowShift,
    height: rows * rowHeight,
    /** @param {Place} place */
    centre: ([row, column]) => [column + row * rowShift + 0.5, (row + 0.5) * rowHeight],
  };
}
