// A reward search needs contexts that repeat, so a field of numbers is split into quarters.
import { memoized } from "../../shared/maps.ts";

export type Context = Readonly<Record<string, string | number>>;

type Namer = (value: string | number) => string;

const PARTS = 4;

function namerOf(values: readonly (string | number)[]): Namer {
  const sorted = Float64Array.from(values, Number).sort();
  if (sorted.some(Number.isNaN) || new Set(sorted).size <= PARTS) return String;
  // Equal values go by their middle rank, so that a value which most rows have does not take the rest with it.
  const parts = new Map<number, string>();
  for (let start = 0, end = 1; start < sorted.length; end++) {
    if (sorted[end] === sorted[start]) continue;
    parts.set(sorted[start], String(Math.floor((PARTS * (start + end)) / (2 * sorted.length))));
    start = end;
  }
  return (value) => parts.get(Number(value)) as string;
}

export function asCategories(contexts: readonly Context[]): Record<string, string>[] {
  const namerFor = memoized((field: string) => namerOf(contexts.flatMap((context) => context[field] ?? [])));
  const name = memoized((context: Context) =>
    Object.fromEntries(Object.entries(context).map(([field, value]) => [field, namerFor(field)(value)])),
  );
  return contexts.map(name);
}
