// The logged decisions that a search learns from, arranged so that judging a formula takes one pass and one small fit.
import { InputError } from "../../errors.ts";
import { entryOf, memoized } from "../../maps.ts";
import { buildRows, type Rows } from "../../model/rows.ts";
import type { Layout } from "../../template/exclusions.ts";
import { compileFormula, type EventTotals } from "../formula.ts";

export interface Visit {
  readonly layout: Layout;
  readonly context: Readonly<Record<string, string>>;
  readonly propensity: number;
  /** The early ones, which a goal can use. */
  readonly events: ReadonlyMap<string, EventTotals>;
  /** What is wanted in the end, such as revenue within 30 days. */
  readonly outcome: number;
}

/** Each cell is one layout in one context. Every context has a cell for every layout that a policy may choose. */
export interface Grid {
  /** One row for each cell, without trials. */
  readonly rows: Rows;
  readonly contexts: readonly { readonly share: number; readonly cells: readonly number[] }[];
}

export interface Sample {
  readonly visits: readonly Visit[];
  readonly cells: Int32Array;
  /** Positions in the grid's contexts. */
  readonly contexts: Int32Array;
  readonly outcomes: Float64Array;
  /** One over each visit's propensity. */
  readonly weights: Float64Array;
  /** The distinct sets of events, and each visit's position among them. */
  readonly patterns: readonly Visit["events"][];
  readonly patternOf: Int32Array;
}

export type SampleOf = (visits: readonly Visit[]) => Sample;

const MAX_CONTEXTS = 500;
/** Past this many cells, a policy chooses among only the layouts that were shown most. */
const MAX_CHOICES = 10_000;

function mostCommonFirst(
  values: readonly Layout[],
  keyOf: (value: Layout) => string,
): { value: Layout; count: number }[] {
  const counts = new Map<string, { value: Layout; count: number }>();
  for (const value of values) entryOf(counts, keyOf(value), () => ({ value, count: 0 })).count++;
  return [...counts.values()].sort((one, other) => other.count - one.count);
}

export function arrange(visits: readonly Visit[]): { grid: Grid; sampleOf: SampleOf } {
  // Visits that are alike often share one object, whose key is then made once.
  const keyOf = memoized((values: Layout) => JSON.stringify(Object.entries(values).sort()));
  const contexts = mostCommonFirst(
    visits.map(({ context }) => context),
    keyOf,
  );
  const layouts = mostCommonFirst(
    visits.map(({ layout }) => layout),
    keyOf,
  );
  if (contexts.length > MAX_CONTEXTS) {
    const message = `There are ${contexts.length} different contexts and the limit is ${MAX_CONTEXTS}; name fewer fields.`;
    throw new InputError({ field: "--context", message });
  }
  if (layouts.length < 2) {
    throw new InputError({ field: "--slots", message: "Every decision has the same layout, so goals cannot differ." });
  }

  const rows = buildRows();
  const cells = new Map<string, number>();
  function addCell(layout: Layout, context: Layout): number {
    const put = (category: string, ...parts: string[]): void =>
      rows.put(rows.column({ id: [category, ...parts].join("\n"), category }), 1);
    const [variants, traits] = [layout, context].map((values) =>
      Object.entries(values)
        .map((entry) => entry.join("\t"))
        .sort(),
    );
    put("base");
    for (const trait of traits) put("context", trait);
    for (const [slot, variant] of variants.entries()) {
      put("variant", variant);
      for (const other of variants.slice(0, slot)) put("pair", other, variant);
      for (const trait of traits) put("contextVariant", trait, variant);
    }
    rows.end(0, 0);
    return cells.size;
  }
  const cellOf = (layout: Layout, context: Layout): number =>
    entryOf(cells, keyOf(layout) + keyOf(context), () => addCell(layout, context));

  const choices = layouts.slice(0, Math.floor(MAX_CHOICES / contexts.length));
  const gridContexts = contexts.map(({ value: context, count }) => ({
    share: count / visits.length,
    cells: choices.map(({ value: layout }) => cellOf(layout, context)),
  }));
  const cellByVisit = new Map(visits.map((visit) => [visit, cellOf(visit.layout, visit.context)]));
  const contextAt = new Map(contexts.map(({ value }, index) => [keyOf(value), index]));

  function sampleOf(some: readonly Visit[]): Sample {
    const patterns: Visit["events"][] = [];
    const known = new Map<string, number>();
    const patternAt = memoized((events: Visit["events"]) =>
      entryOf(known, JSON.stringify([...events]), () => patterns.push(events) - 1),
    );
    return {
      visits: some,
      cells: Int32Array.from(some, (visit) => cellByVisit.get(visit) ?? 0),
      contexts: Int32Array.from(some, ({ context }) => contextAt.get(keyOf(context)) ?? 0),
      outcomes: Float64Array.from(some, ({ outcome }) => outcome),
      weights: Float64Array.from(some, ({ propensity }) => 1 / propensity),
      patternOf: Int32Array.from(some, ({ events }) => patternAt(events)),
      patterns,
    };
  }
  return { grid: { rows: rows.build(), contexts: gridContexts }, sampleOf };
}

/** What a formula gives each visit. */
export function rewardsOf({ patterns, patternOf }: Sample, formula: string): Float64Array {
  const { evaluate } = compileFormula(formula);
  const byPattern = patterns.map((events) => evaluate((event) => events.get(event)));
  const rewards = new Float64Array(patternOf.length);
  for (let visit = 0; visit < rewards.length; visit++) rewards[visit] = byPattern[patternOf[visit]];
  return rewards;
}
