// Reads the decisions that `slotwise goal search` learns from: one row for each, or Slotwise's own export of events.
import * as z from "zod";
import { InputError } from "../../shared/errors.ts";
import { checkFormula, type EventTotals } from "../../shared/goals/formula.ts";
import { DECISION } from "../../shared/goals/infer/journeys.ts";
import type { Visit } from "../../shared/goals/search/log.ts";
import { entryOf } from "../../shared/maps.ts";
import { badLine } from "../../shared/table/text.ts";
import { isMissing } from "../../shared/table/words.ts";
import { DAY, MINUTE } from "../../shared/time.ts";
import { asCategories, type Context } from "./contexts.ts";
import { type Entry, readJourneys, TIME_COLUMNS } from "./journeys.ts";
import type { Row, Table } from "./table.ts";

export interface VisitOptions {
  /** A column or, for an export of events, a formula over them. */
  readonly outcome: string;
  readonly days: number;
  readonly window: number;
  readonly slots?: readonly string[];
  readonly context?: readonly string[];
  readonly events?: readonly string[];
}

type Showing = Pick<Visit, "layout" | "propensity"> & { readonly context: Context };
type RawVisit = Omit<Visit, "context"> & Showing;

const fieldsSchema = z.record(z.string(), z.union([z.string(), z.number()]));

/** A missing column or an empty cell counts as 0. */
function amountIn(table: Table, row: Row, column: number | undefined): number {
  return column === undefined || table.text(row, column) === "" ? 0 : table.amount(row, column);
}

function fieldsIn(table: Table, row: Row, column: number): z.output<typeof fieldsSchema> {
  const cell = table.name(row, column);
  if (!cell.startsWith("{")) return { [table.columns[column]]: cell };
  try {
    return fieldsSchema.parse(JSON.parse(cell));
  } catch {
    throw badLine(row.line, `Give a name or a flat JSON object in column "${table.columns[column]}".`);
  }
}

/** Rows that agree in these columns share one value, which saves most of the time and memory that they would take. */
function shared<Value>(table: Table, columns: readonly number[], read: (row: Row) => Value): (row: Row) => Value {
  const known = new Map<string, Value>();
  return (row) => entryOf(known, JSON.stringify(columns.map((column) => table.text(row, column))), () => read(row));
}

/** Gives undefined for the holdout, whose propensity of 1 is no chance that a policy took. */
function showingReader(table: Table, { slots = ["layout"], context }: VisitOptions): (row: Row) => Showing | undefined {
  const [holdouts, propensities] = [table.find("holdout"), table.column("propensity")];
  const slotColumns = slots.map((name) => table.column(name));
  const contextColumns = context?.map((name) => table.column(name)) ?? [table.find("context") ?? []].flat();
  const fieldsOf = (row: Row, columns: readonly number[]) =>
    columns.flatMap((column) => Object.entries(fieldsIn(table, row, column)));
  const traitsIn = (row: Row, column: number): ReturnType<typeof fieldsOf> => {
    const cell = table.text(row, column);
    if (isMissing(cell)) return [];
    return table.isNumber(cell) ? [[table.columns[column], table.number(row, column)]] : fieldsOf(row, [column]);
  };
  const layoutOf = shared(table, slotColumns, (row) =>
    Object.fromEntries(fieldsOf(row, slotColumns).map(([slot, variant]) => [slot, String(variant)])),
  );
  const contextOf = shared(table, contextColumns, (row) =>
    Object.fromEntries(contextColumns.flatMap((column) => traitsIn(row, column))),
  );
  return (row) => {
    if (holdouts !== undefined && table.text(row, holdouts) && table.flag(row, holdouts)) return undefined;
    const propensity = table.number(row, propensities);
    if (!(propensity > 0 && propensity <= 1)) throw badLine(row.line, "Give a propensity above 0 and at most 1.");
    return { layout: layoutOf(row), context: contextOf(row), propensity };
  };
}

function withCategories(visits: readonly RawVisit[]): Visit[] {
  const contexts = asCategories(visits.map(({ context }) => context));
  return visits.map((visit, index) => ({ ...visit, context: contexts[index] }));
}

async function fromRows(table: Table, options: VisitOptions, names: readonly string[]): Promise<Visit[]> {
  const [showingOf, outcomes] = [showingReader(table, options), table.column(options.outcome)];
  const columns = names.map((name) => ({ name, counts: table.column(name), values: table.find(`${name}_value`) }));
  if (columns.some(({ counts, values }) => counts === outcomes || values === outcomes)) {
    throw new InputError({ field: "--events", message: "Leave out the outcome, which is not known early." });
  }
  const eventColumns = columns.flatMap(({ counts, values }) => (values === undefined ? counts : [counts, values]));
  const eventsOf = shared(table, eventColumns, (row) => {
    const totals = columns.map(({ name, counts, values }): [string, EventTotals] => [
      name,
      { count: amountIn(table, row, counts), value: amountIn(table, row, values) },
    ]);
    return new Map(totals.filter(([, { count }]) => count > 0));
  });
  const visits: RawVisit[] = [];
  await table.each((row) => {
    const showing = showingOf(row);
    if (showing) visits.push({ ...showing, events: eventsOf(row), outcome: amountIn(table, row, outcomes) });
  });
  return withCategories(visits);
}

async function fromEvents(table: Table, options: VisitOptions): Promise<Visit[]> {
  const [showingOf, values] = [showingReader(table, options), table.find("value")];
  const { evaluate } = checkFormula(options.outcome);
  table.column(...TIME_COLUMNS);
  const journeys = await readJourneys(table, {});
  if (!journeys[0].decision) {
    const message = `No row's event is ${DECISION}. Give the output of \`slotwise audit --events\`, or name the columns with --events.`;
    throw new InputError({ field: "", message });
  }
  const latest = journeys.reduce(
    (time, { decision, entries }) => Math.max(time, decision?.at ?? 0, entries.at(-1)?.at ?? 0),
    0,
  );

  function totalsUntil(entries: readonly Entry[], end: number): Map<string, EventTotals> {
    const totals = new Map<string, EventTotals>();
    for (const { row, action } of entries.filter(({ at = 0 }) => at <= end)) {
      const { count = 0, value = 0 } = totals.get(action) ?? {};
      totals.set(action, { count: count + 1, value: value + amountIn(table, row, values) });
    }
    return totals;
  }

  const visits = journeys.flatMap(({ decision, entries }) => {
    const showing = decision && showingOf(decision.row);
    const { at = 0 } = decision ?? {};
    // A decision whose outcome is still coming in would look poorer than it is.
    if (!showing || at + options.days * DAY > latest) return [];
    const inTheEnd = totalsUntil(entries, at + options.days * DAY);
    return {
      ...showing,
      events: totalsUntil(entries, at + options.window * MINUTE),
      outcome: evaluate((event) => inTheEnd.get(event)),
    };
  });
  if (visits.length > 0) return withCategories(visits);
  throw new InputError({
    field: "--days",
    message: `No decision is ${options.days} days older than the file's last row; give fewer days.`,
  });
}

export function readVisits(table: Table, options: VisitOptions): Promise<Visit[]> {
  if (options.events) return fromRows(table, options, options.events);
  if (table.find("event") !== undefined) return fromEvents(table, options);
  const message = `Name the columns that count early events. The columns are: ${table.columns.slice(0, 30).join(", ")}.`;
  throw new InputError({ field: "--events", message });
}
