import { InputError } from "../errors.ts";
import type { Filter } from "../recommend/api.ts";
import { groupBy } from "../recommend/groups.ts";
import { detached } from "../table/text.ts";
import type { Attributes, AttributeValue } from "./item.ts";
import { CATALOG_LIMITS, PastLimit } from "./limits.ts";

/** The items that have each value of one attribute: those of `values[n]` are in `rows`, up to `ends[n]`. */
interface Postings {
  readonly values: readonly AttributeValue[];
  readonly ends: Uint32Array;
  readonly rows: Uint32Array;
}

export type AttributeIndex = ReadonlyMap<string, Postings>;

/** An item with this attribute set to false is sold out. It is shown only to a filter that names the attribute. */
export const IN_STOCK = "inStock";

/** Attributes are public, so a file's column becomes one only if its name is none of these. */
export const isForStaff = (name: string): boolean =>
  /(^|[^a-z])(costs?|cogs|margin|markup|profit|wholesale|supplier|internal|private)([^a-z]|$)/i.test(
    name.replace(/(?<=[a-z])(?=[A-Z])/g, " "),
  );

export function checkAttributeCount(count: number): void {
  if (count <= CATALOG_LIMITS.attributes) return;
  throw new PastLimit({ field: "attributes", message: `A catalog has at most ${CATALOG_LIMITS.attributes} of them.` });
}

/** One entry in `rows` and `rowCodes` for each value of each item. */
interface Column {
  readonly codes: Map<AttributeValue, number>;
  readonly rows: number[];
  readonly rowCodes: number[];
}

export function createAttributeIndexer() {
  const columns = new Map<string, Column>();
  return {
    add(row: number, attributes: Attributes = {}): void {
      for (const [name, values] of Object.entries(attributes)) {
        const column: Column = columns.get(name) ?? { codes: new Map(), rows: [], rowCodes: [] };
        checkAttributeCount(columns.set(name, column).size);
        for (const value of Array.isArray(values) ? values : [values]) {
          if (!column.codes.has(value)) column.codes.set(detached(value), column.codes.size);
          column.rows.push(row);
          column.rowCodes.push(column.codes.get(value) as number);
        }
      }
    },
    finish(): AttributeIndex {
      const postings = [...columns].map(([name, { codes, rows, rowCodes }]) => {
        const { ends, members } = groupBy(rows, rowCodes, codes.size);
        return [name, { values: [...codes.keys()], ends, rows: members }] as const;
      });
      return new Map(postings);
    },
  };
}

/** Values compare as text without case, so that "42" finds 42 and "Red" finds "red". */
const comparable = (value: AttributeValue): string => String(value).toLowerCase();

function testFor(wanted: Filter[string]): (value: AttributeValue) => boolean {
  if (typeof wanted === "object" && !Array.isArray(wanted)) {
    const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = wanted;
    return (value) => Number(value) >= min && Number(value) <= max;
  }
  const accepted = new Set([wanted].flat().map(comparable));
  return (value) => accepted.has(comparable(value));
}

/** Tells which items pass a filter: from the index, or from `edited` for those that have changed since it was built. */
export function matcherFor(
  filter: Filter,
  index: AttributeIndex,
  edited: ReadonlyMap<number, { readonly attributes?: Attributes }>,
  rowCount: number,
): (row: number) => boolean {
  function rowsWith(name: string, wanted: Filter[string]): Uint8Array {
    const test = testFor(wanted);
    const matches = new Uint8Array(rowCount);
    const { values, ends, rows } = index.get(name) ?? NO_POSTINGS;
    values.forEach((value, code) => {
      if (test(value)) for (let at = ends[code - 1] ?? 0; at < ends[code]; at++) matches[rows[at]] = 1;
    });
    for (const [row, { attributes }] of edited) matches[row] = Number([attributes?.[name] ?? []].flat().some(test));
    return matches;
  }
  const required = Object.entries(filter).map(([name, wanted]) => rowsWith(name, wanted));
  const soldOut = IN_STOCK in filter ? [] : rowsWith(IN_STOCK, false);
  return (row) => !soldOut[row] && required.every((matches) => matches[row]);
}

const NO_POSTINGS: Postings = { values: [], ends: new Uint32Array(), rows: new Uint32Array() };

export function checkFilter(filter: Filter, names: readonly string[]): void {
  const unknown = Object.keys(filter).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const message = `No item has this attribute. The catalog has: ${names.join(", ") || "none"}.`;
  throw new InputError({ field: `filter.${unknown}`, message });
}
