// Narrow draws suit weights that many actions share, which are learned whatever is shown. An action's own weight is learned
// only by showing it, so a newcomer gets wider draws, as far as it is likely to be offered often enough to repay them.
import { entryOf } from "../maps.ts";
import { sum } from "../math/vectors.ts";
import { expand } from "../model/likelihood.ts";
import { scoreRows, sumSquaredColumns } from "../model/rows.ts";
import type { FittedRegression } from "./regression.ts";

/** The doubt added to an action that was never shown, in standard deviations of actions' own weights. */
const WELCOME = 2.5;
/** Actions are taken to recur until more trials than this say otherwise. */
const BENEFIT_OF_DOUBT = 20;

export interface Newcomers {
  /** The columns of actions' own weights, each with the deviation to add to its draws. */
  readonly doubts: readonly (readonly [column: number, deviation: number])[];
  /** The variances to draw from for an action that has no such columns. */
  readonly unseen: { readonly action: number; readonly taste: number };
}

export function newcomersOf({ rows, observations, likelihood, means, categories }: FittedRegression): Newcomers {
  const { curvatures } = expand(likelihood, rows, scoreRows(rows, means));
  const { variance } = categories.action;
  /** The share of the doubt about an action's own weight that this much information leaves. */
  const leftBy = (information: number): number => 1 / (1 + information * variance);

  const byAction = new Map<string, number[]>();
  for (const [row, { sample }] of observations.entries())
    entryOf(byAction, sample.action.id, () => []).push(curvatures[row]);
  const informations = [...byAction.values()].map(sum);
  const recurrence = Math.max(0, 1 - byAction.size / (sum(rows.trials) + BENEFIT_OF_DOUBT));
  // How much has been learned of the action that a typical decision chose: what a newcomer can hope to reach.
  const reach = sum(informations.map((each) => each * (1 - leftBy(each)))) / sum(informations) || 0;
  const welcome = WELCOME * reach * Math.sqrt(variance);

  const byColumn = sumSquaredColumns(rows, curvatures);
  return {
    doubts: [...rows.features.keys()]
      .filter((column) => rows.features[column].category === "action")
      .map((column) => [column, welcome * leftBy(byColumn[column] + (rows.summary?.curvatures[column] ?? 0))]),
    unseen: { action: recurrence * variance + welcome ** 2, taste: recurrence * categories.taste.variance },
  };
}
