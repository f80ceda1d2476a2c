import { InputError } from "../errors.ts";
import { headerIndex, recordsAmong, withoutMargins } from "./margins.ts";
import { decimalMarkOf, readingsOf } from "./numbers.ts";
import { type Batch, type Row, recordsOf } from "./records.ts";
import { createSpellings } from "./spellings.ts";
import { type Bytes, badLine } from "./text.ts";
import { flagOf, isRounded } from "./words.ts";

export type { Row };

/** A CSV file as people save it: any common separator, a title above the header, empty rows, decimal commas. */
export interface Table {
  /** The header's cells. */
  readonly columns: readonly string[];
  /** The first rows, for telling what a column holds. `batches` gives them again. */
  readonly sample: readonly Row[];
  /** Every row under the header. They are read as they are asked for, once. */
  readonly batches: AsyncIterable<readonly Row[]>;
  /** On the names read so far that may be one name spelled in two ways. */
  readonly remarks: readonly string[];
  /** Goes through `batches`. */
  each(visit: (row: Row) => void): Promise<void>;
  /** The position of the first of these columns that exists. Case, spaces and punctuation do not count. */
  find(...names: string[]): number | undefined;
  /** As `find`, but a missing column is an error that lists those there are. */
  column(...names: string[]): number;
  /** A cell. Throws if the row has the wrong number of cells, since its values may then be in the wrong columns. */
  text(row: Row, column: number): string;
  /** As `id`, for a cell that must not be empty. Accents are composed, so that one name is one text. */
  name(row: Row, column: number): string;
  /** A cell as it is, but for the ".0" that a column of whole numbers may have gained. One that lost digits is an error. */
  id(row: Row, column: number): string;
  /** A cell as a finite number, or else an error that names the line and the column. */
  number(row: Row, column: number): number;
  /** As `number`, with TRUE for 1 and FALSE for 0. */
  amount(row: Row, column: number): number;
  /** As `number`, for a column of whole things, in which "9,000" can only be thousands. */
  count(row: Row, column: number): number;
  /** A cell that says true or false, in words or as 1 or 0. */
  flag(row: Row, column: number): boolean;
  isNumber(cell: string): boolean;
}

const MARK_SAMPLE_CELLS = 5000;
/** How pandas writes whole numbers once their column has a gap. */
const WHOLE_WITH_POINT = /^(\d+)[.,]00?$/;

const simplified = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || name;

export async function parseTable(bytes: Bytes): Promise<Table> {
  const records = recordsOf(bytes);
  const { separator, rows: first }: Batch = (await records.next()).value;
  if (first.length === 0) throw new InputError({ field: "", message: "The file is empty." });
  const [header, ...under] = first.slice(headerIndex(first));
  const columns = header.cells.slice(0, header.cells.findLastIndex(Boolean) + 1);
  const sample = recordsAmong(columns, under);
  const keys = columns.map(simplified);
  const mark = decimalMarkOf(sample.flatMap(({ cells }) => cells).slice(0, MARK_SAMPLE_CELLS));
  // Some programs leave out empty cells at the end of a row. One short row among full ones has lost a value.
  const mayBeShort = sample.filter(({ cells }) => !cells[columns.length - 1]).length > 1;

  function find(...names: string[]): number | undefined {
    for (const name of names) {
      const matches = keys.flatMap((key, position) => (key === simplified(name) ? [position] : []));
      const exact = matches.length > 1 ? matches.filter((position) => columns[position] === name) : matches;
      if (exact.length === 1) return exact[0];
      if (matches.length > 1) throw badLine(header.line, `More than one column is called "${name}". Rename one.`);
    }
    return undefined;
  }

  function text(row: Row, column: number): string {
    const { cells } = row;
    const tooLong = cells.length > columns.length && cells.slice(columns.length).some(Boolean);
    if (tooLong || (cells.length < columns.length && !mayBeShort)) {
      throw badLine(row.line, `The row has ${cells.length} cells, but the header has ${columns.length}.`);
    }
    return cells[column] ?? "";
  }

  function refuse(row: Row, column: number, problem: string): never {
    const cell = row.cells[column] ? JSON.stringify(row.cells[column].slice(0, 40)) : "The empty cell";
    throw badLine(row.line, `${cell} in column "${columns[column]}" ${problem}.`);
  }

  function readings(cell: string): number[] {
    // Where a comma parts the cells, a point is a decimal one unless the other numbers say otherwise.
    return readingsOf(cell, mark ?? (separator === "," && !cell.includes(",") ? "." : undefined));
  }

  function number(row: Row, column: number): number {
    const values = readings(text(row, column));
    if (values.length === 1 && Number.isFinite(values[0])) return values[0];
    return refuse(
      row,
      column,
      values.length > 1 ? `could be ${values.join(" or ")}. Write one of those` : "is not a number",
    );
  }

  const hasGainedPoints = columns.map((_, at) =>
    sample.every(({ cells }) => !cells[at] || WHOLE_WITH_POINT.test(cells[at])),
  );

  function id(row: Row, column: number): string {
    const cell = text(row, column);
    if (isRounded(cell)) refuse(row, column, "has lost digits in a spreadsheet. Save the column as text");
    return hasGainedPoints[column] ? cell.replace(WHOLE_WITH_POINT, "$1") : cell;
  }

  const { nameOf, remarks } = createSpellings();
  const batches = withoutMargins(columns, under, records);
  return {
    columns,
    sample,
    batches,
    remarks,
    find,
    text,
    id,
    number,
    isNumber: (cell) => readings(cell).length > 0,
    async each(visit) {
      for await (const rows of batches) for (const row of rows) visit(row);
    },
    column(...names) {
      const position = find(...names);
      if (position !== undefined) return position;
      const message = `No column is called "${names[0]}". The columns are: ${columns.slice(0, 30).join(", ")}.`;
      throw badLine(header.line, message);
    },
    name: (row, column) => nameOf(id(row, column) || refuse(row, column, "must be filled in"), row.line),
    amount: (row, column) => Number(flagOf(text(row, column)) ?? number(row, column)),
    count(row, column) {
      const values = readings(text(row, column));
      return values.length > 1 && values[0] > 0 ? Math.max(...values) : number(row, column);
    },
    flag(row, column) {
      const cell = text(row, column);
      const [value] = readings(cell);
      if (value === 0 || value === 1) return value === 1;
      return flagOf(cell) ?? refuse(row, column, "must be 1, 0, true or false");
    },
  };
}
