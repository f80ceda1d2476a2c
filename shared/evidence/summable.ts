import { entryOf } from "../maps.ts";

/** How to start and add up one kind of sums. */
export interface Summable<Sums> {
  readonly create: () => Sums;
  /** Adds `from` to `into`, and keeps no part of `from`. */
  readonly add: (into: Sums, from: Sums) => void;
}

export function addEntries<Key, Sums>(kind: Summable<Sums>, into: Map<Key, Sums>, from: Map<Key, Sums>): void {
  for (const [key, sums] of from) kind.add(entryOf(into, key, kind.create), sums);
}

export function sumOf<Sums>(kind: Summable<Sums>, parts: Iterable<Sums | undefined>): Sums {
  const total = kind.create();
  for (const part of parts) if (part) kind.add(total, part);
  return total;
}
