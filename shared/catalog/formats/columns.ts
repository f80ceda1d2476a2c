// A plain table of items: one row each, with columns known by their names.
import { InputError } from "../../errors.ts";
import { entryOf } from "../../maps.ts";
import type { Row, Table } from "../../table/table.ts";
import { flagOf, isMissing } from "../../table/words.ts";
import { IN_STOCK, isForStaff } from "../attributes.ts";
import type { Entry } from "../entries.ts";
import type { Attributes, AttributeValue } from "../item.ts";

const TEXT_COLUMNS = {
  title: ["title", "name", "product name", "product title"],
  description: ["description"],
  image: ["image", "image url", "image link", "image src"],
  url: ["url", "link", "product url"],
};
const STOCK_WORDS = new Map(Object.entries({ y: true, n: false, "in stock": true, "out of stock": false }));
const EMBEDDING_PREFIX = /^(|[defvx]|pca?|dim|emb|embedding|vec|vector|feature)[\s_.-]*$/i;
/** This many numbered columns of numbers are an embedding whatever they are called. */
const UNMISTAKABLE_RUN = 8;

export function listOf(cell: string, separator: string): string[] {
  return cell
    .split(separator)
    .map((each) => each.trim())
    .filter(Boolean);
}

/** Whether most of the first cells of some columns pass a test. */
function mostly({ sample }: Table, columns: readonly number[], test: (cell: string) => boolean): boolean {
  const cells = sample.flatMap(({ cells }) => columns.map((column) => cells[column])).filter(Boolean);
  return cells.filter(test).length > cells.length / 2;
}

/** The longest family of columns like pc1, pc2, …, in the order of their numbers. Years and sizes start later. */
function numberedColumns(table: Table): number[] {
  const families = new Map<string, { column: number; number: number }[]>();
  table.columns.forEach((name, column) => {
    const [, prefix, number] = name.match(/^(\D*)(\d+)$/) ?? [];
    if (!number) return;
    const key = prefix.toLowerCase();
    entryOf(families, key, () => []).push({ column, number: Number(number) });
  });
  const [longest = []] = [...families]
    .filter(([prefix, family]) => family.length >= (EMBEDDING_PREFIX.test(prefix) ? 2 : UNMISTAKABLE_RUN))
    .map(([, family]) => family.sort((a, b) => a.number - b.number))
    .filter(([first]) => first.number <= 1)
    .map((family) => family.map(({ column }) => column))
    .filter((columns) => mostly(table, columns, table.isNumber))
    .sort((a, b) => b.length - a.length);
  return longest;
}

/** As JSON, Python and NumPy print a list. */
function vectorIn(cell: string): number[] {
  return cell
    .replace(/\s+/g, " ")
    .replace(/^[[({] ?|,? ?[\])}]$/g, "")
    .split(/ ?[,;] ?| /)
    .map((number) => (number ? Number(number) : Number.NaN));
}

function stockIn(table: Table, row: Row, column: number): boolean {
  const cell = table.text(row, column);
  const inStock = table.isNumber(cell)
    ? table.count(row, column) > 0
    : (flagOf(cell) ?? STOCK_WORDS.get(cell.toLowerCase().replaceAll("_", " ")));
  if (inStock !== undefined) return inStock;
  throw new InputError({ field: table.columns[column], message: `"${cell}" must be true, false or a quantity.` });
}

type AttributeReader = (row: Row, cell: string) => AttributeValue | AttributeValue[] | undefined;

function attributeReader(table: Table, column: number): AttributeReader {
  if (column === table.find("tags")) return (_, cell) => listOf(cell, ",");
  // Codes such as 007 stay text, as do the words among numbers in a column of sizes.
  const isQuantity = (cell: string) => table.isNumber(cell) && !/^0\d|^\d{16}/.test(cell);
  if (mostly(table, [column], isQuantity)) {
    return (row, cell) => (isQuantity(cell) ? table.number(row, column) : isMissing(cell) ? undefined : cell);
  }
  // "Faux" among materials is no flag.
  if (mostly(table, [column], (cell) => flagOf(cell) !== undefined)) return (_, cell) => flagOf(cell) ?? cell;
  return (_, cell) => cell;
}

export async function* readColumns(table: Table): AsyncGenerator<Entry> {
  const id = table.column("id", "item id", "product id", "handle", "sku");
  const texts = Object.entries(TEXT_COLUMNS).map(([field, names]) => [field, table.find(...names)] as const);
  const popularity = table.find("popularity");
  const stock = table.find("in stock", "available", "availability");
  const vector = table.find("embedding", "embeddings", "vector");
  const numbered = vector === undefined ? numberedColumns(table) : [];
  const taken = new Set([id, popularity, stock, vector, ...numbered, ...texts.map(([, column]) => column)]);
  const others = table.columns.flatMap((name, column) =>
    name && !taken.has(column) && !isForStaff(name) ? [{ name, column, read: attributeReader(table, column) }] : [],
  );

  function itemIn(row: Row): unknown {
    const has = (column: number | undefined): column is number =>
      column !== undefined && table.text(row, column) !== "";
    const item: Record<string, unknown> = { id: table.id(row, id) };
    const attributes: Attributes = {};
    for (const [field, column] of texts) if (has(column)) item[field] = row.cells[column];
    for (const { name, column, read } of others) {
      const value = has(column) ? read(row, row.cells[column]) : undefined;
      if (value !== undefined) attributes[name] = value;
    }
    if (has(stock)) attributes[IN_STOCK] = stockIn(table, row, stock);
    if (has(popularity)) item.popularity = table.count(row, popularity);
    if (has(vector)) item.embedding = vectorIn(row.cells[vector]);
    if (numbered.length > 0) item.embedding = numbered.map((column) => table.number(row, column));
    return Object.keys(attributes).length > 0 ? { ...item, attributes } : item;
  }

  for await (const rows of table.batches) {
    for (const row of rows) yield { place: `line ${row.line}`, read: () => itemIn(row) };
  }
}
