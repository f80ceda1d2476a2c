// A file as changes to a catalog.
import { parse } from "../errors.ts";
import type { Bytes } from "../table/text.ts";
import { MAX_BODY_BYTES } from "./api.ts";
import { createChecker } from "./entries.ts";
import { readJsonItems } from "./formats/json.ts";
import { type Change, type Changes, changeSchema, changesSchema, type Item } from "./item.ts";
import { CATALOG_LIMITS, PastLimit } from "./limits.ts";
import { JSON_FILE, readItems } from "./read-items.ts";

const TOO_MUCH = "This is too much for one update. Split it, or import the catalog.";

/** A table's columns `pinned`, `hidden` and `boost` steer an item, and are no attributes. */
function withSteering({ attributes = {}, ...item }: Item): unknown {
  const change: Record<string, unknown> = item;
  const others = { ...attributes };
  for (const [column, value] of Object.entries(attributes)) {
    const name = column.toLowerCase();
    if (!["pinned", "hidden", "boost"].includes(name)) continue;
    change[name] = name !== "boost" && (value === 0 || value === 1) ? value === 1 : value;
    delete others[column];
  }
  return Object.keys(others).length > 0 ? { ...change, attributes: others } : change;
}

/** `places` says where in the file each of the changed items is. */
export async function readChanges(fileName: string, bytes: Bytes): Promise<{ changes: Changes; places: string[] }> {
  const isJson = JSON_FILE.test(fileName);
  const changes: Changes = { items: [], remove: [] };
  const places: string[] = [];
  let size = JSON.stringify(changes).length;

  function counted<Part extends Change | string[]>(part: Part): Part {
    size += new TextEncoder().encode(JSON.stringify(part)).length + 1;
    if (size <= MAX_BODY_BYTES && changes.items.length < CATALOG_LIMITS.changesPerRequest) return part;
    throw new PastLimit({ field: fileName, message: TOO_MUCH });
  }
  function onRemove(remove: unknown): void {
    changes.remove = counted(parse(changesSchema, { remove }).remove);
  }

  const checker = createChecker((item) => {
    changes.items.push(counted(parse(changeSchema, isJson ? item : withSteering(item as Item))));
  });
  for await (const entry of isJson ? readJsonItems(bytes, onRemove) : readItems(fileName, bytes)) {
    places[changes.items.length] = entry.place;
    checker.check(entry);
  }
  checker.finish();
  return { changes, places };
}
