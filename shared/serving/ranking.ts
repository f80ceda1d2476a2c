// A ranker's side of serving. The library and the public API both follow it.
import type { Ranking } from "../log/record.ts";
import type { Random } from "../math/random.ts";
import { createChooser } from "../rank/choose.ts";
import type { Ranker } from "../rank/schema.ts";

/** A ranker and a policy, made ready to answer many calls. */
export interface RankServing {
  readonly ranker: Ranker;
  readonly policyVersion: number;
  readonly choose: ReturnType<typeof createChooser>;
}

export type RankPolicy = Parameters<typeof createChooser>[1];

export function prepareRanker(ranker: Ranker, policy: RankPolicy, policyVersion: number): RankServing {
  return { ranker, policyVersion, choose: createChooser(ranker, policy) };
}

export function makeRanking(
  { choose, policyVersion }: RankServing,
  call: Pick<Ranking, "id" | "at" | "context" | "actions" | "visitor" | "previous">,
  random: Random,
): Ranking {
  const { action, propensity } = choose(call.context, call.actions, random);
  return { kind: "rank", ...call, choice: action, propensity, policy: policyVersion };
}
