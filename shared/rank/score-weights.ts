// Scores actions under a policy's weights: the mean and every draw at once, as lanes of one array.
import { entryOf } from "../maps.ts";
import { sigmoid } from "../math/logistic.ts";
import { addScaled } from "../math/vectors.ts";
import { actionTerms, contextTerms, type Scales, type Term, termIdsOf } from "./features.ts";
import type { AddNoise } from "./noise.ts";
import { categoryOf } from "./priors.ts";
import type { Action, Features } from "./schema.ts";
import type { Weights } from "./weights.ts";

/** For each action: its expected reward, then its reward in each draw. */
export type ScoreActions = (context: Features, actions: readonly Action[]) => Float64Array[];

type ScoreTerms = (ofContext: readonly Term[], ofActions: readonly Term[][]) => Float64Array[];

function prepare({ link, ids, values, unseen }: Weights, addNoise: AddNoise): ScoreTerms {
  const width = values.length / ids.length;
  const offsets = new Map<string, Map<string, number>>();
  for (const [place, id] of ids.entries()) {
    const [ofContext, ofAction] = termIdsOf(id);
    entryOf(offsets, ofAction, () => new Map()).set(ofContext, place * width);
  }

  /** Adds what one term of an action is worth in this context. */
  function addWorth(lanes: Float64Array, actionTerm: Term, ofContext: readonly Term[]): Float64Array {
    const partners = offsets.get(actionTerm.id);
    let unseenVariance = 0;
    for (const { id, kind, value } of ofContext) {
      const offset = partners?.get(id);
      if (offset === undefined) unseenVariance += value ** 2 * (unseen[categoryOf(kind, actionTerm.kind) ?? ""] ?? 0);
      else for (let lane = 0; lane < width; lane++) lanes[lane] += value * values[offset + lane];
    }
    if (unseenVariance > 0) addNoise(lanes, actionTerm.id, Math.sqrt(unseenVariance));
    return lanes;
  }

  return (ofContext, ofActions) => {
    // Actions that share a term share the work, and the doubt.
    const worths = new Map<string, Float64Array>();
    const worthOf = (term: Term): Float64Array =>
      entryOf(worths, term.id, () => addWorth(new Float64Array(width), term, ofContext));
    const scores = new Float64Array(ofActions.length * width);
    const byAction = ofActions.map((terms, action) => {
      const lanes = scores.subarray(action * width, (action + 1) * width);
      for (const term of terms) {
        if (term.kind === "id") addWorth(lanes, term, ofContext);
        else addScaled(lanes, worthOf(term), term.value);
      }
      return lanes;
    });
    if (link === "logistic") for (let place = 0; place < scores.length; place++) scores[place] = sigmoid(scores[place]);
    return byAction;
  };
}

/** With two factors, a score is the chance of a reward times its size. */
export function scoreByWeights(factors: readonly Weights[], scales: Scales, addNoise: AddNoise): ScoreActions {
  const scorers = factors.map((weights, index) =>
    prepare(weights, (lanes, name, deviation) => addNoise(lanes, index + name, deviation)),
  );
  return (context, actions) => {
    const ofContext = contextTerms(context, scales);
    const ofActions = actions.map((action) => actionTerms(action, scales));
    return scorers
      .map((score) => score(ofContext, ofActions))
      .reduce((products, factor) =>
        products.map((lanes, action) => lanes.map((score, lane) => score * factor[action][lane])),
      );
  };
}
