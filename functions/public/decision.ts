// Finds a visitor's open decision, or makes and logs a new one. However requests race, one decision wins and counts.
import type { DecideRequest, DecideResponse } from "../../shared/api/decide.ts";
import { type Decision, EXPOSURE } from "../../shared/log/record.ts";
import { anonymousLots, type Lots } from "../../shared/serving/lots.ts";
import {
  type Identity,
  makeDecision,
  type Pass,
  passForVisitor,
  placeAfter,
  type Serving,
  stillStands,
  type Visit,
} from "../../shared/serving/serving.ts";
import { hashLots, hashPerson } from "../auth/hashes.ts";
import { sign } from "../auth/signatures.ts";
import type { Services } from "../services.ts";
import { requireKeyring } from "../store/keyring.ts";
import { formatAddress } from "../store/log-address.ts";
import { appendDecision, appendRecords } from "../store/log-writer.ts";
import { readPerson, type Seat, type Standing, takeSeat } from "../store/visitors.ts";

const MAX_RACES = 5;

function standingOf(decision: Decision): Standing {
  const { id, at, choice, propensity, holdout, measurement, deferred, opening, first, began } = decision;
  return { id, at, choice, propensity, holdout, measurement, deferred, opening, first, began };
}

export type Found = Standing & Pick<DecideResponse, "repeated">;

export async function decisionFor(
  { store, random }: Services,
  serving: Serving,
  visit: Visit,
  request: DecideRequest,
): Promise<Found | Pass> {
  const { templateId, defer, confirms } = request;
  const keyring = await requireKeyring(store);
  const ids = hashPerson(keyring, request);

  function logNew(lots: Lots, identity: Omit<Identity, "id">): Promise<Decision> {
    return appendDecision(store, templateId, visit.at, (address) => {
      const id = sign(keyring, "decision", formatAddress(address));
      return makeDecision(serving, visit, lots, { ...identity, id, deferred: defer || undefined }, random);
    });
  }

  async function readSeat(stale: boolean): Promise<Seat<Standing> | undefined> {
    return (await readPerson(store, ids, { stale })).seats.get(templateId) as Seat<Standing> | undefined;
  }

  /** A decision made ahead of time is seen once a call asks for it without deferring, unless it will say so itself. */
  async function repeat(seat: Seat<Standing>): Promise<Found> {
    if (confirms) return { ...seat.latest, repeated: true };
    if (!seat.latest.deferred || defer) return seat.latest;
    await appendRecords(store, templateId, [
      { kind: "event", decisionId: seat.latest.id, name: EXPOSURE, at: visit.at },
    ]);
    const seen = { ...seat.latest, deferred: undefined };
    await takeSeat(store, templateId, seat.visitor, seat, seen);
    return seen;
  }

  if (ids.length === 0) {
    const lots = anonymousLots(random);
    return passForVisitor(serving, visit, lots) ?? logNew(lots, { first: true });
  }

  // A stale read of one id can only lose the swap below. With two ids, it could seat the same person twice.
  let seat = await readSeat(ids.length === 1);
  for (let race = 0; race < MAX_RACES; race++) {
    if (seat && stillStands(serving, seat.latest, visit)) return repeat(seat);
    const visitor = seat?.visitor ?? ids[0];
    const lots = hashLots(keyring, templateId, visitor);
    const pass = passForVisitor(serving, visit, lots);
    if (pass) return pass;

    // The log comes first. Were the seat first, a crash between the two would serve a decision that was never logged.
    const { measurement, ...place } = placeAfter(serving, seat?.latest, visit);
    const decision = await logNew(lots, { visitor, previous: seat?.latest.id, ...place });
    if (await takeSeat(store, templateId, visitor, seat, standingOf({ ...decision, measurement }))) return decision;
    seat = await readSeat(false);
    if (seat?.latest.id === decision.id || seat?.replaced === decision.id) return decision;
    await appendRecords(store, templateId, [{ kind: "void", decisionId: decision.id }]);
  }
  throw new Error("Other requests for the same visitor kept winning.");
}
