// A search travels in a signed token, so that a page needs no write and any instance can serve the next.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { checkFormat, FORMAT } from "../../shared/codec.ts";
import { InputError } from "../../shared/errors.ts";
import { recentPages, type Session } from "../../shared/recommend/session.ts";
import { sign, verify } from "../auth/signatures.ts";
import { requireKeyring } from "../store/keyring.ts";
import type { Store } from "../store/store.ts";
import { uniqueId } from "../store/table.ts";

export interface Search {
  readonly id: string;
  readonly catalogId: string;
  readonly startedAt: number;
  /** How many pages came before those that the session remembers. */
  readonly forgottenPages: number;
  readonly session: Session;
}

export function newSearch({ clock }: Store, catalogId: string): Search {
  return { id: uniqueId(), catalogId, startedAt: clock.now(), forgottenPages: 0, session: { pages: [] } };
}

export async function toToken(store: Store, search: Search, session: Session): Promise<string> {
  const pages = recentPages(session);
  const forgottenPages = search.forgottenPages + session.pages.length - pages.length;
  const json = JSON.stringify({ ...search, format: FORMAT, forgottenPages, session: { ...session, pages } });
  return sign(await requireKeyring(store), "session", deflateRawSync(json).toString("base64url"));
}

export async function fromToken(store: Store, catalogId: string, token: string): Promise<Search> {
  const refuse = (problem: string) =>
    new InputError({ field: "session", message: `${problem}; leave it out to start a new search.` });
  const payload = await verify(store, "session", token);
  if (payload === undefined) throw refuse("Slotwise did not give out this session");
  const { format, ...search } = JSON.parse(inflateRawSync(Buffer.from(payload, "base64url")).toString());
  checkFormat(format);
  if (search.catalogId !== catalogId) throw refuse(`This session belongs to the catalog "${search.catalogId}"`);
  return search;
}
