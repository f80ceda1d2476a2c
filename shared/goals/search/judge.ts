// A formula's fitness: the outcome of the policy that it trains. Each half of the rows trains a policy that the other half
// values, since on its own rows a formula would be credited with their luck.
import { memoized } from "../../maps.ts";
import { correlationOf, meanOf } from "../../math/moments.ts";
import { addScaled, dot } from "../../math/vectors.ts";
import { type Grid, rewardsOf, type Sample } from "./log.ts";
import { fitRewards, type Policy, trainPolicy } from "./policy.ts";

export interface Judged {
  readonly formula: string;
  /** For each decision, by the outcome's model. */
  readonly outcome: number;
  /**
   * The gain over the baseline, less one standard error and a charge for predicting badly. Among hundreds of
   * formulas some are lucky, and a bold departure from the baseline has the most room for luck.
   */
  readonly fitness: number;
}

export type Judge = (formula: string) => Judged;

/**
 * What a formula that predicts nothing gives up, as a share of the mean outcome. Of two formulas that favour the same
 * layouts today, the one that tracks the outcome from visitor to visitor is the safer for variants that are yet to come.
 */
const WORTH_OF_PREDICTING = 0.15;

export function createJudge(grid: Grid, halves: readonly [Sample, Sample], baseline: string): Judge {
  const valuers = halves.map((half) => fitRewards(grid, half, half.outcomes)).reverse();
  function train(formula: string): { policy: Policy; correlation: number }[] {
    return halves.map((half) => {
      const rewards = rewardsOf(half, formula);
      return { policy: trainPolicy(grid, half, rewards), correlation: correlationOf(rewards, half.outcomes) };
    });
  }
  const baselines = train(baseline);
  const predictable = Math.max(1e-3, meanOf(baselines.map(({ correlation }) => correlation)));
  const stake = WORTH_OF_PREDICTING * Math.abs(meanOf(halves.map(({ outcomes }) => meanOf(outcomes))));

  function judge(formula: string): Judged {
    const views = train(formula).map(({ policy, correlation }, half) => {
      const { means, deviations } = valuers[half];
      const change = addScaled(policy.slice(), baselines[half].policy, -1);
      const variance = meanOf(deviations.map((deviation) => dot(change, deviation) ** 2));
      return { outcome: dot(policy, means), gain: dot(change, means), variance, correlation };
    });
    const average = (key: keyof (typeof views)[0]): number => meanOf(views.map((view) => view[key]));
    const doubt = Math.sqrt(average("variance") / views.length);
    const blindness = Math.max(0, 1 - average("correlation") / predictable);
    return { formula, outcome: average("outcome"), fitness: average("gain") - doubt - stake * blindness };
  }
  return memoized(judge);
}
