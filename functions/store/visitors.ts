// Each visitor's latest decision for each template, and which ids belong to one person. Ids are keyed hashes here.
import type { Decision } from "../../shared/log/record.ts";
import type { Last } from "../../shared/serving/serving.ts";
import { addressOf, rowTime } from "./log-address.ts";
import { readDecision } from "./log-reader.ts";
import type { Store } from "./store.ts";
import { queryAll } from "./table.ts";

/** Enough of a layout's decision to repeat it, and to place the next. */
export type Standing = Last & Pick<Decision, "choice" | "propensity" | "holdout">;

/** A ranking is never repeated, so its seat need only name it. */
type Latest = Pick<Decision, "id" | "at">;

/** Where a person's latest decision for a template is kept. */
export interface Seat<Of extends Latest = Latest> {
  readonly visitor: string;
  readonly version: number;
  /** When this id had its first decision for the template. */
  readonly since: number;
  readonly latest: Of;
  /** The id of the decision before it. */
  readonly replaced?: string;
}

export interface Person {
  /** The ids asked for, then those joined to them. */
  readonly ids: readonly string[];
  /** By template id. Where several ids have a seat, the earliest wins. */
  readonly seats: ReadonlyMap<string, Seat>;
}

const SEAT = "seat#";
const LINK = "link#";
/** A shared computer can join any number of ids. This many are followed, nearest first. */
const MAX_IDS = 10;

export const visitorKey = (visitor: string): string => `visitor#${visitor}`;

const isEarlier = (seat: Seat, other: Seat): boolean =>
  (seat.since - other.since || seat.visitor.localeCompare(other.visitor)) < 0;

/** Reads the person with these ids, and from now on takes them for one. */
export async function readPerson(
  { table }: Store,
  given: readonly string[],
  { stale = false, maxIds = MAX_IDS } = {},
): Promise<Person> {
  const ids = [...given];
  const seats = new Map<string, Seat>();
  const unlinked = new Set(
    given.flatMap((id) => given.filter((other) => other !== id).map((other) => `${id} ${other}`)),
  );

  async function visit(visitor: string): Promise<void> {
    for (const { sk, value, version = 0 } of await queryAll<Seat>(table, visitorKey(visitor), { stale })) {
      if (sk.startsWith(LINK)) {
        const other = sk.slice(LINK.length);
        unlinked.delete(`${visitor} ${other}`);
        if (!ids.includes(other) && ids.length < maxIds) ids.push(other);
      } else {
        const [seat, rival] = [{ ...value, visitor, version }, seats.get(sk.slice(SEAT.length))];
        if (!rival || isEarlier(seat, rival)) seats.set(sk.slice(SEAT.length), seat);
      }
    }
  }

  for (let visited = 0; visited < ids.length; ) {
    const ring = ids.slice(visited);
    visited = ids.length;
    await Promise.all(ring.map(visit));
  }
  const links = [...unlinked]
    .map((pair) => pair.split(" "))
    .map(([id, other]) => ({ pk: visitorKey(id), sk: LINK + other, value: null }));
  if (links.length > 0) await table.putMany(links);
  return { ids, seats };
}

/** Each step is a read, and a request may trace a hundred visitors. */
export const MAX_STEPS_BACK = 20;

/** The ids of a seat's last decision up to that time and of the one after it, as far as they can be traced. */
export async function decisionsAround(store: Store, { latest, replaced }: Seat, at: number): Promise<string[]> {
  const ids = [latest.id];
  while (ids.length <= MAX_STEPS_BACK && rowTime(addressOf(ids[0]).row) > at) {
    const previous = ids.length === 1 ? replaced : (await readDecision(store, ids[0]))?.previous;
    if (previous === undefined) break;
    ids.unshift(previous);
  }
  return ids.slice(0, 2);
}

/** Makes `latest` the visitor's latest, unless the seat has changed since it was read. */
export function takeSeat(
  { table }: Store,
  templateId: string,
  visitor: string,
  seat: Seat | undefined,
  latest: Latest,
): Promise<boolean> {
  const replaced = seat?.latest.id === latest.id ? seat.replaced : seat?.latest.id;
  const value = { since: seat?.since ?? latest.at, latest, replaced };
  return table.swap({ pk: visitorKey(visitor), sk: SEAT + templateId, value }, seat?.version ?? 0);
}
