import { toBase64 } from "@exodus/bytes/base64.js";
import pMap from "p-map";
import type { Summary } from "./api.ts";
import { type Snapshot, toParts } from "./snapshot.ts";

/** Sends JSON to the admin API and returns its answer. */
export type AdminCall = (method: "POST", path: string, body: unknown) => Promise<unknown>;

const PARTS_AT_ONCE = 2;

/** Sends a catalog in parts. Nothing changes for shoppers until the last call names them all. */
export async function uploadCatalog(
  snapshot: Snapshot,
  call: AdminCall,
  id: string,
  onProgress?: (done: number, total: number) => void,
): Promise<Summary> {
  const path = `/v1/admin/catalogs/${encodeURIComponent(id)}`;
  const pieces = toParts(snapshot);
  let done = 0;
  async function send(bytes: Uint8Array): Promise<string> {
    const { part } = (await call("POST", `${path}/parts`, { bytes: toBase64(bytes) })) as { part: string };
    onProgress?.(++done, pieces.length);
    return part;
  }
  const parts = await pMap(pieces, send, { concurrency: PARTS_AT_ONCE });
  return call("POST", `${path}/versions`, { parts }) as Promise<Summary>;
}
