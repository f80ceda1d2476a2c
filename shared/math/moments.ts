import { dot, sum } from "./vectors.ts";

export function meanOf(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

export function deviationOf(values: Float64Array): number {
  const mean = meanOf(values);
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += (values[index] - mean) ** 2;
  return Math.sqrt(squares / values.length);
}

/** Whether a deviation is no more than rounding leaves among equal values. */
export const isConstant = (mean: number, deviation: number): boolean => deviation <= 1e-9 * Math.abs(mean);

/** With a mean of 0 and a standard deviation of 1, or all 0 if they never vary. */
export function standardize(values: Float64Array): Float64Array {
  const [mean, deviation] = [meanOf(values), deviationOf(values)];
  const scores = new Float64Array(values.length);
  if (isConstant(mean, deviation)) return scores;
  for (let index = 0; index < values.length; index++) scores[index] = (values[index] - mean) / deviation;
  return scores;
}

/** 0 if either never varies. */
export function correlationOf(one: Float64Array, other: Float64Array): number {
  return dot(standardize(one), standardize(other)) / one.length;
}
