// The visitors who first came in one stretch of time, and what they earned.
import type { Outcome } from "../log/record.ts";
import { entryOf } from "../maps.ts";
import { EARNINGS, type Earnings, revise } from "./earnings.ts";
import { addEntries, type Summable } from "./summable.ts";
import { groupOf, TRIAL, type Trial } from "./trial.ts";

/** A category's value, or the position of a number's range. */
export type AudienceKey = string | number;

export interface Cohort {
  /** When its last visitor came. */
  until: number;
  readonly goal: Trial;
  /** These two hold earnings alone. Their visitors are those of `goal`. */
  readonly revenue: Trial;
  readonly watched: Map<string, Trial>;
  /** By context field. */
  readonly audiences: Map<string, Map<AudienceKey, Trial>>;
  /** Kept by layouts.ts. */
  readonly layouts: Map<string, Earnings>;
}

const AUDIENCES: Summable<Map<AudienceKey, Trial>> = {
  create: () => new Map(),
  add: (into, from) => addEntries(TRIAL, into, from),
};

export const COHORT: Summable<Cohort> = {
  create: () => ({
    until: Number.NEGATIVE_INFINITY,
    goal: TRIAL.create(),
    revenue: TRIAL.create(),
    watched: new Map(),
    audiences: new Map(),
    layouts: new Map(),
  }),
  add(into, from) {
    into.until = Math.max(into.until, from.until);
    TRIAL.add(into.goal, from.goal);
    TRIAL.add(into.revenue, from.revenue);
    addEntries(TRIAL, into.watched, from.watched);
    addEntries(AUDIENCES, into.audiences, from.audiences);
    addEntries(EARNINGS, into.layouts, from.layouts);
  },
};

export function audienceOf(cohort: Cohort, field: string, key: AudienceKey): Trial {
  return entryOf(entryOf(cohort.audiences, field, AUDIENCES.create), key, TRIAL.create);
}

/** Credits what is reported beside the goal: revenue and the watched events. */
export function creditGuardrails(cohort: Cohort, visit: { holdout: boolean }, before: Outcome, after: Outcome): void {
  revise(groupOf(cohort.revenue, visit).earnings, before.value, after.value);
  const watched = (event: string): Earnings => groupOf(entryOf(cohort.watched, event, TRIAL.create), visit).earnings;
  for (const event of before.watched) revise(watched(event), 1, 0);
  for (const event of after.watched) revise(watched(event), 0, 1);
}
