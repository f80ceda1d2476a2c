// What has changed since an import. Edits are small, so they reach every instance without a new snapshot.
import { InputError } from "../errors.ts";
import { checkAttributeCount } from "./attributes.ts";
import { detailsToKeep } from "./builder.ts";
import { type Details, detailsAt, packedSize } from "./details.ts";
import { createChecker, entriesOf } from "./entries.ts";
import { checkEmbedding, inFrame } from "./frame.ts";
import type { Attributes, Change, Changes } from "./item.ts";
import { CATALOG_LIMITS, checkDetailBytes, checkSize } from "./limits.ts";
import { rowsById, type Snapshot } from "./snapshot.ts";
import { checkEmbeddable, embedText } from "./text-embedding.ts";

/** An item's whole new state, so that laying it on a snapshot that already has it does no harm. */
export interface EditedItem {
  readonly details: Details;
  readonly popularity: number;
  /** In the snapshot's frame. Absent when the snapshot's vector still holds. */
  readonly vector?: Float32Array;
}

export type Steering = Pick<Change, "pinned" | "hidden" | "boost">;

export interface Edits {
  /** Null for an item that is removed. */
  readonly items: ReadonlyMap<string, EditedItem | null>;
  /** A merchandiser's choices. They outlast imports. */
  readonly steering: ReadonlyMap<string, Steering>;
}

export const NO_EDITS: Edits = { items: new Map(), steering: new Map() };

function currentItem(snapshot: Snapshot, items: Edits["items"], id: string): EditedItem | undefined {
  if (items.has(id)) return items.get(id) ?? undefined;
  const row = rowsById(snapshot).get(id);
  if (row === undefined) return undefined;
  return { details: detailsAt(snapshot.details, row), popularity: snapshot.popularity[row] };
}

function changedItem(
  { frame, vocabulary }: Snapshot,
  before: EditedItem | undefined,
  {
    embedding,
    popularity = before?.popularity ?? Number.NaN,
    attributes,
    ...texts
  }: Omit<Change, "id" | keyof Steering>,
): EditedItem {
  const merged = Object.entries({ ...before?.details.attributes, ...attributes }).filter(([, value]) => value !== null);
  const details = detailsToKeep(
    {
      ...before?.details,
      ...texts,
      attributes: merged.length > 0 ? (Object.fromEntries(merged) as Attributes) : undefined,
    },
    vocabulary !== undefined,
  );
  if (embedding) checkEmbedding(embedding, vocabulary ? undefined : frame.centre.length);
  const isReworded = vocabulary && (!before || "title" in texts || "description" in texts);
  if (isReworded) checkEmbeddable(details);
  const fresh = isReworded ? embedText(details, vocabulary) : embedding;
  return { details, popularity, vector: fresh ? Float32Array.from(inFrame(frame, fresh)) : before?.vector };
}

function steer(steering: Map<string, Steering>, id: string, change: Steering): void {
  const { pinned = false, hidden = false, boost = 1 } = { ...steering.get(id), ...change };
  if (pinned || hidden || boost !== 1) steering.set(id, { pinned, hidden, boost });
  else steering.delete(id);
}

export function itemCount(snapshot: Snapshot, { items }: Edits): number {
  const rows = rowsById(snapshot);
  return [...items].reduce((count, [id, item]) => count + Number(item !== null) - Number(rows.has(id)), rows.size);
}

export function attributeNames(snapshot: Snapshot, { items }: Edits): string[] {
  const edited = [...items.values()].flatMap((item) => Object.keys(item?.details.attributes ?? {}));
  return [...new Set([...snapshot.attributes.keys(), ...edited])];
}

/** What the details will take once the edits are folded in. */
function detailBytes(snapshot: Snapshot, { items }: Edits): number {
  const { bytes, ends } = snapshot.details;
  let count = bytes.length;
  for (const [id, item] of items) {
    const row = rowsById(snapshot).get(id);
    if (row !== undefined) count -= ends[row] - (ends[row - 1] ?? 0);
    if (item) count += packedSize(item.details);
  }
  return count;
}

function checkLimits(snapshot: Snapshot, edits: Edits): void {
  const count = itemCount(snapshot, edits);
  if (count === 0) throw new InputError({ field: "remove", message: "Keep one item at least, or delete the catalog." });
  checkSize(count, snapshot.space.dimensions);
  checkDetailBytes(detailBytes(snapshot, edits));
  checkAttributeCount(attributeNames(snapshot, edits).length);
  const { pins, steeredItems } = CATALOG_LIMITS;
  if (edits.steering.size > steeredItems || [...edits.steering.values()].filter(({ pinned }) => pinned).length > pins) {
    throw new InputError({ field: "items", message: `Pin at most ${pins} items, and steer at most ${steeredItems}.` });
  }
}

/** Makes all of the changes, or else throws an `InputError` that names each bad one. Repeating them is harmless. */
export function applyChanges(snapshot: Snapshot, edits: Edits, changes: Changes): Edits {
  const items = new Map(edits.items);
  const steering = new Map(edits.steering);
  for (const id of changes.remove) {
    if (currentItem(snapshot, items, id)) items.set(id, null);
    steering.delete(id);
  }
  const checker = createChecker((change: Change) => {
    const { id, pinned, hidden, boost, ...content } = withoutUndefined(change);
    const before = currentItem(snapshot, items, id);
    const needed = snapshot.vocabulary ? "title" : "embedding";
    if (!before && !content[needed]) {
      throw new InputError({ field: "id", message: `There is no item "${id}". To add it, give its ${needed}.` });
    }
    if (Object.keys(content).length > 0) items.set(id, changedItem(snapshot, before, content));
    steer(steering, id, withoutUndefined({ pinned, hidden, boost }));
  });
  for (const entry of entriesOf(changes.items)) checker.check(entry);
  checker.finish();
  checkLimits(snapshot, { items, steering });
  return { items, steering };
}

function withoutUndefined<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as Value;
}
