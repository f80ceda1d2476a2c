// From a request to an action. Unlike a layout, a ranking is never repeated: each call has its own actions.
import type { RankRequest, RankResponse } from "../../shared/api/rank.ts";
import { makeRanking } from "../../shared/serving/ranking.ts";
import { hashPerson } from "../auth/hashes.ts";
import { sign } from "../auth/signatures.ts";
import { notFound } from "../http/problem.ts";
import type { Services } from "../services.ts";
import { requireKeyring } from "../store/keyring.ts";
import { formatAddress } from "../store/log-address.ts";
import { appendDecision } from "../store/log-writer.ts";
import { readPerson, takeSeat } from "../store/visitors.ts";
import type { Servings } from "./servings.ts";

export async function rank(
  { store, random }: Services,
  servings: Servings,
  request: RankRequest,
): Promise<RankResponse> {
  const { rankerId, context = {}, actions } = request;
  const serving = await servings.current(rankerId);
  if (!serving || !("ranker" in serving)) throw notFound("rankerId", "ranker", rankerId);

  const keyring = await requireKeyring(store);
  const ids = hashPerson(keyring, request);
  const seat = (await readPerson(store, ids)).seats.get(rankerId);
  const visitor = seat?.visitor ?? ids.at(0);
  const previous = seat?.latest.id;
  const at = store.clock.now();
  const ranking = await appendDecision(store, rankerId, at, (address) =>
    makeRanking(
      serving,
      { id: sign(keyring, "decision", formatAddress(address)), at, context, actions, visitor, previous },
      random,
    ),
  );
  // An event by visitor credits the latest ranking. Of two made at once, either will do.
  if (visitor) await takeSeat(store, rankerId, visitor, seat, { id: ranking.id, at });
  return { decisionId: ranking.id, action: ranking.choice, propensity: ranking.propensity };
}
