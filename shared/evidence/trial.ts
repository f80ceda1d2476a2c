// The two groups that every comparison is between.
import { chooseCap, EARNINGS, type Earnings } from "./earnings.ts";
import { type Summable, sumOf } from "./summable.ts";

export interface Group {
  visitors: number;
  readonly earnings: Earnings;
}

export interface Trial {
  readonly holdout: Group;
  readonly optimized: Group;
}

const createGroup = (): Group => ({ visitors: 0, earnings: EARNINGS.create() });

function addGroup(into: Group, from: Group): void {
  into.visitors += from.visitors;
  EARNINGS.add(into.earnings, from.earnings);
}

export const TRIAL: Summable<Trial> = {
  create: () => ({ holdout: createGroup(), optimized: createGroup() }),
  add(into, from) {
    addGroup(into.holdout, from.holdout);
    addGroup(into.optimized, from.optimized);
  },
};

export function groupOf(trial: Trial, { holdout }: { readonly holdout: boolean }): Group {
  return holdout ? trial.holdout : trial.optimized;
}

export function visitorsOf({ holdout, optimized }: Trial): number {
  return holdout.visitors + optimized.visitors;
}

export function capOf({ holdout, optimized }: Trial): number {
  return chooseCap(sumOf(EARNINGS, [holdout.earnings, optimized.earnings]));
}
