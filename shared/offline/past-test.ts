// A template's first guesses, from the table of a past test.
import { InputError } from "../errors.ts";
import { entryOf } from "../maps.ts";
import { fit } from "../model/fit.ts";
import { buildRows } from "../model/rows.ts";
import { folded } from "../table/spellings.ts";
import type { Row, Table } from "../table/table.ts";
import { badLine } from "../table/text.ts";
import { parseTemplate, type TemplateInput } from "../template/schema.ts";
import { rewardColumn } from "./formats/csv.ts";

export interface PastTestColumns {
  /** Whether, or how often, the row's visitors converted. By default it is found by the goal's event or a usual name. */
  readonly reward?: string;
  /** How many visitors the row stands for. Without such a column, one. */
  readonly trials?: string;
}

export interface Started {
  /** As it was given, with a `prior` on each variant that the test showed. */
  readonly template: TemplateInput;
  readonly visitors: number;
  readonly remarks: readonly string[];
}

interface Cell {
  readonly variants: readonly string[];
  trials: number;
  conversions: number;
}

const TRIAL_NAMES = ["visitors", "trials", "impressions"];
const MAX_CELLS = 200_000;
const MAX_PRIOR = 10;
const PRIORS = { base: { variance: 25 }, variant: { variance: 0.2 ** 2, doubt: 1 } };

function createCounter(table: Table, event: string[], names: PastTestColumns): (row: Row) => [number, number] {
  const reward = names.reward ? table.column(names.reward) : rewardColumn(table, event);
  const trials = names.trials ? table.column(names.trials) : table.find(...TRIAL_NAMES);
  const converts = (row: Row): boolean => table.amount(row, reward) > 0;
  if (trials === undefined && table.sample.length > 0 && table.sample.every(converts)) {
    const message = "Every row converts. If a row stands for many visitors, name their column with --trials.";
    throw new InputError({ field: table.columns[reward], message });
  }
  return (row) => {
    if (trials === undefined) return [1, Number(converts(row))];
    const [visitors, outcome] = [table.count(row, trials), table.count(row, reward)];
    const isCount = Number.isInteger(outcome) && outcome >= 0 && outcome <= visitors;
    if (isCount) return [visitors, outcome];
    throw badLine(row.line, `The conversions must be a count from 0 to the ${visitors} visitors, and are ${outcome}.`);
  };
}

/** Each variant's effect on the log-odds, with the other slots held equal and small samples shrunk toward none. */
function fitEffects(cells: Iterable<Cell>): Map<string, number> {
  const builder = buildRows();
  for (const { variants, trials, conversions } of cells) {
    builder.put(builder.column({ id: "", category: "base" }), 1);
    for (const id of variants) builder.put(builder.column({ id, category: "variant" }), 1);
    builder.end(trials, conversions);
  }
  const { ids, means } = fit(builder.build(), { likelihood: { type: "logistic" }, categories: PRIORS });
  return new Map(ids.map((id, column) => [id, Math.max(-MAX_PRIOR, Math.min(MAX_PRIOR, means[column]))]));
}

/** The table has a column for each slot that was tested, named as the slot and holding variant ids. */
export async function startFromTest(input: TemplateInput, table: Table, names: PastTestColumns = {}): Promise<Started> {
  const { slots, goal } = parseTemplate(input);
  const tested = slots.flatMap((slot) => {
    const column = slots.length === 1 ? table.find(slot.id, "variant") : table.find(slot.id);
    return column === undefined ? [] : [{ ...slot, column }];
  });
  if (tested.length === 0) table.column(slots[0].id);
  const count = createCounter(table, "event" in goal ? [goal.event] : [], names);

  const keyOf = (slot: string, variant: string): string => `${slot}: ${variant}`;
  const cells = new Map<string, Cell>();
  let visitors = 0;
  await table.each((row) => {
    const variants = tested.map(({ id, variants, column }) => {
      const cell = table.name(row, column);
      const isSame = (variant: { id: string }): boolean => folded(variant.id) === folded(cell);
      return keyOf(id, (variants.find((variant) => variant.id === cell) ?? variants.find(isSame))?.id ?? cell);
    });
    const [trials, conversions] = count(row);
    const cell = entryOf(cells, JSON.stringify(variants), () => ({ variants, trials: 0, conversions: 0 }));
    if (cells.size > MAX_CELLS) throw badLine(row.line, "This makes more than 200,000 layouts, which is the limit.");
    cell.trials += trials;
    cell.conversions += conversions;
    visitors += trials;
  });

  if (visitors === 0) throw new InputError({ field: "", message: "The table has no visitors." });
  const effects = fitEffects(cells.values());
  const known = slots.flatMap(({ id, variants }) => variants.map((variant) => keyOf(id, variant.id)));
  const untested = known.filter((key) => !effects.has(key));
  const unknown = [...effects.keys()].filter((key) => key && !known.includes(key));
  const some = (keys: string[]): string => keys.slice(0, 10).join("; ") + (keys.length > 10 ? "; and more" : "");
  if (untested.length === known.length) {
    throw new InputError({
      field: "",
      message: `The table shows none of the template's variants, only ${some(unknown)}.`,
    });
  }
  const withPriors = input.slots.map((slot) => ({
    ...slot,
    variants: slot.variants.map((variant) => {
      const effect = effects.get(keyOf(slot.id, variant.id));
      return effect === undefined ? variant : { ...variant, prior: Number(effect.toFixed(3)) };
    }),
  }));
  const remarks = [
    ...(untested.length > 0 ? [`Not in the test, so left as they were: ${some(untested)}.`] : []),
    ...(unknown.length > 0 ? [`In the test but not in the template: ${some(unknown)}.`] : []),
  ];
  return { template: { ...input, slots: withPriors }, visitors, remarks };
}
