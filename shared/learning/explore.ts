// From what is believed to what is shown: Thompson sampling, narrowed to suit traffic that is finite.
import type { Positions } from "../layout/frame.ts";
import { logit, sigmoid } from "../math/logistic.ts";
import type { Random } from "../math/random.ts";
import { addScaled, sum } from "../math/vectors.ts";
import { sumColumns } from "../model/rows.ts";
import { DAY, HOUR, MINUTE } from "../time.ts";
import type { Findings } from "./estimate.ts";
import type { Model } from "./model.ts";

/** The share of traffic for variants that have earned nothing and cannot be judged yet. */
const PATIENCE = 0.15;
/** The odds of a shift are narrowed as the draws are. Faint suspicions never end, and seldom repay their full share. */
const SUSPICION_POWER = 1.5;
/** Lifts a variant above all the others of its slot. */
const FORCE = 50;

/** As many mirrored pairs of draws as keep a policy within about 600 KB. */
export function countDeviations({ length }: Positions): number {
  return Math.max(8, Math.min(64, Math.floor(80_000 / length)));
}

/** A template is taken to run this much longer than it has so far. */
const TIME_AHEAD = 14 * DAY;

/**
 * Draws of the posterior's full width pay for knowledge that comes too late to use, and much narrower ones let a wrong
 * leader stay. The more each variant will be tried over the template's life, the more a better leader is worth.
 * The width also grows with age, so that every doubt is settled in the end.
 */
function widthOf(findings: readonly Findings[], { variantCount }: Positions, at: number): number {
  // The noise of a value goal's rate and that of its sizes add up.
  const information = 1 / sum(findings.map(({ response }) => 1 / response.information));
  const age = Math.max(HOUR, at - findings[0].tables[0].period.start * HOUR);
  const lifelong = (information * (age + TIME_AHEAD)) / age / variantCount;
  const forTraffic = Math.max(0.42, Math.min(0.68, 0.52 + 0.05 * Math.log(lifelong / 600)));
  return Math.min(1, forTraffic + 0.05 * Math.log1p(age / TIME_AHEAD));
}

export function drawWeights(
  model: Model,
  findings: readonly Findings[],
  positions: Positions,
  window: number,
  at: number,
  random: Random,
): Float32Array[] {
  const [main] = findings;
  const width = widthOf(findings, positions, at);
  const draws = model.deviations.flatMap((deviation) =>
    [width, -width].map((scale) => addScaled(new Float32Array(model.means), deviation, scale)),
  );
  const share = (part: number): Float32Array[] => {
    const first = random.below(draws.length);
    return Array.from(
      { length: Math.floor(part * draws.length + random.uniform()) },
      (_, index) => draws[(first + index) % draws.length],
    );
  };

  const suspicion = sigmoid(SUSPICION_POWER * logit(main.shifts.suspicion));
  for (const draw of share(suspicion)) addScaled(draw, main.shifts.suspect(random), 1);

  const claims = claimsToPatience(main, positions, window, at);
  const claimants = Array.from(positions.slotStarts.subarray(1), (end, slot) =>
    [...claims.keys()].slice(positions.slotStarts[slot], end).filter((variant) => claims[variant] > 0),
  );
  const turn = random.below(positions.variantCount);
  for (const [index, draw] of share(PATIENCE * Math.max(...claims)).entries()) {
    for (const variants of claimants)
      if (variants.length > 0) draw[variants[(turn + index) % variants.length]] += FORCE;
  }
  return draws;
}

/** Patience grows over these first minutes, in which even buyers that are quick may not have come. */
const FULL_PATIENCE = 10 * MINUTE;

/**
 * For each variant, from 0 to 1. One with no conversion may be new, or its buyers may be slow: until one of them comes,
 * or its first window closes, the data cannot tell that from its being poor.
 */
function claimsToPatience(
  { rows, tables, response }: Findings,
  { slotStarts, variantCount }: Positions,
  window: number,
  at: number,
): Float64Array {
  const earnings = sumColumns(rows, rows.totals.map(Math.abs));
  return Float64Array.from({ length: variantCount }, (_, variant) => {
    if (earnings[variant] > 0) return 0;
    const slot = slotStarts.findLastIndex((start) => start <= variant);
    const share = sum(tables.map(({ variantTrials }) => variantTrials[variant])) / response.trials;
    if (share * response.information < 3 && share * (slotStarts[slot + 1] - slotStarts[slot]) < 0.25) return 1;
    const age = at - (tables.find(({ variantTrials }) => variantTrials[variant] > 0)?.meanTime ?? at);
    return age < window ? Math.max(0, Math.min(1, age / FULL_PATIENCE)) : 0;
  });
}
