// What the policy has found to matter, for people to read. Single weights cannot say that, since many explain the same
// thing, so recent actions are scored for recent visitors and kinds of action are compared.
import * as z from "zod";
import { entryOf } from "../maps.ts";
import type { Steps } from "../math/steps.ts";
import { addScaled, sum } from "../math/vectors.ts";
import { actionTerms, contextTerms, readTerm, type Scales, type Term } from "./features.ts";
import type { Sample } from "./samples.ts";
import type { Action } from "./schema.ts";
import type { ScoreActions } from "./score-weights.ts";

export const effectSchema = z.object({
  action: z.string().describe('Which actions, such as "topic: sport", "high price" or an id.'),
  context: z.string().nullable().describe("For whom, in the same words. Null if for everyone."),
  effect: z.number().describe("The model's estimate, and no proof: 0.3 means 30% more than the average action earns."),
  low: z.number(),
  high: z.number().describe("With `low`, about a 95% range."),
});

export type Effect = z.output<typeof effectSchema>;

export interface RankSummary {
  readonly effects: readonly Effect[];
}

const VISITORS = 80;
const ACTIONS = 24;
/** An audience is described only if this many of those visitors are in it. */
const MIN_AUDIENCE = 4;
const MAX_EFFECTS = 12;
/** In standard deviations. The priors pull chance effects toward nil, so listing many needs no wider range. */
const RANGE = 1.96;
const EVERYONE = "";

/** The kinds that some features belong to. The entries of an embedding mean nothing to a reader. */
function kindsOf(terms: readonly Term[]): string[] {
  return terms.flatMap(({ id, kind, value }) => {
    const { field, text } = readTerm(id);
    if (kind === "id") return text as string;
    if (kind === "number" && !id.endsWith("]")) return `${value > 0 ? "high" : "low"} ${field}`;
    return kind === "category" && text !== undefined ? `${field}: ${text}` : [];
  });
}

function latestActions(samples: readonly Sample[]): Action[] {
  const actions = new Map<string, Action>();
  for (const { action } of samples.toReversed()) if (actions.size < ACTIONS) entryOf(actions, action.id, () => action);
  return [...actions.values()];
}

const deviationOf = (lanes: Float64Array): number =>
  Math.sqrt(sum(lanes.map((draw) => (draw - lanes[0]) ** 2)) / (lanes.length - 1));
const isClear = (lanes: Float64Array): boolean => Math.abs(lanes[0]) > 0.01 + RANGE * deviationOf(lanes);

function meanOf(members: readonly Float64Array[]): Float64Array {
  const mean = new Float64Array(members[0].length);
  for (const lanes of members) addScaled(mean, lanes, 1 / members.length);
  return mean;
}

/** The positions of each kind's members. Of kinds with the same members, only the first is kept. */
function groupByKind(kinds: readonly string[][]): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const [member, own] of kinds.entries()) for (const kind of own) entryOf(groups, kind, () => []).push(member);
  const distinct = new Map<string, [string, number[]]>();
  for (const group of groups) entryOf(distinct, group[1].join(), () => group);
  return new Map(distinct.values());
}

export function* describeEffects(score: ScoreActions, samples: readonly Sample[], scales: Scales): Steps<Effect[]> {
  const actions = latestActions(samples);
  const stride = Math.ceil(samples.length / VISITORS);
  const contexts = samples.filter((_, index) => index % stride === 0).map(({ context }) => context);
  const kinds = groupByKind(actions.map((action) => kindsOf(actionTerms(action, scales))));
  const audiences = groupByKind(contexts.map((context) => [EVERYONE, ...kindsOf(contextTerms(context, scales))]));
  const scores: Float64Array[][] = [];
  for (const context of contexts) if (scores.push(score(context, actions)) % 16 === 0) yield;

  const effects: Effect[] = [];
  const overall = new Map<string, Float64Array>();
  for (const [audience, visitors] of audiences) {
    if (audience !== EVERYONE && visitors.length < MIN_AUDIENCE) continue;
    const byAction = actions.map((_, action) => meanOf(visitors.map((visitor) => scores[visitor][action])));
    const average = meanOf(byAction);
    const unit = meanOf(byAction.map((lanes) => lanes.map(Math.abs)));
    for (const [kind, members] of kinds) {
      const mean = meanOf(members.map((member) => byAction[member]));
      const lanes = mean.map((worth, lane) => (worth - average[lane]) / unit[lane]);
      // Everyone comes first. After that, an audience is news only where it differs.
      const usual = entryOf(overall, kind, () => lanes);
      if (!isClear(lanes) || (usual !== lanes && !isClear(addScaled(lanes.slice(), usual, -1)))) continue;
      const [effect, reach] = [lanes[0], RANGE * deviationOf(lanes)];
      effects.push({ action: kind, context: audience || null, effect, low: effect - reach, high: effect + reach });
    }
  }
  const clearance = ({ low, high }: Effect): number => Math.min(Math.abs(low), Math.abs(high));
  return effects.sort((one, other) => clearance(other) - clearance(one)).slice(0, MAX_EFFECTS);
}
