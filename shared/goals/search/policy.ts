// The policy that some rewards would train, and what that policy would earn.
import { chooseCap, EARNINGS, revise } from "../../evidence/earnings.ts";
import { deviationOf, isConstant, meanOf } from "../../math/moments.ts";
import { createRandom } from "../../math/random.ts";
import { addScaled, sum } from "../../math/vectors.ts";
import { fit, type Prior } from "../../model/fit.ts";
import { scoreRows } from "../../model/rows.ts";
import { addRow, createSums, type Sums } from "../../offline/sums.ts";
import type { Grid, Sample } from "./log.ts";

/** A mean reward for each cell of the grid. */
export interface RewardModel {
  readonly means: Float64Array;
  /** Draws from the posterior, less those means. */
  readonly deviations: readonly Float64Array[];
}

/** For each cell, the share of all traffic that it would get. */
export type Policy = Float64Array;

/** In units of the rewards' standard deviation, of which a layout explains little. */
const CATEGORIES: Prior["categories"] = {
  base: { variance: 1 },
  context: { variance: 0.1 ** 2, doubt: 1 },
  variant: { variance: 0.05 ** 2, doubt: 1 },
  pair: { variance: 0.01 ** 2, doubt: 1 },
  contextVariant: { variance: 0.015 ** 2, doubt: 1 },
};

const DRAWS = 32;
/** Live traffic explores with draws narrower than the posterior, too. */
const DRAW_WIDTH = 0.6;

function withoutOutliers(rewards: Float64Array): Float64Array {
  const earnings = EARNINGS.create();
  for (let visit = 0; visit < rewards.length; visit++) if (rewards[visit] !== 0) revise(earnings, 0, rewards[visit]);
  const cap = chooseCap(earnings);
  if (cap === Number.POSITIVE_INFINITY) return rewards;
  const capped = new Float64Array(rewards.length);
  for (let visit = 0; visit < rewards.length; visit++) capped[visit] = Math.max(-cap, Math.min(cap, rewards[visit]));
  return capped;
}

/** Each cell's mean is weighted by inverse propensity, so it does not matter on which days its layout was favoured. */
export function fitRewards(
  { rows }: Grid,
  { cells, weights: ofVisits }: Sample,
  rawRewards: Float64Array,
): RewardModel {
  const rewards = withoutOutliers(rawRewards);
  const [mean, unit] = [meanOf(rewards), deviationOf(rewards)];
  const scale = isConstant(mean, unit) ? 0 : 1 / unit;
  const [weights, squares, sums] = [0, 1, 2].map(() => new Float64Array(rows.trials.length));
  for (let visit = 0; visit < cells.length; visit++) {
    const weight = ofVisits[visit];
    weights[cells[visit]] += weight;
    squares[cells[visit]] += weight ** 2;
    sums[cells[visit]] += weight * (rewards[visit] - mean);
  }
  const trials = weights.map((weight, cell) => weight && weight ** 2 / squares[cell]);
  const totals = weights.map((weight, cell) => weight && (trials[cell] * sums[cell] * scale) / weight);
  const posterior = fit(
    { ...rows, trials, totals },
    { likelihood: { type: "gaussian", noiseVariance: 1 }, categories: CATEGORIES },
  );
  // Every formula meets the same luck, so that their differences are their own.
  const random = createRandom(0);
  return {
    means: scoreRows(rows, posterior.means).map((score) => mean + unit * score),
    deviations: Array.from({ length: DRAWS }, () =>
      scoreRows(rows, posterior.deviation(random)).map((score) => unit * score),
    ),
  };
}

/** Each draw sends its share of traffic to its best layout, so a goal that barely prefers the right one earns less. */
export function trainPolicy(grid: Grid, sample: Sample, rewards: Float64Array): Policy {
  const { means, deviations } = fitRewards(grid, sample, rewards);
  const policy = new Float64Array(means.length);
  for (const deviation of deviations) {
    const scores = addScaled(means.slice(), deviation, DRAW_WIDTH);
    for (const { share, cells } of grid.contexts) {
      policy[cells.reduce((best, cell) => (scores[cell] > scores[best] ? cell : best))] += share / DRAWS;
    }
  }
  return policy;
}

/** The off-policy sums of the outcome. Neither the policy nor the model may have seen this sample. */
export function replay({ contexts }: Grid, policy: Policy, { means }: RewardModel, sample: Sample): Sums {
  const expectations = contexts.map(({ share, cells }) => sum(cells.map((cell) => policy[cell] * means[cell])) / share);
  const sums = createSums();
  for (const [visit, { propensity, outcome }] of sample.visits.entries()) {
    const [cell, context] = [sample.cells[visit], sample.contexts[visit]];
    const weight = policy[cell] / contexts[context].share / propensity;
    addRow(sums, { weight, reward: outcome, predicted: means[cell], expected: expectations[context] });
  }
  return sums;
}
