// Shopify's product export: a row for each variant and each further image, tied together by a handle.
import { decodeHTML } from "entities/decode";
import { InputError } from "../../errors.ts";
import { entryOf } from "../../maps.ts";
import type { Row, Table } from "../../table/table.ts";
import { detached } from "../../table/text.ts";
import { flagOf } from "../../table/words.ts";
import { IN_STOCK } from "../attributes.ts";
import type { Entry } from "../entries.ts";
import type { Attributes } from "../item.ts";
import { checkSize } from "../limits.ts";
import { DESCRIPTION_CHARACTERS } from "../text-embedding.ts";
import { listOf } from "./columns.ts";

/** Each column's older name, then its newer. Costs, barcodes and the like are left out, since attributes are public. */
const COLUMNS = {
  handle: ["Handle", "URL handle"],
  title: ["Title"],
  body: ["Body (HTML)", "Description"],
  vendor: ["Vendor"],
  category: ["Product Category"],
  type: ["Type"],
  tags: ["Tags"],
  published: ["Published", "Published on online store"],
  status: ["Status"],
  price: ["Variant Price", "Price"],
  tracker: ["Variant Inventory Tracker", "Inventory tracker"],
  quantity: ["Variant Inventory Qty", "Inventory quantity"],
  oversell: ["Variant Inventory Policy", "Continue selling when out of stock"],
  image: ["Image Src", "Product image URL"],
  variantImage: ["Variant Image", "Variant image URL"],
  option1Name: ["Option1 Name"],
  option1Value: ["Option1 Value"],
  option2Name: ["Option2 Name"],
  option2Value: ["Option2 Value"],
  option3Name: ["Option3 Name"],
  option3Value: ["Option3 Value"],
};
type Columns = Record<keyof typeof COLUMNS, number | undefined>;

export function isShopifyExport(table: Table): boolean {
  return (
    table.find(...COLUMNS.handle) !== undefined &&
    table.find("Option1 Name", "Variant Price", "Body (HTML)", "URL handle") !== undefined
  );
}

/** Refuses too many products without holding any. Each has a title on the first of its rows. */
export function checkProductCount(table: Table): Promise<void> {
  const [handle, title] = [table.column(...COLUMNS.handle), table.column(...COLUMNS.title)];
  let count = 0;
  let previous = "";
  return table.each(({ cells }) => {
    if (cells[title] && cells[handle] !== previous) checkSize(++count, 0);
    previous = cells[handle];
  });
}

function plainText(html: string): string {
  const text = html.replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, " ");
  return decodeHTML(text).replace(/\s+/g, " ").trim().slice(0, DESCRIPTION_CHARACTERS);
}

/** Undefined for a product that the shop does not show: a draft, or one that is archived or unpublished. */
function productOf(table: Table, columns: Columns, rows: readonly Row[]): unknown {
  const cell = (row: Row, name: keyof Columns) => (columns[name] === undefined ? "" : table.text(row, columns[name]));
  const values = (name: keyof Columns, among = rows) =>
    [...new Set(among.map((row) => cell(row, name)))].filter(Boolean);
  const first = (name: keyof Columns): string | undefined => values(name)[0];
  const [id, title] = [first("handle"), first("title")];
  if (flagOf(first("published") ?? "") === false || (first("status") ?? "active").toLowerCase() !== "active")
    return undefined;
  if (id && !title) throw new InputError({ field: "Title", message: `No row of "${id}" has one.` });

  const isAvailable = (row: Row) =>
    !cell(row, "quantity") ||
    (columns.tracker !== undefined && !cell(row, "tracker")) ||
    (flagOf(cell(row, "oversell")) ?? cell(row, "oversell").toLowerCase() === "continue") ||
    table.count(row, columns.quantity as number) > 0;
  const variants = rows.filter((row) => cell(row, "price") || cell(row, "option1Value") || cell(row, "quantity"));
  const available = variants.filter(isAvailable);
  // A filter by size should find the sizes that can be bought.
  const offered = available.length > 0 ? available : variants;
  const prices = offered.filter((row) => cell(row, "price")).map((row) => table.number(row, columns.price as number));

  const attributes: Attributes = { [IN_STOCK]: available.length > 0 || variants.length === 0 };
  for (const option of [1, 2, 3] as const) {
    const name = first(`option${option}Name`)?.toLowerCase();
    if (name && name !== "title") attributes[name] = values(`option${option}Value`, offered);
  }
  for (const name of ["vendor", "type", "category"] as const)
    for (const value of values(name).slice(0, 1)) attributes[name] = value;
  for (const tags of values("tags").slice(0, 1)) attributes.tags = listOf(tags, ",");
  if (prices.length > 0) attributes.price = Math.min(...prices);
  const image = first("image") ?? first("variantImage");
  return {
    id: id ?? "",
    title,
    description: first("body") ?? "",
    image,
    url: `/products/${id}`,
    attributes,
  };
}

/** A row as one short text, without the cells that nothing reads. It takes a fraction of the memory. */
function packerOf(table: Table, columns: Columns): (row: Row) => string {
  const unread = table.columns.map((_, column) => !Object.values(columns).includes(column));
  const kept = (cell: string, column: number) =>
    unread[column] ? "" : column === columns.body ? plainText(cell) : cell;
  return ({ line, cells }) => JSON.stringify({ line, cells: cells.map(kept) });
}

/** One item for each product. A sorted export has a product's rows apart, so all are read before any is given. */
export async function* readShopify(table: Table): AsyncGenerator<Entry> {
  const columns = Object.fromEntries(
    Object.entries(COLUMNS).map(([key, names]) => [key, table.find(...names)]),
  ) as Columns;
  const handle = table.column(...COLUMNS.handle);
  const products = new Map<string, string[]>();
  const pack = packerOf(table, columns);
  await table.each((row) => {
    entryOf(products, detached(row.cells[handle] || ` ${row.line}`), () => []).push(pack(row));
    checkSize(products.size, 0);
  });
  for (const packed of products.values()) {
    const rows = packed.map((text): Row => JSON.parse(text));
    yield { place: `line ${rows[0].line}`, read: () => productOf(table, columns, rows) };
  }
}
