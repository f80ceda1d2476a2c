// Items or changes as JSON Lines, or as one JSON list.
import { InputError } from "../../errors.ts";
import { jsonIn, jsonOn } from "../../table/json.ts";
import { type Bytes, type Line, linesOf } from "../../table/text.ts";
import { isForStaff } from "../attributes.ts";
import { type Entry, entriesOf } from "../entries.ts";
import { changeSchema, itemSchema } from "../item.ts";

type OnRemove = (ids: unknown) => void;

const MAX_LIST_MEGABYTES = 16;
/** Bare, or in an object as the API takes it. */
const START_OF_LIST = /^(\[|\{$|\{\s*"(items|remove)"\s*:\s*\[)/;

function isObject(json: unknown): json is Record<string, unknown> {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

function itemOf(json: unknown, isChange: boolean): unknown {
  // The item's schema says what is wrong with any other shape.
  if (!isObject(json) || !isObject(json.attributes ?? {})) return json;
  const { id, attributes, ...members } = json;
  const fields = (isChange ? changeSchema : itemSchema).shape;
  const item: Record<string, unknown> = { id: typeof id === "number" ? idOfNumber(id) : id };
  const others: Record<string, unknown> = {};
  // Exports write null for what is missing, and often put attributes beside the title.
  for (const [name, value] of Object.entries(members))
    if (value !== null && !isForStaff(name)) (Object.hasOwn(fields, name) ? item : others)[name] = value;
  for (const [name, value] of Object.entries(attributes ?? {})) if (value !== null || isChange) others[name] = value;
  return Object.keys(others).length > 0 ? { ...item, attributes: others } : item;
}

function idOfNumber(id: number): string {
  if (Number.isSafeInteger(id)) return String(id);
  throw new InputError({ field: "id", message: "Write it in quotes, since JSON does not keep such a number exactly." });
}

/** A list is held whole, so a large catalog must come as JSON Lines. */
async function readList(first: readonly Line[], later: AsyncIterable<readonly Line[]>) {
  async function* pieces(): AsyncGenerator<string> {
    const joined = (lines: readonly Line[]): string => lines.map(({ text }) => `${text}\n`).join("");
    yield joined(first);
    for await (const lines of later) yield joined(lines);
  }
  const json = await jsonIn(pieces(), MAX_LIST_MEGABYTES);
  const { remove, items = remove && [] } = isObject(json) ? json : { remove: undefined, items: json };
  if (Array.isArray(items)) return { items, remove };
  throw new InputError({ field: "", message: "Give a list of items, or one on each line." });
}

/** With `onRemove`, they are changes as the API takes them: they may steer items, and remove items or attributes. */
export async function* readJsonItems(bytes: Bytes, onRemove?: OnRemove): AsyncGenerator<Entry> {
  const isChange = onRemove !== undefined;
  const batches = linesOf(bytes);
  let isList: boolean | undefined;
  for await (const lines of batches) {
    isList ??= lines[0] && START_OF_LIST.test(lines[0].text);
    if (isList) {
      const { items, remove } = await readList(lines, batches);
      onRemove?.(remove);
      for (const { place, read } of entriesOf(items)) yield { place, read: () => itemOf(read(), isChange) };
    } else {
      for (const each of lines) yield { place: `line ${each.line}`, read: () => itemOf(jsonOn(each), isChange) };
    }
  }
}
