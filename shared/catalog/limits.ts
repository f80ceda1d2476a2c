import { InputError } from "../errors.ts";

export const CATALOG_LIMITS = {
  items: 1_000_000,
  dimensions: 1536,
  numbers: 256_000_000,
  /** Titles, addresses, attributes and what is kept of descriptions, of all items together, as JSON. */
  detailBytes: 256 * 2 ** 20,
  attributes: 100,
  pageSize: 100,
  /** A search forgets its oldest pages once it has shown more items than this. */
  rememberedItems: 600,
  pins: 100,
  changesPerRequest: 10_000,
  /** Items that are hidden, boosted or pinned. */
  steeredItems: 50_000,
} as const;

/** A fault of the whole catalog, which every later row would repeat. */
export class PastLimit extends InputError {}

export function checkDetailBytes(count: number): void {
  if (count <= CATALOG_LIMITS.detailBytes) return;
  const message = `Titles, descriptions, addresses and attributes pass ${CATALOG_LIMITS.detailBytes / 2 ** 20} MB. Leave some out.`;
  throw new PastLimit({ field: "", message });
}

export function checkSize(items: number, dimensions: number): void {
  for (const [what, count] of [
    ["dimensions", dimensions],
    ["items", items],
    ["numbers", items * dimensions],
  ] as const) {
    if (count <= CATALOG_LIMITS[what]) continue;
    throw new PastLimit({
      field: "",
      message: `A catalog has at most ${CATALOG_LIMITS[what].toLocaleString("en")} ${what}.`,
    });
  }
}
