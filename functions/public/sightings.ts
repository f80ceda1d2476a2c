// Keeps a visitor's seat in step with what the page says was seen, so that the next call knows if an exposure is owed,
// and whether the visitor has yet to enter the lift.
import type { EventRequest } from "../../shared/api/events.ts";
import { EXPOSURE, MISSED, MISSED_WITHIN } from "../../shared/log/record.ts";
import { hashPerson } from "../auth/hashes.ts";
import { requireKeyring } from "../store/keyring.ts";
import { readDecision } from "../store/log-reader.ts";
import type { Store } from "../store/store.ts";
import { readPerson, type Seat, type Standing, takeSeat } from "../store/visitors.ts";
import type { Target } from "./event-targets.ts";

/** The hashed ids that the event names, or else that of its decision's visitor. */
async function idsOf(store: Store, event: EventRequest, decisionId: string): Promise<string[]> {
  const ids = hashPerson(await requireKeyring(store), event);
  return ids.length > 0 ? ids : [(await readDecision(store, decisionId))?.visitor ?? []].flat();
}

export async function noteSighting(store: Store, event: EventRequest, target: Target, at: number): Promise<void> {
  const { decisionId, decidedAt, templateId, serving } = target;
  const isMiss = event.name === MISSED && at <= decidedAt + MISSED_WITHIN;
  if ("ranker" in serving || !(isMiss || event.name === EXPOSURE)) return;
  const { seats } = await readPerson(store, await idsOf(store, event, decisionId));
  const seat = seats.get(templateId) as Seat<Standing> | undefined;
  const deferred = isMiss || undefined;
  if (seat?.latest.id !== decisionId || seat.latest.deferred === deferred) return;
  const latest: Standing = { ...seat.latest, deferred };
  await takeSeat(store, templateId, seat.visitor, seat, latest);
}
