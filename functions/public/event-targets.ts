// Which decisions an event belongs to.
import type { EventRequest } from "../../shared/api/events.ts";
import { InputError } from "../../shared/errors.ts";
import { windowEnd } from "../../shared/goals/scoring.ts";
import { SECOND } from "../../shared/time.ts";
import { hashId, hashPerson } from "../auth/hashes.ts";
import { verify } from "../auth/signatures.ts";
import type { Item } from "../store/item.ts";
import { type Keyring, readKeyring } from "../store/keyring.ts";
import { addressOf, rowTime } from "../store/log-address.ts";
import { findOrders, isFiled, type Order, type OrderName } from "../store/orders.ts";
import type { Store } from "../store/store.ts";
import { decisionsAround, MAX_STEPS_BACK, type Person, readPerson } from "../store/visitors.ts";
import type { Ready, Servings } from "./servings.ts";

export interface Target {
  readonly decisionId: string;
  readonly decidedAt: number;
  /** The template or ranker that made it. */
  readonly templateId: string;
  readonly serving: Ready;
  /** The seat that it was found by. */
  readonly visitor?: string;
  /** For a refund, the order that it was found by. */
  readonly order?: Item<Order>;
}

/** A well-formed event that has no decision to credit. That is common, and no fault of the sender. */
export class Uncredited extends InputError {}

/** How much earlier than its decision an event may claim to be, since clocks differ and many are rounded to seconds. */
const CLOCK_TOLERANCE = 10 * SECOND;

const isBefore = (event: EventRequest, at: number, decidedAt: number): boolean =>
  event.at !== undefined && at < decidedAt - CLOCK_TOLERANCE;

/** Gives none for an event that was stored before its windows closed, and throws `Uncredited` for any other with none. */
export type FindTargets = (event: EventRequest, at: number) => Promise<Target[]>;

export function orderName(keyring: Keyring, target: Target, name: string, id: string): OrderName {
  const { templateId, visitor, decisionId } = target;
  return { hash: hashId(keyring, "order", id), name, templateId, owner: visitor ?? decisionId };
}

function uncredited({ order, decisionId, visitorId, at }: EventRequest): Uncredited {
  if (order !== undefined)
    return new Uncredited({ field: "order", message: "No event with a value and this id was credited to a decision." });
  if (decisionId !== undefined)
    return new Uncredited({ field: "decisionId", message: "The event falls outside this decision's goal window." });
  const when = at === undefined ? "" : ` at that time, among their latest and the ${MAX_STEPS_BACK} before it`;
  return new Uncredited({
    field: visitorId ? "visitorId" : "userId",
    message: `This visitor has no open decision${when}.`,
  });
}

/** A checkout and its purchase may share one id. A refund is then of the one that the goal names. */
function refundable(targets: readonly Target[]): Target[] {
  const ofGoal = targets.filter(({ serving, order }) =>
    serving.scoring.events.some((name) => name === order?.value.name),
  );
  return targets.filter((each) => ofGoal.includes(each) || !ofGoal.some((one) => one.templateId === each.templateId));
}

/** Makes a finder for one request, which reads each person once. */
export function createTargetFinder(store: Store, servings: Servings): FindTargets {
  const people = new Map<string, Promise<Person>>();

  async function describe(found: readonly Pick<Target, "decisionId" | "visitor" | "order">[]): Promise<Target[]> {
    const targets = found.map(async (each) => {
      const { templateId, row } = addressOf(each.decisionId);
      const serving = await servings.current(templateId);
      return serving ? [{ ...each, decidedAt: rowTime(row), templateId, serving }] : [];
    });
    return (await Promise.all(targets)).flat();
  }

  function personOf(ids: string[]): Promise<Person> {
    const person = people.get(ids.join()) ?? readPerson(store, ids);
    people.set(ids.join(), person);
    return person;
  }

  /** For each template, the decision that the event came after, and then any that it came just before. */
  async function candidates(keyring: Keyring, event: EventRequest, at: number): Promise<Target[]> {
    const { decisionId } = event;
    const ids = hashPerson(keyring, event);
    // Two ids are joined even when the decision is named.
    const person = decisionId === undefined || ids.length > 1 ? await personOf(ids) : undefined;
    if (decisionId !== undefined) return describe([{ decisionId }]);
    const found = [...(person?.seats.values() ?? [])].map(async (seat) => {
      const around = event.at === undefined ? [seat.latest.id] : await decisionsAround(store, seat, at);
      return around.map((id) => ({ decisionId: id, visitor: seat.visitor }));
    });
    return describe((await Promise.all(found)).flat());
  }

  async function wasStored(keyring: Keyring, { name, id }: EventRequest, closed: readonly Target[]): Promise<boolean> {
    if (id === undefined) return false;
    return (await Promise.all(closed.map((each) => isFiled(store, orderName(keyring, each, name, id))))).includes(true);
  }

  return async (event, at) => {
    if (event.decisionId !== undefined && !(await verify(store, "decision", event.decisionId))) {
      throw new InputError({
        field: "decisionId",
        message: "This is no id that Slotwise gave out; send the one from /v1/decide, unchanged.",
      });
    }
    const keyring = await readKeyring(store);
    if (!keyring) throw uncredited(event);
    if (event.order !== undefined) {
      const orders = await findOrders(store, hashId(keyring, "order", event.order));
      const targets = await describe(orders.map((order) => ({ decisionId: order.value.decisionId, order })));
      if (targets.length > 0) return refundable(targets);
      throw uncredited(event);
    }
    const found = await candidates(keyring, event, at);
    const open = found.filter(
      ({ decidedAt, serving }) => at <= windowEnd(serving.goal, decidedAt) && !isBefore(event, at, decidedAt),
    );
    const earliest = open.filter(({ templateId }, index) => templateId !== open[index - 1]?.templateId);
    if (earliest.length > 0 || (await wasStored(keyring, event, found))) return earliest;
    throw uncredited(event);
  };
}
