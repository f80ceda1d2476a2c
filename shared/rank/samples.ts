// Cells as the scorers read them, a bounded batch at a time.
import { valuesIn } from "./actions.ts";
import { type Period, widthOf } from "./counts.ts";
import type { Example } from "./scales.ts";

/** Rewards that one context and action earned. Counts may be fractions, which weigh it. */
export interface Sample extends Example {
  /** When, roughly. */
  readonly at: number;
  readonly trials: number;
  /** Those other than 0, which the remaining trials earned. */
  readonly rewards: readonly (readonly [reward: number, count: number])[];
}

/** In pairs of terms. It bounds the time and memory of one fit. */
const BATCH_COST = 1_500_000;
const CELL_COST = 20;
const CHARACTERS_PER_COST = 8;

/** What a sample takes of a batch, as a share. */
export function shareOfBatch({ context, action, rewards }: Sample, characters = 0): number {
  const pairs = (valuesIn(context) + 1) * (valuesIn(action.features) + 2);
  return (CELL_COST + pairs + rewards.length + characters / CHARACTERS_PER_COST) / BATCH_COST;
}

/** The oldest cells, as many as one fit can take. `failureShares` says what an unrewarded trial counts for, by period. */
export function readOldest(periods: readonly Period[], failureShares: readonly number[]): Sample[] {
  const samples: Sample[] = [];
  let filled = 0;
  for (const [period, { start, level, cells }] of periods.entries()) {
    for (const [key, cell] of cells) {
      if (filled >= 1) return samples;
      const { context, action } = JSON.parse(key) as Example;
      // A reward may come after its cell was thinned out. It then counts as a trial of its own.
      const rewards = [...(cell.rewards ?? [])].filter(([, count]) => count > 0);
      const rewarded = rewardedIn({ rewards });
      const trials = rewarded + Math.max(0, cell.trials - rewarded) * failureShares[period];
      const sample = { context, action, at: start + widthOf(level) / 2, trials, rewards };
      filled += shareOfBatch(sample, key.length);
      samples.push(sample);
    }
  }
  return samples;
}

/** Returns the time before which no cell is left. */
export function dropOldest(periods: readonly Period[], count: number): number {
  let left = count;
  for (const { start, cells } of periods) {
    for (const key of cells.keys()) {
      if (left-- <= 0) return start;
      cells.delete(key);
    }
  }
  return periods[periods.length - 1].start;
}

export function rewardedIn({ rewards }: Pick<Sample, "rewards">): number {
  return rewards.reduce((total, [, count]) => total + count, 0);
}
