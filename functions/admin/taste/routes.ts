import { type TasteResults, tasteLink, tasteRequest, tasteResponse, tasteResults } from "../../../shared/api/taste.ts";
import { InputError } from "../../../shared/errors.ts";
import { allowedLayouts } from "../../../shared/layout/allowed.ts";
import { describeTaste } from "../../../shared/taste/results.ts";
import { type Space, spaceOf } from "../../../shared/template/edition.ts";
import { DAY } from "../../../shared/time.ts";
import { type Route, route } from "../../http/route.ts";
import type { Services } from "../../services.ts";
import { readEdition } from "../../store/editions.ts";
import { endRound, type Round, readRound, readVotes } from "../../store/taste.ts";
import { findHead } from "../find-head.ts";
import { signClaim } from "./tokens.ts";
import { takeTurn } from "./voting.ts";

const LINK_LIFETIME = 14 * DAY;

export function tasteRoutes({ store }: Services): Route[] {
  async function findTest(id: string): Promise<{ space: Space; round: Round }> {
    const head = await findHead(store, id);
    return { space: spaceOf(await readEdition(store, head.revision)), round: await readRound(store, head.id) };
  }
  return [
    route({
      method: "POST",
      path: "/v1/admin/templates/:id/taste/link",
      summary: "Makes a link with which colleagues compare layouts, for two weeks.",
      response: tasteLink,
      async handle({ params }) {
        const { space, round } = await findTest(params.id);
        if (allowedLayouts(space.slots, space.exclude).count < 2) {
          throw new InputError({ field: "slots", message: "There is only one layout to compare; add a variant." });
        }
        const expiresAt = store.clock.now() + LINK_LIFETIME;
        return { token: await signClaim(store, { kind: "link", round, expiresAt }), expiresAt };
      },
    }),
    route({
      method: "GET",
      path: "/v1/admin/templates/:id/taste",
      summary: "Scores the variants by the taste test's votes.",
      response: tasteResults,
      async handle({ params }): Promise<TasteResults> {
        const { space, round } = await findTest(params.id);
        return describeTaste(space, await readVotes(store, round));
      },
    }),
    route({
      method: "DELETE",
      path: "/v1/admin/templates/:id/taste",
      summary: "Discards the taste test's votes, and ends its links.",
      response: tasteResults,
      async handle({ params }) {
        const { space, round } = await findTest(params.id);
        await endRound(store, round);
        return describeTaste(space, []);
      },
    }),
  ];
}

/** It takes a link's token in place of credentials. */
export function votingRoute(services: Services): Route {
  return route({
    method: "POST",
    path: "/v1/taste",
    summary: "Takes a vote in a taste test, and gives the next pair of layouts.",
    body: tasteRequest,
    response: tasteResponse,
    handle: ({ body }) => takeTurn(services, body),
  });
}
