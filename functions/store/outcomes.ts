// Reads the log's decisions together with what the fold has credited to each, so that an export agrees with the report.

import { type Ledger, openLedger } from "../../shared/log/advance.ts";
import type { AnyDecision, Event, LogRecord } from "../../shared/log/record.ts";
import { type Manifest, readPart } from "./documents.ts";
import type { Head } from "./heads.ts";
import { ledgerKey, type Postings } from "./ledgers.ts";
import { type Cursor, readLog } from "./log-reader.ts";
import { type Progress, readManifest, START } from "./states.ts";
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

const PAGE_ROWS = 1000;
/** A ranking may be hundreds of times the size of other rows, so it weighs by its actions. */
const ACTIONS_PER_ROW = 20;
/** These show how many more will fill the page. */
const FIRST_ROWS = 32;
/** Bounds the time that a page takes where most epochs are nearly empty. */
const PAGE_READS = 100;

const weightOf = (record: LogRecord): number =>
  record.kind === "rank" ? Math.ceil(record.actions.length / ACTIONS_PER_ROW) : 1;

const lastPostings = new WeakMap<Store, { readonly blobId?: string; readonly postings?: Postings }>();

/** The latest commit's ledgers reach their own items only at the next fold. Every page needs them, so they are kept. */
async function readCommitted(store: Store, manifest: Manifest<Progress>): Promise<Postings | undefined> {
  const blobId = manifest.parts.get("postings")?.id;
  const known = lastPostings.get(store);
  if (known?.blobId === blobId) return known?.postings;
  const postings = await readPart<Postings>(store.table, manifest, "postings");
  lastPostings.set(store, { blobId, postings });
  return postings;
}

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
  const committed = await readCommitted(store, manifest);

  const decisions: Of[] = [];
  const events: Event[] = [];
  let cursor: Cursor = from ?? START;
  let [count, weight] = [0, 0];
  for (let reads = 0; cursor.epoch < end && reads < PAGE_READS && weight < PAGE_ROWS; reads++) {
    const wanted = count > 0 ? ((PAGE_ROWS - weight) * count) / weight : FIRST_ROWS;
    const { rows, next } = await readLog(store, head, cursor, wanted);
    count += rows.length;
    for (const { value } of rows) weight += weightOf(value);
    for (const { value } of rows) if ("choice" in value && value.at >= progress.since) decisions.push(value as Of);
    events.push(...rows.map(({ value }) => value).filter((value) => value.kind === "event"));
    cursor = next;
  }

  const earlier = decisions.filter(({ id }) => !committed?.ledgers.has(id));
  const items = await store.table.getMany<Ledger>(earlier.map(({ id }) => ledgerKey(progress, id)));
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
