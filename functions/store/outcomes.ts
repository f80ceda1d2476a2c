// Reads the log's decisions together with what the fold has credited to each, so that an export agrees with the report.

import { type Ledger, openLedger } from "../../shared/log/advance.ts";
import type { AnyDecision, Event } from "../../shared/log/record.ts";
import { readPart } from "./documents.ts";
import type { Head } from "./heads.ts";
import { ledgerKey, type Postings } from "./ledgers.ts";
import { type Cursor, readLog } from "./log-reader.ts";
import { readManifest, START } from "./states.ts";
import type { Store } from "./store.ts";

export interface OutcomeCursor extends Cursor {
  /** The first epoch that had not been folded when the reading began. Fixing it lets a busy template's export end. */
  readonly end: number;
}

export interface OutcomePage<Of extends AnyDecision> {
  /** One for each decision that counts: those that are void, or were never seen, are left out. */
  readonly ledgers: Ledger<Of>[];
  /** The events among the same rows, whichever page their decisions are on. A retried one may repeat. */
  readonly events: Event[];
  /** Undefined after the last page. */
  readonly next: OutcomeCursor | undefined;
}

const ROWS_PER_SHARD = 100;
const PAGE_ROWS = 1000;
/** Bounds the time that a page takes where most epochs are nearly empty. */
const PAGE_READS = 100;

/** A page, which may be empty though more follow. Throws `Superseded` if a fold overtakes it. */
export async function readOutcomes<Of extends AnyDecision = AnyDecision>(
  store: Store,
  head: Head,
  from?: OutcomeCursor,
): Promise<OutcomePage<Of>> {
  const manifest = await readManifest(store, head.id);
  if (!manifest) return { ledgers: [], events: [], next: undefined };
  const { meta: progress } = manifest;
  const end = Math.min(from?.end ?? Number.POSITIVE_INFINITY, progress.cursor.epoch);
  // The latest commit's ledgers reach their own items only at the next fold.
  const committed = await readPart<Postings>(store.table, manifest, "postings");

  const decisions: Of[] = [];
  const events: Event[] = [];
  let cursor: Cursor = from ?? START;
  for (
    let reads = 0;
    cursor.epoch < end && reads < PAGE_READS && decisions.length + events.length < PAGE_ROWS;
    reads++
  ) {
    const { rows, next } = await readLog(store, head, cursor, ROWS_PER_SHARD);
    for (const { value } of rows) if ("choice" in value && value.at >= progress.since) decisions.push(value as Of);
    events.push(...rows.map(({ value }) => value).filter((value) => value.kind === "event"));
    cursor = next;
  }

  const items = await store.table.getMany<Ledger>(decisions.map(({ id }) => ledgerKey(progress, id)));
  const stored = new Map(items.map(({ value }) => [value.decision.id, value]));
  const ledgers = decisions
    .map((decision) => {
      const ledger = committed?.ledgers.get(decision.id) ?? stored.get(decision.id) ?? openLedger(decision);
      // A ledger's own copy of a ranking lacks the actions that were not chosen.
      return (decision.kind === "rank" ? { ...ledger, decision } : ledger) as Ledger<Of>;
    })
    .filter(({ standing }) => standing === "counted");
  return { ledgers, events, next: cursor.epoch < end ? { ...cursor, end } : undefined };
}
