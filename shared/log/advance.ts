// The one step from the log to what is learned. The library and the functions differ only in where they keep the state.

import { EMPTY_TALLY, type Scoring, type Tally } from "../goals/scoring.ts";
import type { Shapes, Subject, Sums } from "../subjects/subject.ts";
import {
  type AnyDecision,
  type Event,
  EXPOSURE,
  type LogRecord,
  MISSED,
  MISSED_WITHIN,
  NO_OUTCOME,
  type Outcome,
  type Void,
  withChosenAction,
} from "./record.ts";

/** How a decision stands, once anything has happened to it. */
export interface Ledger<Of extends AnyDecision = AnyDecision> {
  readonly decision: Of;
  readonly standing: "unseen" | "counted" | "void";
  /** Whether an exposure was logged, which outweighs a miss. */
  readonly exposed?: boolean;
  readonly tally: Tally;
  /** Where overrides make it differ from `tally`: what the visitor did within the window that their visit began with. */
  readonly visit?: Tally;
  /** The ids of the events counted, for the audit: the first hundred in sort order. */
  readonly eventIds: readonly string[];
  /** What the counts and the evidence have been credited with. */
  readonly credited: Outcome;
}

export interface State<Of extends Shapes = Shapes> extends Sums<Of> {
  /** By decision id. An event or void whose decision has no ledger here is passed over. */
  readonly ledgers: Map<string, Ledger>;
  /** The receipts of the events counted, each with its decision's id. */
  readonly receipts: Map<string, string>;
}

const MAX_EVENT_IDS = 100;

const isDeferred = (decision: AnyDecision): boolean => decision.kind === "layout" && decision.deferred === true;

const beganOf = (decision: AnyDecision): number | undefined =>
  decision.kind === "layout" ? decision.began : undefined;

export function openLedger<Of extends AnyDecision>(decision: Of): Ledger<Of> {
  const standing = isDeferred(decision) ? "unseen" : "counted";
  const ledger = { decision, standing, tally: EMPTY_TALLY, eventIds: [], credited: NO_OUTCOME } as const;
  return beganOf(decision) === undefined ? ledger : { ...ledger, visit: EMPTY_TALLY };
}

export const openingOf = (decision: AnyDecision): string | undefined =>
  decision.kind === "layout" ? decision.opening : undefined;

export const supplantedBy = (record: LogRecord): string | undefined =>
  record.kind === "layout" ? record.supplants : undefined;

const isInVisit = (event: Event, decision: AnyDecision, scoring: Scoring): boolean =>
  scoring.counts(event, beganOf(decision) ?? decision.at);

/** What makes two events the same. It goes by visitor, since a retry may arrive after the visitor's next decision. */
export function receiptOf(event: Event, decision: AnyDecision): string | undefined {
  return event.id === undefined ? undefined : `${decision.visitor ?? decision.id}\n${event.name}\n${event.id}`;
}

/** Whether the event has not come before. From now on it has. */
function isNews(event: Event, decision: AnyDecision, receipts: State["receipts"]): boolean {
  const receipt = receiptOf(event, decision);
  if (receipt === undefined) return true;
  if (receipts.has(receipt)) return false;
  receipts.set(receipt, decision.id);
  return true;
}

function amend(ledger: Ledger, record: Event | Void, scoring: Scoring, receipts: State["receipts"]): Ledger {
  const { decision, standing, tally, visit } = ledger;
  if (record.kind === "void") return { ...ledger, standing: "void" };
  if (standing === "void") return ledger;
  if (record.name === EXPOSURE) return ledger.exposed ? ledger : { ...ledger, standing: "counted", exposed: true };
  if (record.name === MISSED)
    return ledger.exposed || record.at > decision.at + MISSED_WITHIN ? ledger : { ...ledger, standing: "unseen" };
  if (!scoring.counts(record, decision.at) || !isNews(record, decision, receipts)) return ledger;
  const eventIds = [...ledger.eventIds, record.id ?? []].flat().sort().slice(0, MAX_EVENT_IDS);
  const amended = { ...ledger, eventIds, tally: scoring.add(tally, record) };
  return visit && isInVisit(record, decision, scoring) ? { ...amended, visit: scoring.add(visit, record) } : amended;
}

function outcomeOf({ standing, tally, visit }: Ledger, scoring: Scoring): Outcome {
  if (standing !== "counted") return NO_OUTCOME;
  return visit ? { ...scoring.outcome(tally), visit: scoring.outcome(visit) } : scoring.outcome(tally);
}

/**
 * Folds records into the state, in place. Each decision must come once; events and voids may come again. Neither the
 * order of the records nor their split across calls changes the result.
 */
export function advance<Of extends Shapes>(
  subject: Subject<Of>,
  state: State<Of>,
  records: Iterable<Of["decision"] | Event | Void>,
  at: number,
): void {
  const { ledgers, receipts } = state;
  const { scoring } = subject;

  function post(before: Ledger, after: Ledger): void {
    const decision = after.decision.kind === "rank" ? withChosenAction(after.decision) : after.decision;
    const [wasCounted, isCounted] = [before.standing === "counted", after.standing === "counted"];
    const credited = outcomeOf(after, scoring);
    if (wasCounted !== isCounted) subject.count(state, decision, isCounted ? 1 : -1);
    subject.credit(state, decision, before.credited, credited);
    ledgers.set(decision.id, { ...after, decision, credited });
  }

  /** Lift compares first decisions. An override befalls one group more than the other, so it must cost them nothing. */
  function passOn(event: Event, { decision }: Ledger): void {
    const opening = ledgers.get(openingOf(decision) ?? "");
    if (opening && isInVisit(event, opening.decision, scoring))
      post(opening, { ...opening, visit: scoring.add(opening.visit ?? opening.tally, event) });
  }

  /** The supplanted decision may be seen after all, and its visitor must still count once in the lift. */
  function supplant(id: string | undefined): void {
    const ledger = id === undefined ? undefined : ledgers.get(id);
    if (ledger?.decision.kind !== "layout" || !ledger.decision.first) return;
    const withdrawn: Ledger = { ...ledger, standing: "unseen", credited: NO_OUTCOME };
    post(ledger, withdrawn);
    post(withdrawn, { ...ledger, decision: { ...ledger.decision, first: false } });
  }

  for (const record of records) {
    if (record.kind === "event" || record.kind === "void") {
      const before = ledgers.get(record.decisionId);
      const after = before && amend(before, record, scoring, receipts);
      if (!before || !after || after === before) continue;
      post(before, after);
      if (record.kind === "event" && after.tally !== before.tally) passOn(record, after);
    } else {
      if (!isDeferred(record)) subject.count(state, record, 1);
      supplant(supplantedBy(record));
    }
  }
  subject.settle(state.evidence, at);
}
