// Sums by period, for charts. The periods widen as time goes on, so there are never many.

import { entryOf } from "../maps.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../time.ts";
import type { Summable } from "./summable.ts";

export interface Timeline<Sums> {
  /** The length of a period, in milliseconds. */
  width: number;
  /** By the number of whole periods since the epoch. */
  periods: Map<number, Sums>;
}

const MAX_PERIODS = 120;

/** Each divides the next, so periods merge whole. After the last, they double. */
const WIDTHS = [10 * SECOND, 30 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY];

export function createTimeline<Sums>(): Timeline<Sums> {
  return { width: WIDTHS[0], periods: new Map() };
}

function widen<Sums>(kind: Summable<Sums>, timeline: Timeline<Sums>): void {
  const { width, periods } = timeline;
  timeline.width = WIDTHS.find((wider) => wider > width) ?? 2 * width;
  timeline.periods = new Map();
  for (const [index, sums] of periods) {
    kind.add(entryOf(timeline.periods, Math.floor((index * width) / timeline.width), kind.create), sums);
  }
}

/** The sums of the period that holds `at`. */
export function periodAt<Sums>(kind: Summable<Sums>, timeline: Timeline<Sums>, at: number): Sums {
  const index = Math.floor(at / timeline.width);
  const known = timeline.periods.get(index);
  if (known) return known;
  if (timeline.periods.size < MAX_PERIODS) return entryOf(timeline.periods, index, kind.create);
  widen(kind, timeline);
  return periodAt(kind, timeline, at);
}

/** The periods in which anything happened, oldest first. */
export function inOrder<Sums>({ width, periods }: Timeline<Sums>): { start: number; sums: Sums }[] {
  return [...periods].sort(([one], [other]) => one - other).map(([index, sums]) => ({ start: index * width, sums }));
}
