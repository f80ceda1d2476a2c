// Reads a file with one row for each step or event, such as the one that `slotwise audit --events` writes.
import { InputError } from "../../shared/errors.ts";
import { DECISION } from "../../shared/goals/infer/journeys.ts";
import { entryOf } from "../../shared/maps.ts";
import type { Row, Table } from "./table.ts";
import { readTimes } from "./times.ts";

export interface JourneyColumns {
  readonly journey?: string;
  readonly action?: string;
}

export interface Entry {
  readonly row: Row;
  readonly action: string;
  /** Epoch milliseconds, if the file has times. */
  readonly at: number | undefined;
}

export interface Journey {
  /** Only in a file that has rows for decisions. */
  readonly decision: Entry | undefined;
  /** In order of time or, without times, of the file. */
  readonly entries: readonly Entry[];
}

/** For the files of `slotwise goal`, which are held whole. */
export const MAX_ROWS = 2_000_000;

const ACTION_COLUMNS = ["action", "event", "event_name"];
export const TIME_COLUMNS = ["at", "time", "timestamp", "event_time", "event_timestamp", "created_at", "datetime"];
const JOURNEY_COLUMNS = ["journey", "journey_id", "decision_id", "session", "session_id", "visitor", "visitor_id"];

export async function readJourneys(table: Table, names: JourneyColumns): Promise<Journey[]> {
  const journeys = table.column(...(names.journey ? [names.journey] : JOURNEY_COLUMNS));
  const actions = table.column(...(names.action ? [names.action] : ACTION_COLUMNS));
  const [times, eventIds] = [table.find(...TIME_COLUMNS), table.find("event_id")];
  const byJourney = new Map<string, Entry[]>();
  const seen = new Set<string>();
  const rows: Row[] = [];
  await table.each((row) => rows.push(row));
  const ats = times === undefined ? [] : readTimes(table, rows, times);
  for (const [index, row] of rows.entries()) {
    const [journey, action] = [table.id(row, journeys) || table.name(row, journeys), table.name(row, actions)];
    const eventId = eventIds === undefined ? "" : table.text(row, eventIds);
    const receipt = eventId && `${journey}\n${action}\n${eventId}`;
    if (seen.has(receipt)) continue;
    if (receipt) seen.add(receipt);
    entryOf(byJourney, journey, () => []).push({ row, action, at: ats[index] });
  }
  if (byJourney.size === 0) throw new InputError({ field: "", message: "The file has no rows under its header." });

  const all = [...byJourney.values()].map((entries) => ({
    decision: entries.find(({ action }) => action === DECISION),
    entries: entries.filter(({ action }) => action !== DECISION).sort((one, other) => (one.at ?? 0) - (other.at ?? 0)),
  }));
  // In Slotwise's own export, events without a decision belong to one that never counted.
  return all.some(({ decision }) => decision) ? all.filter(({ decision }) => decision) : all;
}
