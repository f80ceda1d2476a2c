// Takes in a batch of events. Each is stored or rejected on its own, and the answer comes only once all are stored.

import pMap from "p-map";
import { type EventRequest, type EventsResponse, eventRequest, type Rejection } from "../../shared/api/events.ts";
import { InputError, parse, within } from "../../shared/errors.ts";
import type { Event } from "../../shared/log/record.ts";
import { MINUTE } from "../../shared/time.ts";
import { HttpError } from "../http/problem.ts";
import { CONCURRENCY } from "../store/batches.ts";
import { requireKeyring } from "../store/keyring.ts";
import { appendRecords } from "../store/log-writer.ts";
import { fileOrder, takeBack } from "../store/orders.ts";
import type { Store } from "../store/store.ts";
import { uniqueId } from "../store/table.ts";
import { createTargetFinder, type FindTargets, orderName, type Target, Uncredited } from "./event-targets.ts";
import type { Servings } from "./servings.ts";
import { noteSighting } from "./sightings.ts";

interface Credit {
  readonly target: Target;
  readonly record: Event;
  readonly event: EventRequest;
}

type Sent = Required<Pick<Event, "id" | "at" | "trusted">>;

const MAX_CLOCK_LEAD = 5 * MINUTE;

function timeOf(event: EventRequest, now: number, trusted: boolean): number {
  const field = (["at", "order"] as const).find((each) => event[each] !== undefined);
  if (field && !trusted)
    throw new InputError({ field, message: "Send this event from your server, with a server key." });
  const at = new Date(event.at ?? now).getTime();
  if (at <= now + MAX_CLOCK_LEAD) return at;
  throw new InputError({ field: "at", message: "Give a time that is not in the future, in epoch milliseconds." });
}

async function recordFor(store: Store, target: Target, event: EventRequest, sent: Sent): Promise<Event> {
  const { decisionId, decidedAt, order } = target;
  const { name, value } = event;
  const record: Event = { kind: "event", decisionId, name, value, ...sent, at: Math.max(sent.at, decidedAt) };
  if (!order) return record;
  const ordered = { name: order.value.name, at: order.value.at };
  return { ...record, order: event.order, ordered, value: await takeBack(store, order, sent.id, value) };
}

/** An event that the goal names, from a sender whom the goal does not trust. */
function isRefused({ target: { serving, decidedAt }, record }: Credit): boolean {
  const { scoring } = serving;
  return !record.ordered && scoring.events.includes(record.name) && !scoring.counts(record, decidedAt);
}

async function creditsFor(store: Store, findTargets: FindTargets, input: unknown, trusted: boolean): Promise<Credit[]> {
  const event = parse(eventRequest, input);
  const at = timeOf(event, store.clock.now(), trusted);
  // The log may hold a row twice, so every event needs an id. An order can be refunded in full only once.
  const id = event.id ?? (event.order !== undefined && event.value === undefined ? event.order : uniqueId());
  const credits = await pMap(await findTargets(event, at), async (target) => ({
    target,
    event,
    record: await recordFor(store, target, event, { id, at, trusted }),
  }));
  const allowed = credits.filter((credit) => !isRefused(credit));
  if (allowed.length > 0 || credits.length === 0) return allowed;
  throw new InputError({
    field: "name",
    message: `The goal counts "${event.name}" only from your server; send it with a server key.`,
  });
}

/** The log comes first, so that an event which is filed is sure to be in it. */
async function save(store: Store, credits: readonly Credit[]): Promise<void> {
  async function file({ target, event, record: { decisionId, name, at, value = 0 } }: Credit): Promise<void> {
    await noteSighting(store, event, target, at);
    if (event.id === undefined || target.order) return;
    const named = orderName(await requireKeyring(store), target, name, event.id);
    await fileOrder(store, named, { decisionId, name, at, value });
  }
  const recordsOf = (id: string): Event[] =>
    credits.filter(({ target }) => target.templateId === id).map(({ record }) => record);
  const templateIds = new Set(credits.map(({ target }) => target.templateId));
  await pMap(templateIds, (id) => appendRecords(store, id, recordsOf(id)), { concurrency: CONCURRENCY });
  await pMap(credits, file, { concurrency: CONCURRENCY });
}

function toRejection(error: InputError, input: unknown, index: number): Rejection {
  const id = (input as { id?: unknown } | null)?.id;
  return { index, id: typeof id === "string" ? id : undefined, field: error.faults[0].field, reason: error.message };
}

export async function receiveEvents(
  store: Store,
  servings: Servings,
  inputs: readonly unknown[],
  trusted: boolean,
): Promise<EventsResponse> {
  const findTargets = createTargetFinder(store, servings);
  async function attempt(input: unknown): Promise<Credit[] | InputError> {
    try {
      return await creditsFor(store, findTargets, input, trusted);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
  const results = await pMap(inputs, attempt, { concurrency: CONCURRENCY });
  await save(store, results.filter((result) => Array.isArray(result)).flat());

  const errors = results.flatMap((error, index) => (error instanceof InputError ? [{ error, index }] : []));
  const rejected = errors.map(({ error, index }) => toRejection(error, inputs[index], index));
  const response = { accepted: inputs.length - errors.length, rejected };
  const faulty = errors.filter(({ error }) => !(error instanceof Uncredited));
  if (faulty.length === 0 || faulty.length < inputs.length) return response;
  throw new HttpError(
    400,
    faulty.flatMap(({ error, index }) => within(`events[${index}]`, error.faults)),
    response,
  );
}
