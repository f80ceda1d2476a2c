// How often each variant was shown outside the holdout, over a template's life and in its latest minutes.
import type { Decision } from "../log/record.ts";
import { entryOf } from "../maps.ts";
import { type Edition, variantKey } from "../template/edition.ts";
import { MINUTE } from "../time.ts";
import type { Report } from "./report-schema.ts";
import type { Summable } from "./summable.ts";
import { createTimeline, inOrder, periodAt, type Timeline } from "./timeline.ts";

/** The number of decisions, then the number that showed each variant, at that variant's column. */
type Row = number[];

export interface Traffic {
  /** By slot and variant key. */
  readonly columns: Map<string, Map<string, number>>;
  columnCount: number;
  readonly lifetime: Timeline<Row>;
  readonly recent: Timeline<Row>;
}

const RECENT = 15 * MINUTE;

function addAt(row: Row, column: number, count: number): void {
  while (row.length <= column) row.push(0);
  row[column] += count;
}

const ROW: Summable<Row> = {
  create: () => [0],
  add(into, from) {
    for (const [column, count] of from.entries()) addAt(into, column, count);
  },
};

export function createTraffic(): Traffic {
  return { columns: new Map(), columnCount: 1, lifetime: createTimeline(), recent: createTimeline() };
}

function columnOf(traffic: Traffic, slot: string, variant: string): number {
  const known = traffic.columns.get(slot)?.get(variant);
  if (known !== undefined) return known;
  entryOf(traffic.columns, slot, () => new Map()).set(variant, traffic.columnCount);
  return traffic.columnCount++;
}

function recentRow({ width, periods }: Timeline<Row>, at: number): Row {
  const index = Math.floor(at / width);
  const known = periods.get(index);
  if (known) return known;
  const kept = RECENT / width;
  // Dropping old rows in bulk keeps the cost for each decision constant.
  if (periods.size >= 2 * kept) {
    const latest = Math.max(...periods.keys());
    for (const old of periods.keys()) if (old <= latest - kept) periods.delete(old);
  }
  return entryOf(periods, index, ROW.create);
}

export function countTraffic(traffic: Traffic, { at, choice }: Decision, weight: number): void {
  const lifetime = periodAt(ROW, traffic.lifetime, at);
  const recent = recentRow(traffic.recent, at);
  lifetime[0] += weight;
  recent[0] += weight;
  for (const slot in choice) {
    const column = columnOf(traffic, slot, choice[slot]);
    addAt(lifetime, column, weight);
    addAt(recent, column, weight);
  }
}

export function reportTraffic({ columns, lifetime, recent }: Traffic, edition: Edition): Report["traffic"] {
  function chart(timeline: Timeline<Row>, span: number): Report["traffic"]["recent"] {
    const all = inOrder(timeline);
    const rows = all.filter(({ start }) => start > all[all.length - 1].start - span);
    const variants = edition.template.slots.flatMap((slot) =>
      slot.variants.map(({ id }) => {
        const column = columns.get(slot.id)?.get(variantKey(edition, slot.id, id));
        return { slot: slot.id, variant: id, decisions: rows.map(({ sums }) => (column ? (sums[column] ?? 0) : 0)) };
      }),
    );
    const starts = rows.map(({ start }) => start);
    return { periodMs: timeline.width, starts, decisions: rows.map(({ sums }) => sums[0]), variants };
  }
  return { lifetime: chart(lifetime, Number.POSITIVE_INFINITY), recent: chart(recent, RECENT) };
}
