// Reading the log in bounded pages, from a cursor that can be stored.
import pMap from "p-map";
import type { AnyDecision, LogRecord } from "../../shared/log/record.ts";
import { CONCURRENCY } from "./batches.ts";
import type { Head } from "./heads.ts";
import { type Item, sortable } from "./item.ts";
import { addressOf, rowKey, rowTime, shardKey } from "./log-address.ts";
import { closingsKey } from "./log-writer.ts";
import type { Store } from "./store.ts";

export interface Cursor {
  /** All earlier epochs have been read. */
  readonly epoch: number;
  /** The shards of this epoch still to read, each with its last row read. Absent until the epoch is begun. */
  readonly pending?: readonly (readonly [shard: number, after: string])[];
}

export interface LogPage {
  readonly rows: Item<LogRecord>[];
  readonly next: Cursor;
}

const everyShard = ({ tip }: Head): [number, string][] => Array.from({ length: tip.shards }, (_, shard) => [shard, ""]);

/** Reads on in the cursor's epoch: from each of a few shards, up to a megabyte or its share of `rows`. */
export async function readLog({ table }: Store, head: Head, cursor: Cursor, rows?: number): Promise<LogPage> {
  const { epoch, pending = everyShard(head) } = cursor;
  const turn = pending.slice(0, CONCURRENCY);
  const limit = rows && Math.ceil(rows / turn.length);
  const pages = await Promise.all(
    turn.map(([shard, after]) => table.query<LogRecord>(shardKey(head.id, epoch, shard), { after, limit })),
  );
  // Unfinished shards go to the back, so that all advance through time together.
  const unfinished = pages.flatMap(({ next }, index) => (next ? [[turn[index][0], next] as const] : []));
  const rest = [...pending.slice(CONCURRENCY), ...unfinished];
  return {
    rows: pages.flatMap(({ items }) => items),
    next: rest.length > 0 ? { epoch, pending: rest } : { epoch: epoch + 1 },
  };
}

/** When the oldest row past the cursor was written, if there is one. */
export async function oldestUnread({ table }: Store, head: Head, cursor: Cursor): Promise<number | undefined> {
  for (let epoch = cursor.epoch; epoch <= head.tip.epoch; epoch++) {
    const shards = (epoch === cursor.epoch && cursor.pending) || everyShard(head);
    const pages = await pMap(
      shards,
      ([shard, after]) => table.query(shardKey(head.id, epoch, shard), { after, limit: 1 }),
      {
        concurrency: CONCURRENCY,
      },
    );
    const times = pages.flatMap(({ items }) => items.map(({ sk }) => rowTime(sk)));
    if (times.length > 0) return Math.min(...times);
  }
  return undefined;
}

/** A cursor before every row written since that time. */
export async function cursorAt({ table }: Store, head: Head, since: number): Promise<Cursor> {
  const { items } = await table.query<number>(closingsKey(head.id), { after: sortable(Math.max(0, since)), limit: 1 });
  // Rows still land in an epoch for a lease after it closes, so the one before may hold some too.
  return { epoch: Math.max(1, (items[0]?.value ?? head.tip.epoch) - 1) };
}

export async function readDecision({ table }: Store, id: string): Promise<AnyDecision | undefined> {
  return (await table.get<AnyDecision>(rowKey(addressOf(id))))?.value;
}

/** Those of these decisions that the log still holds. */
export async function readDecisions({ table }: Store, ids: readonly string[]): Promise<AnyDecision[]> {
  return (await table.getMany<AnyDecision>(ids.map((id) => rowKey(addressOf(id))))).map(({ value }) => value);
}
