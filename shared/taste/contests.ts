// Who beat whom, and whether that is enough to place everyone on one scale.
import { entryOf } from "../maps.ts";

/** Items go by their position in `names`. */
export interface Contests {
  readonly names: readonly string[];
  readonly wins: readonly Win[];
}

export interface Win {
  readonly winner: number;
  readonly loser: number;
  readonly count: number;
}

export interface Structure {
  /** For each item, a number that it shares with those it was compared with, however indirectly. */
  readonly groupOf: Int32Array;
  /** Likewise with those that it has both beaten and lost to, however indirectly. */
  readonly leagueOf: Int32Array;
}

function neighbours(size: number, links: readonly (readonly [number, number])[]): number[][] {
  const lists = Array.from({ length: size }, (): number[] => []);
  for (const [from, to] of links) lists[from].push(to);
  return lists;
}

/** Searches depth first from each root in turn. Gives each item's root, and the items in the order they were finished. */
function explore(next: readonly number[][], roots: Iterable<number>): { rootOf: Int32Array; finished: number[] } {
  const rootOf = new Int32Array(next.length).fill(-1);
  const tried = new Int32Array(next.length);
  const finished: number[] = [];
  for (const root of roots) {
    if (rootOf[root] >= 0) continue;
    rootOf[root] = root;
    for (const path = [root]; path.length > 0; ) {
      const item = path[path.length - 1];
      const other = next[item].at(tried[item]++);
      if (other === undefined) {
        finished.push(...path.splice(-1));
      } else if (rootOf[other] < 0) {
        rootOf[other] = root;
        path.push(other);
      }
    }
  }
  return { rootOf, finished };
}

/** The leagues are the strongly connected components, by Kosaraju's two searches. */
export function structureOf({ names, wins }: Contests): Structure {
  const beaten = neighbours(
    names.length,
    wins.map(({ winner, loser }) => [winner, loser]),
  );
  const beatenBy = neighbours(
    names.length,
    wins.map(({ winner, loser }) => [loser, winner]),
  );
  const met = beaten.map((losers, item) => losers.concat(beatenBy[item]));
  return {
    groupOf: explore(met, names.keys()).rootOf,
    leagueOf: explore(beatenBy, explore(beaten, names.keys()).finished.reverse()).rootOf,
  };
}

export interface ContestsBuilder extends Contests {
  /** A count of 0 introduces the two and says nothing more. */
  add(winner: string, loser: string, count: number): void;
}

/** Repeats of one result are added up, so memory goes by the number of distinct results. */
export function buildContests(): ContestsBuilder {
  const names: string[] = [];
  const wins: { winner: number; loser: number; count: number }[] = [];
  const items = new Map<string, { position: number; over: Map<number, { count: number }> }>();
  const itemOf = (name: string) => entryOf(items, name, () => ({ position: names.push(name) - 1, over: new Map() }));
  function add(winnerName: string, loserName: string, count: number): void {
    const [{ position: winner, over }, { position: loser }] = [itemOf(winnerName), itemOf(loserName)];
    if (count > 0) entryOf(over, loser, () => wins[wins.push({ winner, loser, count: 0 }) - 1]).count += count;
  }
  return { names, wins, add };
}
