// Where each number lies and how much it varies, so that a price in cents learns as well as one in dollars.
import { entryOf } from "../maps.ts";
import { eachNumber, type Scales } from "./features.ts";
import type { Action, Features, Scale } from "./schema.ts";

export interface Example {
  readonly context: Features;
  readonly action: Action;
}

const MAX_SCALES = 1000;
/** A side with more numbers than this is a vector of some kind, and curves on them all would cost more than they earn. */
const MAX_CURVED = 8;
const MIN_CURVED_LEVELS = 5;
/** The share at each end that is pulled in, so that one wild value does not squash the others. */
const TAIL = 0.01;

function measure(all: readonly Features[], known: Readonly<Record<string, Scale>> = {}): Record<string, Scale> {
  const samples = new Map<string, number[]>();
  for (const features of all) eachNumber(features, (id, value) => entryOf(samples, id, () => []).push(value));
  const scales = new Map(Object.entries(known));
  for (const [id, values] of [...samples].sort(([, one], [, other]) => other.length - one.length)) {
    if (scales.has(id) || scales.size >= MAX_SCALES) continue;
    const sorted = Float64Array.from(values).sort();
    const tail = Math.floor(TAIL * sorted.length);
    const last = sorted.length - 1;
    if (sorted[0] === sorted[last]) continue;
    if (sorted[tail] < sorted[last - tail]) sorted.fill(sorted[tail], 0, tail).fill(sorted[last - tail], last - tail);
    const centre = sorted.reduce((total, value) => total + value) / sorted.length;
    const spread = Math.sqrt(sorted.reduce((total, value) => total + (value - centre) ** 2, 0) / sorted.length);
    const curved = samples.size <= MAX_CURVED && new Set(sorted).size >= MIN_CURVED_LEVELS;
    if (spread > 0) scales.set(id, { centre, spread, optional: values.length < all.length, curved });
  }
  return Object.fromEntries(scales);
}

/** Scales that are `known` stay as they are, since weights already rest on them. A number that never varies gets none. */
export function measureScales(examples: readonly Example[], known?: Scales): Scales {
  const contexts = examples.map(({ context }) => context);
  const actions = examples.map(({ action }) => action.features ?? {});
  return { context: measure(contexts, known?.context), action: measure(actions, known?.action) };
}
