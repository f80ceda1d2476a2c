import { type Connection, call } from "./client.ts";

/** Where the admin API has the template or ranker with this id. No id is both. */
export async function subjectPath(connection: Connection, id: string): Promise<string> {
  const { rankers } = await call<{ rankers: { ranker: { id: string } }[] }>(connection, "GET", "/v1/admin/rankers");
  const collection = rankers.some(({ ranker }) => ranker.id === id) ? "rankers" : "templates";
  return `/v1/admin/${collection}/${encodeURIComponent(id)}`;
}
