// The part of the folded state that grows with traffic: a ledger for each decision that anything happened to, and a
// receipt for each event counted. The fold loads just those that a page of the log needs.
import pMap from "p-map";
import { digest } from "../../shared/digest.ts";
import type { Tally } from "../../shared/goals/scoring.ts";
import { type Ledger, openingOf, openLedger, receiptOf, type State, supplantedBy } from "../../shared/log/advance.ts";
import type { LogRecord } from "../../shared/log/record.ts";
import { CONCURRENCY } from "./batches.ts";
import type { Key } from "./item.ts";
import { readDecisions } from "./log-reader.ts";
import { expiryOf, type Store } from "./store.ts";

export type Postings = Pick<State, "ledgers" | "receipts">;

/** One pass over a template's log. A rebuild starts another, with ledgers and receipts of its own. */
export interface Pass {
  readonly templateId: string;
  readonly generation: number;
  /** Decisions before this time are not part of it. */
  readonly since: number;
}

/** The partition of a decision's ledgers, one for each pass. */
export const ledgersKey = (decisionId: string): string => `ledger#${decisionId}`;

export const ledgerKey = ({ generation }: Pass, decisionId: string): Key => ({
  pk: ledgersKey(decisionId),
  sk: String(generation),
});

const receiptKey = ({ templateId, generation }: Pass, receipt: string): Key => ({
  pk: `receipt#${templateId}#${digest(receipt)}`,
  sk: String(generation),
});

/** The ledgers of those decisions that are not yet known, which it adds to the known. */
async function loadLedgers(
  store: Store,
  pass: Pass,
  ids: readonly string[],
  records: readonly LogRecord[],
  known: Postings["ledgers"],
): Promise<Ledger[]> {
  const missing = new Set(ids.filter((id) => !known.has(id)));
  const stored = await store.table.getMany<Ledger>([...missing].map((id) => ledgerKey(pass, id)));
  for (const { value } of stored) missing.delete(value.decision.id);
  const inPage = records.filter((record) => "choice" in record).filter(({ id }) => missing.delete(id));
  const decisions = [...inPage, ...(await readDecisions(store, [...missing]))].filter(({ at }) => at >= pass.since);
  const ledgers = [...stored.map(({ value }) => value), ...decisions.map(openLedger)];
  for (const ledger of ledgers) known.set(ledger.decision.id, ledger);
  return ledgers;
}

/** Adds to `known` the ledgers and receipts that these records could touch. Returns what it added. */
export async function loadPostings(
  store: Store,
  pass: Pass,
  records: readonly LogRecord[],
  known: Postings,
): Promise<Postings> {
  const followUps = records.filter((record) => "decisionId" in record);
  const load = (ids: readonly string[]): Promise<Ledger[]> => loadLedgers(store, pass, ids, records, known.ledgers);
  const named = await load(
    records.flatMap((record) => ("decisionId" in record ? record.decisionId : (supplantedBy(record) ?? []))),
  );
  const openings = await load(named.flatMap(({ decision }) => openingOf(decision) ?? []));
  const ledgers = new Map([...named, ...openings].map((ledger) => [ledger.decision.id, ledger]));

  const wanted = new Map<string, { key: Key; receipt: string }>();
  for (const record of followUps) {
    const decision = known.ledgers.get(record.decisionId)?.decision;
    const receipt = decision && record.kind === "event" ? receiptOf(record, decision) : undefined;
    if (receipt === undefined || known.receipts.has(receipt)) continue;
    const key = receiptKey(pass, receipt);
    wanted.set(key.pk, { key, receipt });
  }
  const found = await store.table.getMany<string>([...wanted.values()].map(({ key }) => key));
  const receipts = new Map(found.map(({ pk, value }) => [wanted.get(pk)?.receipt as string, value]));
  for (const [receipt, decisionId] of receipts) known.receipts.set(receipt, decisionId);
  return { ledgers, receipts };
}

const hasEarned = (tally: Tally | undefined): boolean =>
  [...(tally?.byName.values() ?? [])].some(({ value }) => value > 0);

/** Writes out the postings of a committed version. A slow learner that does so late overwrites nothing newer. */
export async function writePostings(
  store: Store,
  pass: Pass,
  version: number,
  { ledgers, receipts }: Postings,
): Promise<void> {
  // What has earned money is kept for good, since a refund may come at any time, and come twice.
  const expiry = (ledger: Ledger | undefined): number | undefined =>
    hasEarned(ledger?.tally) || hasEarned(ledger?.visit) ? undefined : expiryOf(store, store.clock.now());

  await store.table.putMany(
    [...receipts].map(([receipt, id]) => ({
      ...receiptKey(pass, receipt),
      value: id,
      expiresAt: expiry(ledgers.get(id)),
    })),
  );
  await pMap(
    ledgers,
    ([id, ledger]) =>
      store.table.putIfNewer({ ...ledgerKey(pass, id), value: ledger, version, expiresAt: expiry(ledger) }),
    { concurrency: CONCURRENCY },
  );
}
