// The simplest terms that the early events offer, and the ridge regression of the outcome on them.

import { correlationOf, deviationOf, meanOf } from "../../math/moments.ts";
import { fit } from "../../model/fit.ts";
import { buildRows } from "../../model/rows.ts";
import { quoteEvent, type Term } from "../terms.ts";
import { rewardsOf, type Sample } from "./log.ts";

export interface Signal {
  readonly text: string;
  readonly mean: number;
  readonly deviation: number;
  /** With the outcome, across visitors. It need not mean that raising the term raises the outcome. */
  readonly correlation: number;
}

const MAX_TERMS = 12;
/** A term that explains less than this share of what the largest does is left out. */
const NEGLIGIBLE = 0.02;

export function describeTerm(sample: Sample, text: string): Signal {
  const rewards = rewardsOf(sample, text);
  const correlation = correlationOf(rewards, sample.outcomes);
  return { text, mean: meanOf(rewards), deviation: deviationOf(rewards), correlation };
}

/** For each event: whether it happened, and its count and its value where those say more. */
export function signalsOf(sample: Sample): Signal[] {
  const texts = new Set<string>();
  for (const events of sample.patterns) {
    for (const [event, { count, value }] of events) {
      texts.add(quoteEvent(event));
      if (count > 1) texts.add(`count(${quoteEvent(event)})`);
      if (value !== 0) texts.add(`value(${quoteEvent(event)})`);
    }
  }
  return [...texts]
    .sort()
    .map((text) => describeTerm(sample, text))
    .filter(({ deviation }) => deviation > 0);
}

/** Gives the terms that best predict the outcome, from any of these signals. The penalty is estimated from the data. */
export function createRidge(sample: Sample, signals: readonly Signal[]): (chosen: readonly Signal[]) => Term[] {
  const { patterns, patternOf, outcomes } = sample;
  const unit = deviationOf(outcomes);
  const [trials, totals] = [new Float64Array(patterns.length), new Float64Array(patterns.length)];
  for (const [visit, pattern] of patternOf.entries()) {
    trials[pattern]++;
    totals[pattern] += outcomes[visit] / unit;
  }
  const onceEach = { ...sample, patternOf: Int32Array.from(patterns.keys()) };
  const columns = new Map(signals.map((signal) => [signal, rewardsOf(onceEach, signal.text)]));

  return (chosen) => {
    const rows = buildRows();
    for (const { text } of chosen) rows.column({ id: text, category: "signal" });
    const base = rows.column({ id: "", category: "base" });
    const values = chosen.map((signal) => columns.get(signal) ?? []);
    for (const pattern of patterns.keys()) {
      for (const [column, { deviation }] of chosen.entries()) {
        if (values[column][pattern] !== 0) rows.put(column, values[column][pattern] / deviation);
      }
      rows.put(base, 1);
      rows.end(trials[pattern], totals[pattern]);
    }
    const categories = { base: { variance: 100 }, signal: { variance: 0.04, doubt: 1 } };
    const { means } = fit(rows.build(), { likelihood: { type: "gaussian", noiseVariance: 1 }, categories });
    const terms = chosen
      .map(({ text, deviation }, column) => ({
        text,
        weight: (means[column] * unit) / deviation,
        size: Math.abs(means[column]),
      }))
      .sort((one, other) => other.size - one.size);
    return terms.filter(({ size }) => size >= NEGLIGIBLE * terms[0].size).slice(0, MAX_TERMS);
  };
}
