// Fits a function of the state, which may be a label, numbers, or both. Each kind of flexibility is a category of the one
// model, so it shrinks to nothing where the data has no use for it.

import { deviationOf, meanOf, standardize } from "../../math/moments.ts";
import { addScaled } from "../../math/vectors.ts";
import { fit, type Prior } from "../../model/fit.ts";
import { buildRows, type Rows } from "../../model/rows.ts";

/** The distinct states. A function of the state is an array with a value for each. */
export interface States {
  readonly count: number;
  readonly labels?: readonly string[];
  /** One array for each feature. */
  readonly features: readonly Float64Array[];
}

export interface Observations {
  readonly states: readonly number[];
  readonly values: Float64Array;
}

interface Basis {
  readonly category: "guide" | "borrowed" | "slope" | "bend" | "curve";
  readonly values: Float64Array;
}

const CATEGORIES: Prior["categories"] = {
  level: { variance: 100 },
  guide: { variance: 4 },
  borrowed: { variance: 0.1, doubt: 1.5 },
  label: { variance: 1, doubt: 1 },
  slope: { variance: 0.1, doubt: 1.5 },
  bend: { variance: 0.01, doubt: 1.5 },
  curve: { variance: 0.03, doubt: 1.5 },
};

const KNOTS = [-1.2, 0, 1.2];

/** Smooth hinges along one direction through the states. */
function hinges(category: Basis["category"], direction: Float64Array, knots: readonly number[]): Basis[] {
  const position = standardize(direction);
  return knots.map((knot) => ({ category, values: position.map((each) => Math.sqrt(0.5 + (each - knot) ** 2)) }));
}

function rowsOf(states: States, bases: readonly Basis[], trials: Float64Array, totals: Float64Array): Rows {
  const rows = buildRows(states.count * (bases.length + 2));
  const level = rows.column({ id: "level", category: "level" });
  const columns = bases.map(({ category }, index) => rows.column({ id: `basis ${index}`, category }));
  for (let state = 0; state < states.count; state++) {
    if (trials[state] === 0) continue;
    rows.put(level, 1);
    for (let basis = 0; basis < bases.length; basis++) rows.put(columns[basis], bases[basis].values[state]);
    if (states.labels) rows.put(rows.column({ id: `label ${states.labels[state]}`, category: "label" }), 1);
    rows.end(trials[state], totals[state]);
  }
  return rows.build();
}

function fitOnce(
  states: States,
  bases: readonly Basis[],
  seen: Observations,
  likelihood: Prior["likelihood"],
): Float64Array {
  const [trials, totals] = [new Float64Array(states.count), new Float64Array(states.count)];
  for (const [index, state] of seen.states.entries()) {
    trials[state]++;
    totals[state] += seen.values[index];
  }
  const { ids, means } = fit(rowsOf(states, bases, trials, totals), { likelihood, categories: CATEGORIES });
  const weights = new Map(ids.map((id, column) => [id, means[column]]));
  const fitted = new Float64Array(states.count).map(
    (_, state) => means[0] + (weights.get(`label ${states.labels?.[state]}`) ?? 0),
  );
  for (const [index, { values }] of bases.entries()) addScaled(fitted, values, means[index + 1]);
  return fitted;
}

function plainBases({ features }: States): Basis[] {
  return features.flatMap((values) => [
    { category: "slope", values: standardize(values) },
    ...hinges("bend", values, [0]),
  ]);
}

/**
 * The log-odds of several sets of observations that are 0 or 1. A first fit finds the direction that matters to each. A
 * second bends it, and may borrow the others' directions, since what moves one choice tends to move the rest.
 */
export function fitLogOdds(states: States, sets: readonly Observations[], onFit: () => void): Float64Array[] {
  const bases = plainBases(states);
  function fitWith(more: readonly Basis[], seen: Observations): Float64Array {
    onFit();
    return fitOnce(states, [...bases, ...more], seen, { type: "logistic" });
  }
  const first = sets.map((seen) => fitWith([], seen));
  if (bases.length === 0) return first;
  const borrowed = first.map((values): Basis => ({ category: "borrowed", values: standardize(values) }));
  return sets.map((seen, set) => fitWith([...hinges("curve", first[set], KNOTS), ...borrowed.toSpliced(set, 1)], seen));
}

/** The mean of the observations, which is likely to follow the function `guide`. */
export function fitMean(states: States, seen: Observations, guide: Float64Array): Float64Array {
  const [mean, unit] = [meanOf(seen.values), deviationOf(seen.values)];
  if (unit < 1e-9) return new Float64Array(states.count).fill(mean);
  const scaled = { states: seen.states, values: standardize(seen.values) };
  const bases: Basis[] = [...plainBases(states), { category: "guide", values: standardize(guide) }];
  const first = fitOnce(states, bases, scaled, { type: "gaussian", noiseVariance: 0.25 });
  const noise = deviationOf(scaled.values.map((value, index) => value - first[seen.states[index]]));
  const curves = states.features.length > 0 ? hinges("curve", first, KNOTS) : [];
  const second = fitOnce(states, [...bases, ...curves], scaled, { type: "gaussian", noiseVariance: noise ** 2 + 1e-6 });
  return second.map((value) => mean + unit * value);
}
