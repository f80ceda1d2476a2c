// From observations to the sparse rows that the model fits: a column for each pair of terms that has occurred.

import { LIMITS } from "../limits.ts";
import { entryOf } from "../maps.ts";
import { sum } from "../math/vectors.ts";
import { buildRows, type Feature, type Rows } from "../model/rows.ts";
import { actionTerms, contextTerms, eraTerm, readTerm, type Scales, termIdsOf, weightId } from "./features.ts";
import { categoryOf } from "./priors.ts";
import type { Observation } from "./targets.ts";

/** Time takes a step back where these shares of the trials are newer. */
const ERAS = [1 / 16, 1 / 4, 1 / 2];

/** The times before which each step applies, newest first. Observations come oldest first. */
function eraBounds(observations: readonly Observation[]): number[] {
  const total = sum(observations.map(({ trials }) => trials));
  const bounds = new Set<number>();
  let newer = 0;
  for (let index = observations.length - 1, era = 0; index > 0 && era < ERAS.length; index--) {
    const { sample, trials } = observations[index];
    newer += trials;
    if (newer < ERAS[era] * total || observations[index - 1].sample.at === sample.at) continue;
    bounds.add(sample.at);
    while (newer >= ERAS[era] * total) era++;
  }
  return [...bounds];
}

/** Pairs of the same two fields form a group, which may turn out to matter more or less than the others. */
function featureOf(id: string, mean: number | undefined): Feature {
  const [ofContext, ofAction] = termIdsOf(id).map(readTerm);
  const category = categoryOf(ofContext.kind, ofAction.kind) ?? "curve";
  return { id, category, group: JSON.stringify([ofContext.field, ofAction.field]), mean };
}

/** `known` lists the weights that need a column even if no row has them, each with its prior mean. */
export function encodeRows(observations: readonly Observation[], scales: Scales, known: Map<string, number>): Rows {
  const builder = buildRows();
  const ids = [...known.keys()];
  const knownColumns = new Map(ids.map((id, column) => [id, column]));
  const columns = new Map<string, Map<string, number>>();
  const bounds = eraBounds(observations);
  for (const { sample, trials, total } of observations) {
    const ofContext = contextTerms(sample.context, scales);
    for (const [step, bound] of bounds.entries()) if (sample.at < bound) ofContext.push(eraTerm(step));
    for (const actionTerm of actionTerms(sample.action, scales)) {
      const partners = entryOf(columns, actionTerm.id, () => new Map());
      for (const { id, kind, value } of ofContext) {
        if (!categoryOf(kind, actionTerm.kind)) continue;
        let column = partners.get(id);
        if (column === undefined) {
          const weight = weightId(id, actionTerm.id);
          column = knownColumns.get(weight) ?? ids.push(weight) - 1;
          partners.set(id, column);
        }
        builder.put(column, value * actionTerm.value);
      }
    }
    builder.end(trials, total);
  }
  const rows = builder.build();
  const kept = ids.length > FEW_WEIGHTS ? keepCommonest(rows, ids.length, known.size) : undefined;
  const keptIds = kept?.columns.map((column) => ids[column]) ?? ids;
  return { ...(kept?.rows ?? rows), features: keptIds.map((id) => featureOf(id, known.get(id))) };
}

/** Past this many, a weight that one trial alone bears on is left out. It would cost time and stay near its prior. */
const FEW_WEIGHTS = 300;
const MIN_SUPPORT = 2;

function keepCommonest(rows: Rows, count: number, knownCount: number): { rows: Rows; columns: number[] } {
  const { starts, columns, values, trials, totals } = rows;
  const support = new Float64Array(count).fill(MIN_SUPPORT, 0, knownCount);
  for (let row = 0; row < trials.length; row++) {
    const weight = Math.max(1, trials[row]);
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) support[columns[entry]] += weight;
  }
  // Of two with equal support the later one stays, as it is likelier to come again.
  const supported = [...support.keys()].filter((column) => support[column] >= MIN_SUPPORT);
  const kept = supported.sort((one, other) => support[other] - support[one] || other - one).slice(0, LIMITS.weights);
  const places = new Int32Array(count).fill(-1);
  for (const [place, column] of kept.entries()) places[column] = place;
  const builder = buildRows(columns.length);
  for (let row = 0; row < trials.length; row++) {
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      if (places[columns[entry]] >= 0) builder.put(places[columns[entry]], values[entry]);
    }
    builder.end(trials[row], totals[row]);
  }
  return { rows: builder.build(), columns: kept };
}
