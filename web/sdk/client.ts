// `slotwise/client`, for browsers, Node and edge runtimes. No method throws or rejects.
import type { RankRequest, RankResponse } from "../../shared/api/rank.ts";
import { MISSED, MISSED_WITHIN } from "../../shared/log/record.ts";
import { type CoreClient, createCore } from "./core.ts";
import { createSearch, type Search } from "./search.ts";
import type { ClientOptions, Visitor } from "./types.ts";

export { VISITOR_COOKIE } from "./identity.ts";
export type { Search, SearchStep } from "./search.ts";
export type * from "./types.ts";

export interface Ranking extends Omit<RankResponse, "decisionId"> {
  /** Null when there was no answer in time, and `action` is the first that was offered. */
  readonly decisionId: string | null;
}

export interface Client extends CoreClient {
  /** Chooses one of the actions, or the first after the time-out. */
  rank(rankerId: string, actions: RankRequest["actions"], visitor?: Visitor): Promise<Ranking>;
  /** Starts a search of a catalog. */
  search(catalogId: string): Search;
}

export function createClient(options: ClientOptions): Client {
  const { client, ask, whose, inTime } = createCore(options);
  return {
    ...client,
    async expose(decision, visitor) {
      const receipt = client.expose(decision, visitor);
      // On a server, a visitor's request may be waiting for this.
      return (await (globalThis.document ? receipt : inTime(receipt))) ?? { accepted: false, reason: "unavailable" };
    },
    async rank(rankerId, actions, visitor = {}) {
      const context = { ...options.context, ...visitor.context };
      const answer = ask<RankResponse>("rank", { rankerId, actions, context, ...whose(visitor) }, MISSED_WITHIN);
      const ranking = await inTime(answer);
      if (ranking?.decisionId) return ranking;
      answer.then((late) => {
        if (late?.decisionId) client.track(MISSED, { decisionId: late.decisionId });
      });
      return { decisionId: null, action: actions[0]?.id, propensity: 1 };
    },
    search: (catalogId) => createSearch(ask, catalogId),
  };
}
