// One measurement of lift. The holdout is drawn by visitor, so only each visitor's first decision belongs here: later
// ones are not independent of it, and counting them would make luck look like proof.
import type { Decision, Outcome } from "../log/record.ts";
import { entryOf } from "../maps.ts";
import type { Template } from "../template/schema.ts";
import { MINUTE } from "../time.ts";
import { type AudienceKey, audienceOf, COHORT, type Cohort, creditGuardrails } from "./cohort.ts";
import { revise } from "./earnings.ts";
import { createTimeline, periodAt, type Timeline } from "./timeline.ts";
import { groupOf, TRIAL, type Trial, visitorsOf } from "./trial.ts";

export interface Range {
  readonly min: number;
  readonly max: number;
}

export interface Measurement {
  readonly number: number;
  /** When its first visitor came. */
  since: number;
  /** The cohorts in which someone's goal window may still be open, by their position in time. */
  readonly open: Map<number, Cohort>;
  /** The rest, oldest first, merged so that each is as large as all before it. */
  readonly closed: Cohort[];
  readonly history: Timeline<Trial>;
  /** The range of each numeric field when first seen. It stays, so that a late event finds its visitor's audience. */
  readonly ranges: Map<string, Range>;
}

/** Proof lags a closed window by at most one cohort. */
const COHORTS_PER_WINDOW = 12;
const FIRST_CLOSED_VISITORS = 1000;
const AUDIENCES_PER_NUMBER = 4;

export function createMeasurement(number: number): Measurement {
  const since = Number.POSITIVE_INFINITY;
  return { number, since, open: new Map(), closed: [], history: createTimeline(), ranges: new Map() };
}

/** The equal parts of a numeric field's range, each of which is an audience. */
export function splitRange({ min, max }: Range): Range[] {
  const edge = (part: number): number => min + ((max - min) * part) / AUDIENCES_PER_NUMBER;
  return Array.from({ length: AUDIENCES_PER_NUMBER }, (_, part) => ({ min: edge(part), max: edge(part + 1) }));
}

function audienceKey({ ranges }: Measurement, template: Template, field: string, value: string | number): AudienceKey {
  if (typeof value === "string") return value;
  let range = ranges.get(field);
  if (!range) {
    const declared = template.context.find(({ id }) => id === field);
    if (declared?.type !== "number") return 0;
    range = { min: declared.min, max: declared.max };
    ranges.set(field, range);
  }
  const part = Math.floor((AUDIENCES_PER_NUMBER * (value - range.min)) / (range.max - range.min));
  return Math.max(0, Math.min(AUDIENCES_PER_NUMBER - 1, part));
}

export function cohortAt({ open, closed }: Measurement, template: Template, at: number): Cohort {
  let position = closed.length;
  while (position > 0 && at <= closed[position - 1].until) position--;
  if (position < closed.length) return closed[position];
  const width = Math.max(MINUTE, (template.goal.windowMinutes * MINUTE) / COHORTS_PER_WINDOW);
  const cohort = entryOf(open, Math.floor(at / width), COHORT.create);
  if (at > cohort.until) cohort.until = at;
  return cohort;
}

export function countVisitor(measurement: Measurement, template: Template, decision: Decision, weight: number): void {
  const { at, context } = decision;
  const cohort = cohortAt(measurement, template, at);
  if (at < measurement.since) measurement.since = at;
  groupOf(cohort.goal, decision).visitors += weight;
  groupOf(periodAt(TRIAL, measurement.history, at), decision).visitors += weight;
  for (const field in context) {
    const key = audienceKey(measurement, template, field, context[field]);
    groupOf(audienceOf(cohort, field, key), decision).visitors += weight;
  }
}

export function creditVisitor(
  measurement: Measurement,
  template: Template,
  decision: Decision,
  before: Outcome,
  after: Outcome,
): void {
  const { at, context } = decision;
  const cohort = cohortAt(measurement, template, at);
  const credit = (trial: Trial): void => revise(groupOf(trial, decision).earnings, before.reward, after.reward);
  credit(cohort.goal);
  credit(periodAt(TRIAL, measurement.history, at));
  for (const field in context) {
    credit(audienceOf(cohort, field, audienceKey(measurement, template, field, context[field])));
  }
  creditGuardrails(cohort, decision, before, after);
}

/** Closes the cohorts whose every goal window has ended by `at`. */
export function closeWindows({ open, closed }: Measurement, template: Template, at: number): void {
  const ended = [...open].filter(([, { until }]) => until + template.goal.windowMinutes * MINUTE <= at);
  for (const [position, cohort] of ended.sort(([one], [other]) => one - other)) {
    open.delete(position);
    const last = closed.at(-1);
    const earlier = closed.slice(0, -1).reduce((sum, { goal }) => sum + visitorsOf(goal), 0);
    if (last && visitorsOf(last.goal) < Math.max(FIRST_CLOSED_VISITORS, earlier)) COHORT.add(last, cohort);
    else closed.push(cohort);
  }
}
