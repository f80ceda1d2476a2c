// What a colleague with a link does: vote on one pair, and get the next.
import { isDeepStrictEqual } from "node:util";
import type { TasteRequest, TasteResponse } from "../../../shared/api/taste.ts";
import { InputError } from "../../../shared/errors.ts";
import { fitTaste } from "../../../shared/taste/model.ts";
import { nextPair } from "../../../shared/taste/next-pair.ts";
import { spaceOf, toIds } from "../../../shared/template/edition.ts";
import type { Layout } from "../../../shared/template/exclusions.ts";
import type { Template } from "../../../shared/template/schema.ts";
import { HttpError } from "../../http/problem.ts";
import type { Services } from "../../services.ts";
import { readEdition } from "../../store/editions.ts";
import type { Store } from "../../store/store.ts";
import { uniqueId } from "../../store/table.ts";
import { type Round, readRound, readVotes, writeVote } from "../../store/taste.ts";
import { findHead } from "../find-head.ts";
import { readClaim, signClaim } from "./tokens.ts";

/** Each request reads every vote, so this bounds what a leaked link can cost. */
const MAX_VOTES = 2000;

async function admit(store: Store, token: string): Promise<Round> {
  const link = await readClaim(store, "link", token);
  const isOpen = link && store.clock.now() < link.expiresAt;
  if (isOpen && (await readRound(store, link.round.templateId)).number === link.round.number) return link.round;
  throw new HttpError(403, { field: "token", message: "This link is incomplete or has ended; ask for a new one." });
}

async function record(
  store: Store,
  round: Round,
  { pair, preferred }: NonNullable<TasteRequest["vote"]>,
): Promise<void> {
  const shown = await readClaim(store, "pair", pair);
  if (!shown || !isDeepStrictEqual(shown.round, round)) {
    throw new InputError({ field: "vote.pair", message: "Send the id of a pair that this test has shown." });
  }
  await writeVote(store, round, shown.id, { winner: shown.layouts[preferred], loser: shown.layouts[1 - preferred] });
}

function show({ slots }: Template, layout: Layout): NonNullable<TasteResponse["pair"]>["options"][number] {
  const contents = slots.map(({ id, variants }) => [id, variants.find((each) => each.id === layout[id])?.content]);
  return { layout, content: Object.fromEntries(contents) };
}

export async function takeTurn({ store, random }: Services, { token, vote }: TasteRequest): Promise<TasteResponse> {
  const round = await admit(store, token);
  let votes = await readVotes(store, round);
  if (vote && votes.length < MAX_VOTES) {
    await record(store, round, vote);
    votes = await readVotes(store, round);
  }
  const edition = await readEdition(store, (await findHead(store, round.templateId)).revision);
  const { template } = edition;
  const standing = { name: template.name ?? template.id, votes: votes.length };
  const taste = fitTaste(spaceOf(edition), votes);
  if (votes.length >= MAX_VOTES || taste.allowed.count < 2) return { ...standing, pair: null };

  const layouts = nextPair(taste, random).map(taste.layoutOf);
  const id = await signClaim(store, { kind: "pair", round, id: uniqueId(), layouts });
  return { ...standing, pair: { id, options: layouts.map((layout) => show(template, toIds(layout))) } };
}
