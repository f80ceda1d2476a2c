// What people leave around and among a table's rows: a title, repeats of the header, and a row of totals.
import { type Batch, commonWidth, type Row } from "./records.ts";

const filled = ({ cells }: Row): number => cells.filter(Boolean).length;

/** Headings that each span several columns leave gaps, which the real header under them fills. */
function spansColumns(row: Row, next: Row | undefined): boolean {
  const hasGaps = row.cells.findLastIndex(Boolean) - row.cells.findIndex(Boolean) >= filled(row);
  return hasGaps && Boolean(next?.cells.every((cell) => /\p{L}/u.test(cell)));
}

/** A title or a note above the header has fewer cells than the table, or mostly empty ones. */
export function headerIndex(rows: readonly Row[]): number {
  const { width } = commonWidth(rows.map(({ cells }) => cells));
  const fullest = Math.min(width, Math.max(...rows.slice(0, 100).map(filled)));
  const isHeader = (row: Row) => filled(row) > fullest / 2 && !/^(# |sep=)/.test(row.cells[0]);
  // The header may lack the empty cell that a separator at the end of each row makes.
  const trailing = rows.every(({ cells }) => !cells[width - 1]) ? 1 : 0;
  const index = rows.findIndex(
    (row, at) => row.cells.length >= width - trailing && isHeader(row) && !spansColumns(row, rows[at + 1]),
  );
  return Math.max(0, index);
}

/** Files that were joined end to end repeat their header. */
const isRepeat = ({ cells }: Row, columns: readonly string[]): boolean =>
  cells[0] === columns[0] && columns.length > 1 && columns.every((name, column) => cells[column] === name);

/** A spreadsheet's closing row of sums leaves the text columns empty. */
const isTotal = ({ cells: [label, ...sums] }: Row): boolean =>
  /^(grand )?totals?:?$/i.test(label) && (sums.includes("") || !sums.some((cell) => /\p{L}/u.test(cell)));

const withoutRepeats = (columns: readonly string[], rows: readonly Row[]): Row[] =>
  rows.filter((row) => !isRepeat(row, columns));

/** The records among rows that may be the table's last. */
export function recordsAmong(columns: readonly string[], rows: readonly Row[]): Row[] {
  return withoutRepeats(columns, rows).filter((row, index, { length }) => index < length - 1 || !isTotal(row));
}

/** The records among all the rows under the header. */
export async function* withoutMargins(
  columns: readonly string[],
  first: readonly Row[],
  later: AsyncIterable<Batch>,
): AsyncGenerator<readonly Row[]> {
  let held = first;
  for await (const { rows } of later) {
    if (rows.length === 0) continue;
    yield withoutRepeats(columns, held);
    held = rows;
  }
  yield recordsAmong(columns, held);
}
