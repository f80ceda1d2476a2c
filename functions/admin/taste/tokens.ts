// A link admits its holder to one round of one template's taste test. A pair's id holds the two layouts that were shown,
// signed, so the server keeps nothing until a vote comes and no one can vote on a pair of their own making.
import type { Layout } from "../../../shared/template/exclusions.ts";
import { sign, verify } from "../../auth/signatures.ts";
import { requireKeyring } from "../../store/keyring.ts";
import type { Store } from "../../store/store.ts";
import type { Round } from "../../store/taste.ts";

interface Link {
  readonly kind: "link";
  readonly round: Round;
  readonly expiresAt: number;
}

interface ShownPair {
  readonly kind: "pair";
  readonly round: Round;
  readonly id: string;
  readonly layouts: readonly Layout[];
}

type Claim = Link | ShownPair;

export async function signClaim(store: Store, claim: Claim): Promise<string> {
  return sign(await requireKeyring(store), "taste", Buffer.from(JSON.stringify(claim)).toString("base64url"));
}

export async function readClaim<Kind extends Claim["kind"]>(
  store: Store,
  kind: Kind,
  token: string,
): Promise<Extract<Claim, { kind: Kind }> | undefined> {
  const payload = await verify(store, "taste", token);
  const claim = payload && JSON.parse(Buffer.from(payload, "base64url").toString());
  return claim?.kind === kind ? claim : undefined;
}
