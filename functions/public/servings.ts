// Each template and ranker with its policy, loaded once for each version and kept ready.
import { createScoring, type Scoring } from "../../shared/goals/scoring.ts";
import type { Policy } from "../../shared/layout/policy.ts";
import { prepareRanker, type RankPolicy, type RankServing } from "../../shared/serving/ranking.ts";
import { prepare, type Serving } from "../../shared/serving/serving.ts";
import { documentOf } from "../../shared/subjects/definition.ts";
import type { Goal } from "../../shared/template/goal.ts";
import { resourceId } from "../../shared/template/names.ts";
import { Superseded } from "../store/blobs.ts";
import { readServed } from "../store/fits.ts";
import { cachedHead, type Head } from "../store/heads.ts";
import type { Store } from "../store/store.ts";

export type Ready = (Serving | RankServing) & { readonly goal: Goal; readonly scoring: Scoring };

export interface Servings {
  /** Undefined if there is no such id. */
  current(id: string): Promise<Ready | undefined>;
  /** The last one loaded, for when the table cannot be reached. */
  lastKnown(id: string): Ready | undefined;
}

export function createServings(store: Store): Servings {
  const loads = new Map<string, { versions: string; serving: Promise<Ready> }>();
  const loaded = new Map<string, Ready>();

  async function load(head: Head): Promise<Ready> {
    const [definition, policy] = await readServed(store, head);
    const version = head.fit?.version ?? 0;
    const prepared =
      "ranker" in definition
        ? prepareRanker(definition.ranker, policy as RankPolicy, version)
        : prepare(definition, policy as Policy | undefined, version);
    const { goal } = documentOf(definition);
    const serving = { ...prepared, goal, scoring: createScoring(goal) };
    loaded.set(head.id, serving);
    return serving;
  }

  async function current(id: string, maxAge?: number): Promise<Ready | undefined> {
    if (!loaded.has(id) && !resourceId.safeParse(id).success) return undefined;
    const head = await cachedHead(store, id, maxAge).value;
    if (!head) return undefined;
    const versions = `${head.revision.version}/${head.fit?.version}`;
    const known = loads.get(id);
    const { serving } = known?.versions === versions ? known : { serving: load(head) };
    if (serving !== known?.serving) loads.set(id, { versions, serving });
    try {
      return await serving;
    } catch (error) {
      loads.delete(id);
      if (error instanceof Superseded && maxAge !== 0) return current(id, 0);
      throw error;
    }
  }

  return { current, lastKnown: (id) => loaded.get(id) };
}
