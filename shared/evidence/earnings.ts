// What a group of visitors earned. The sums are kept by size, so that a cap on outsized orders can be chosen when the
// report is read, and does not depend on the order in which they came.
import { entryOf } from "../maps.ts";
import { addEntries, type Summable } from "./summable.ts";

interface Band {
  count: number;
  weights: number;
  squaredWeights: number;
  /** Of the weighted amounts. */
  sum: number;
  squares: number;
}

/** By the power of two that an amount's size rounds up to, with the amount's sign. Amounts of zero are left out. */
export type Earnings = Map<number, Band>;

export interface Moments {
  /** How many visitors earned anything. */
  readonly earners: number;
  readonly sum: number;
  readonly squares: number;
}

const BAND: Summable<Band> = {
  create: () => ({ count: 0, weights: 0, squaredWeights: 0, sum: 0, squares: 0 }),
  add(into, from) {
    into.count += from.count;
    into.weights += from.weights;
    into.squaredWeights += from.squaredWeights;
    into.sum += from.sum;
    into.squares += from.squares;
  },
};

export const EARNINGS: Summable<Earnings> = {
  create: () => new Map(),
  add: (into, from) => addEntries(BAND, into, from),
};

/** Amounts smaller than this share one band, which bounds the number of bands. */
const SMALLEST_BAND = 2 ** -20;

function post(earnings: Earnings, amount: number, sign: 1 | -1, weight: number): void {
  if (amount === 0) return;
  const edge = Math.sign(amount) * Math.max(SMALLEST_BAND, 2 ** Math.ceil(Math.log2(Math.abs(amount))));
  const band = entryOf(earnings, edge, BAND.create);
  band.count += sign;
  band.weights += sign * weight;
  band.squaredWeights += sign * weight ** 2;
  band.sum += sign * weight * amount;
  band.squares += sign * (weight * amount) ** 2;
  if (band.count <= 0) earnings.delete(edge);
}

/** Replaces what one visitor had earned by what they have earned now. */
export function revise(earnings: Earnings, before: number, after: number, weight = 1): void {
  post(earnings, before, -1, weight);
  post(earnings, after, 1, weight);
}

/** The sums, with no amount larger in size than `cap`, which is a power of two or infinite. */
export function momentsOf(earnings: Earnings, cap = Number.POSITIVE_INFINITY): Moments {
  const moments = { earners: 0, sum: 0, squares: 0 };
  for (const [edge, band] of earnings) {
    const capped = Math.abs(edge) > cap;
    moments.earners += band.count;
    moments.sum += capped ? Math.sign(edge) * cap * band.weights : band.sum;
    moments.squares += capped ? cap ** 2 * band.squaredWeights : band.squares;
  }
  return moments;
}

const OUTSIZED_SHARE = 0.01;

/**
 * Twice the power of two that holds all but the largest 1% of amounts, or infinity if no amount is above that. It is
 * chosen from both groups together, blind to who was in which, so it favours neither.
 */
export function chooseCap(earnings: Earnings): number {
  const largestFirst = [...earnings].sort(([one], [other]) => Math.abs(other) - Math.abs(one));
  let spare = Math.ceil(momentsOf(earnings).earners * OUTSIZED_SHARE);
  for (const [edge, { count }] of largestFirst) {
    spare -= count;
    if (spare >= 0) continue;
    const cap = 2 * Math.abs(edge);
    if (cap < Math.abs(largestFirst[0][0])) return cap;
    break;
  }
  return Number.POSITIVE_INFINITY;
}
