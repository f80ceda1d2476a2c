import { InputError } from "../errors.ts";
import { parseTable } from "../table/table.ts";
import { type Bytes, hasMoreLines, type Source } from "../table/text.ts";
import { dimensionsOf, type Entry } from "./entries.ts";
import { readColumns } from "./formats/columns.ts";
import { readJsonItems } from "./formats/json.ts";
import { readMatrix } from "./formats/npy.ts";
import { checkProductCount, isShopifyExport, readShopify } from "./formats/shopify.ts";
import { CATALOG_LIMITS, checkSize } from "./limits.ts";

const MATRIX = /\.npy(\.gz)?$/i;
export const JSON_FILE = /\.(jsonl?|ndjson)(\.gz)?$/i;
/** This many are within the limits, whatever their embeddings. */
const FEW_ITEMS = CATALOG_LIMITS.numbers / CATALOG_LIMITS.dimensions;

/** The items of a file, whose name tells its format. A bare matrix's ids are its row numbers, from 0. */
export async function* readItems(fileName: string, bytes: Bytes): AsyncGenerator<Entry> {
  if (MATRIX.test(fileName)) {
    let count = 0;
    for await (const embedding of readMatrix(bytes)) {
      const id = String(count++);
      yield { place: `row ${id}`, read: () => ({ id, embedding }) };
    }
  } else if (JSON_FILE.test(fileName)) {
    yield* readJsonItems(bytes);
  } else {
    const table = await parseTable(bytes);
    yield* isShopifyExport(table) ? readShopify(table) : readColumns(table);
  }
}

/** Counts the items of a long file, so that one past the limits is refused before they are checked and held. */
export async function checkFileSize(fileName: string, source: Source): Promise<void> {
  // A matrix tells its size in its header.
  if (MATRIX.test(fileName) || !(await hasMoreLines(source(), FEW_ITEMS))) return;
  const table = JSON_FILE.test(fileName) ? undefined : await parseTable(source());
  if (table && isShopifyExport(table)) return checkProductCount(table);
  let count = 0;
  let dimensions: number | undefined;
  for await (const entry of readItems(fileName, source())) {
    dimensions ??= dimensionsOf(entry);
    checkSize(++count, dimensions ?? 0);
  }
}

/** Gives the nth entry the nth row of a .npy matrix as its embedding. */
export async function* withEmbeddings(entries: AsyncIterable<Entry>, matrix: Bytes): AsyncGenerator<Entry> {
  const rows = readMatrix(matrix);
  const mismatch = (comparison: string) =>
    new InputError({
      field: "",
      message: `The matrix has ${comparison} rows than there are items. Give one for each.`,
    });
  for await (const { place, read } of entries) {
    const { value: embedding } = await rows.next();
    if (!embedding) throw mismatch("fewer");
    yield {
      place,
      read() {
        const item = read();
        return item && { ...item, embedding };
      },
    };
  }
  if (!(await rows.next()).done) throw mismatch("more");
}
