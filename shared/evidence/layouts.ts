// Proof for single layouts. Who sees a layout depends on the day and the audience, so its raw rate says little. Each
// reward is divided by its propensity instead, which estimates what all visitors would have earned with that layout.
// Leaving a reward out can only lower that estimate, so the sums may forget rare layouts and a proof still holds.
import type { Decision, Outcome } from "../log/record.ts";
import { entryOf } from "../maps.ts";
import { type Edition, spaceOf, toIds } from "../template/edition.ts";
import { countCombinations, isAllowed, type Layout } from "../template/exclusions.ts";
import { boundary, informationOf, RISK } from "./boundary.ts";
import type { Cohort } from "./cohort.ts";
import { EARNINGS, type Earnings, momentsOf, revise } from "./earnings.ts";
import { MIN_EARNERS, pool, type Sample, sampleOf, scatterOf } from "./interval.ts";
import type { Measurement } from "./measurement.ts";
import type { Report } from "./report-schema.ts";
import { addEntries, sumOf } from "./summable.ts";
import { capOf, TRIAL, type Trial } from "./trial.ts";

/** A rarer showing would add more noise than knowledge. */
const MIN_PROPENSITY = 0.005;
const KEPT_LAYOUTS = 100;
const SHOWN_LAYOUTS = 10;

const keyOf = (layout: Layout): string => JSON.stringify(layout, Object.keys(layout).sort());

export function creditLayout({ layouts }: Cohort, decision: Decision, before: Outcome, after: Outcome): void {
  if (decision.holdout || decision.propensity < MIN_PROPENSITY || before.reward === after.reward) return;
  const earnings = entryOf(layouts, keyOf(decision.choice), EARNINGS.create);
  revise(earnings, before.reward, after.reward, 1 / decision.propensity);
}

function mostEarnersFirst(layouts: Map<string, Earnings>): { key: string; earners: number }[] {
  return [...layouts]
    .map(([key, earnings]) => ({ key, earners: momentsOf(earnings).earners }))
    .filter(({ earners }) => earners > 0)
    .sort((one, other) => other.earners - one.earners || (one.key < other.key ? -1 : 1));
}

export function pruneLayouts({ layouts }: Cohort): void {
  if (layouts.size <= 2 * KEPT_LAYOUTS) return;
  const kept = new Set(
    mostEarnersFirst(layouts)
      .slice(0, KEPT_LAYOUTS)
      .map(({ key }) => key),
  );
  for (const key of layouts.keys()) if (!kept.has(key)) layouts.delete(key);
}

function outearns(earnings: Earnings, trial: Trial, rival: keyof Trial, risk: number): boolean {
  const cap = capOf(trial);
  const layout: Sample = { visitors: trial.optimized.visitors, ...momentsOf(earnings, cap) };
  const baseline = sampleOf(trial[rival], cap);
  if (layout.earners < MIN_EARNERS || baseline.visitors < 1) return false;
  const everyone = pool(sampleOf(trial.holdout, cap), sampleOf(trial.optimized, cap));
  const baselineVariance = Math.max(scatterOf(baseline) / baseline.visitors, scatterOf(everyone) / everyone.visitors);
  const error = Math.sqrt(scatterOf(layout) / layout.visitors ** 2 + baselineVariance / baseline.visitors);
  const gap = layout.sum / layout.visitors - baseline.sum / baseline.visitors;
  const information = informationOf(everyone.earners, 0.5);
  return gap > error * boundary(information, risk);
}

/**
 * A layout that was rare at first is judged best without that time, so each closed cohort is tried as a start. The
 * starts share the risk as 1/2, 1/6, 1/12 and so on, which never adds up to more than the whole.
 */
function isProven(key: string, closed: readonly Cohort[], rival: keyof Trial, risk: number): boolean {
  return closed.some((_, start) => {
    const cohorts = closed.slice(start);
    const trial = sumOf(
      TRIAL,
      cohorts.map(({ goal }) => goal),
    );
    // Where rewards can be negative, leaving some out could flatter a layout.
    if ([...trial.holdout.earnings.keys(), ...trial.optimized.earnings.keys()].some((edge) => edge < 0)) return false;
    const earnings = sumOf(
      EARNINGS,
      cohorts.map(({ layouts }) => layouts.get(key)),
    );
    return outearns(earnings, trial, rival, risk / ((start + 1) * (start + 2)));
  });
}

/** The leading layout, then those with the most conversions that can still be shown. */
export function reportLayouts({ open, closed }: Measurement, edition: Edition, leader: Layout): Report["layouts"] {
  const { slots, exclude } = spaceOf(edition);
  const layouts = new Map<string, Earnings>();
  for (const cohort of [...closed, ...open.values()]) addEntries(EARNINGS, layouts, cohort.layouts);
  const isCurrent = (layout: Layout): boolean =>
    Object.keys(layout).length === slots.length &&
    slots.every(({ id, variants }) => variants.includes(layout[id])) &&
    isAllowed(layout, exclude);
  const others = mostEarnersFirst(layouts)
    .filter(({ key }) => key !== keyOf(leader))
    .map(({ key }): Layout => JSON.parse(key))
    .filter(isCurrent);
  // Any layout might have come out on top, so all share the risk, shown or not, and each has two rivals.
  const risk = RISK.layouts / (2 * countCombinations(slots));
  return [leader, ...others].slice(0, SHOWN_LAYOUTS).map((layout) => {
    const key = keyOf(layout);
    return {
      layout: toIds(Object.fromEntries(slots.map(({ id, variants }) => [id, layout[id] ?? variants[0]]))),
      conversions: momentsOf(layouts.get(key) ?? EARNINGS.create()).earners,
      provenOverDefault: isProven(key, closed, "holdout", risk),
      provenOverOthers: isProven(key, closed, "optimized", risk),
    };
  });
}
