// What the log of a ranker folds into: counts for the learner, and sums of bounded size for the report.

import type { Summable } from "../evidence/summable.ts";
import { createTimeline, periodAt, type Timeline } from "../evidence/timeline.ts";
import { createTotals, creditTotals, type Totals } from "../evidence/totals.ts";
import type { Outcome, Ranking } from "../log/record.ts";
import { entryOf } from "../maps.ts";
import { DAY } from "../time.ts";

export { countRanking, createRankCounts, creditRanking, type RankCounts } from "./counts.ts";

export interface ActionTotals extends Totals {
  lastChosenAt: number;
  /** When counting began. What earlier decisions earn is passed over, since they are not counted here. */
  readonly since: number;
}

export interface RankEvidence {
  readonly totals: Totals;
  readonly timeline: Timeline<Totals>;
  /** By id: those chosen most, of late. */
  readonly actions: Map<string, ActionTotals>;
  /** The last time that an action which has since been dropped was chosen. */
  droppedThrough: number;
}

const KEPT_ACTIONS = 500;
const HALF_LIFE = 7 * DAY;

const TOTALS: Summable<Totals> = {
  create: createTotals,
  add(into, from) {
    into.decisions += from.decisions;
    into.conversions += from.conversions;
    into.value += from.value;
  },
};

export function createRankEvidence(): RankEvidence {
  return { totals: createTotals(), timeline: createTimeline(), actions: new Map(), droppedThrough: -1 };
}

function totalsFor(evidence: RankEvidence, { at, choice }: Ranking): Totals[] {
  const { totals, timeline, actions, droppedThrough } = evidence;
  const all = [totals, periodAt(TOTALS, timeline, at)];
  if (at < (actions.get(choice)?.since ?? droppedThrough + 1)) return all;
  const action = entryOf(actions, choice, () => ({ ...createTotals(), lastChosenAt: at, since: droppedThrough + 1 }));
  action.lastChosenAt = Math.max(action.lastChosenAt, at);
  return [...all, action];
}

/** Counts a decision or, with a weight of -1, takes it back. */
export function countRankVisit(evidence: RankEvidence, ranking: Ranking, weight: 1 | -1): void {
  for (const totals of totalsFor(evidence, ranking)) totals.decisions += weight;
}

/** Replaces a decision's outcome. */
export function creditRankVisit(evidence: RankEvidence, ranking: Ranking, before: Outcome, after: Outcome): void {
  for (const totals of totalsFor(evidence, ranking)) creditTotals(totals, before, after);
}

/** Says that every record up to `at` has been counted. Past a bound, the least chosen actions leave the list. */
export function settleRank(evidence: RankEvidence, at: number): void {
  const { actions } = evidence;
  if (actions.size <= 2 * KEPT_ACTIONS) return;
  const standing = ({ decisions, lastChosenAt }: ActionTotals): number =>
    Math.log2(1 + decisions) - (at - lastChosenAt) / HALF_LIFE;
  const ranked = [...actions].sort(([, one], [, other]) => standing(other) - standing(one));
  for (const [id, { lastChosenAt }] of ranked.slice(KEPT_ACTIONS)) {
    evidence.droppedThrough = Math.max(evidence.droppedThrough, lastChosenAt);
    actions.delete(id);
  }
}
